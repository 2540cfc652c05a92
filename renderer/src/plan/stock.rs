//! All that the plans of one frame draw on, and what they need to know of each kind of object.

use std::cell::OnceCell;

use super::index::WorldIndex;
use super::index::item::{BatchKey, Item};
use crate::assets::{AlphaMode, Assets, MeshEntry};
use crate::scene::{Frame, World};
use crate::stencil::ColorMask;

/// When in its view an object is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DrawOrder {
    Opaque,
    /// After the other opaque ones.
    Late,
    Blended,
}

/// What follows from a key and its mesh and material.
#[derive(Clone, Copy)]
pub(crate) struct Traits<'a> {
    pub mesh: &'a MeshEntry,
    pub order: DrawOrder,
    /// Whether each of its triangles is drawn whole and where the mesh says, so that nothing behind it shows.
    pub opaque: bool,
    pub double_sided: bool,
    /// Whether it may read the lights.
    pub lit: bool,
    /// Whether it can stop light.
    pub casts: bool,
    /// Whether it only adds light, in which order does not matter.
    pub adds: bool,
    /// How many colour attachments it writes, counting any that it skips.
    pub attachments: usize,
}

pub(crate) struct Stock<'a> {
    pub world: &'a World,
    pub index: &'a WorldIndex,
    pub frame: &'a Frame<'a>,
    /// The frame's number.
    pub number: u64,
    /// None with no device, when the index is empty.
    assets: Option<&'a Assets>,
    /// Whether fog lets an item show.
    revealed: &'a dyn Fn(&Item) -> bool,
    traits: Vec<OnceCell<Option<Traits<'a>>>>,
}

impl<'a> Stock<'a> {
    pub fn new(
        (world, index): (&'a World, &'a WorldIndex),
        assets: Option<&'a Assets>,
        (frame, number): (&'a Frame<'a>, u64),
        revealed: &'a dyn Fn(&Item) -> bool,
    ) -> Self {
        Self { world, index, frame, number, assets, revealed, traits: vec![OnceCell::new(); index.keys.len()] }
    }

    pub fn key(&self, key: u32) -> &'a BatchKey {
        &self.index.keys[key as usize]
    }

    /// None for a key whose mesh or material is gone, which no item has.
    #[inline]
    pub fn traits(&self, key: u32) -> Option<&Traits<'a>> {
        self.traits[key as usize].get_or_init(|| self.work_out(self.key(key))).as_ref()
    }

    fn work_out(&self, key: &BatchKey) -> Option<Traits<'a>> {
        let assets = self.assets?;
        let (mesh, material) =
            (assets.meshes.get(key.mesh).ok()?, &assets.material_or_default(key.material).ok()?.data);
        let outputs = material.shader.and_then(|shader| assets.shaders.get(shader).ok()).map_or(1, |it| it.outputs());
        let spared = key.fog_exempt && self.frame.has_screen_fog();
        let order = match key.blends(material) {
            true => DrawOrder::Blended,
            // What leaves no depth cannot keep a portal from opening over it, nor a wall from being drawn over it.
            false if spared || key.stencil.is_some() || !key.writes_depth => DrawOrder::Late,
            false => DrawOrder::Opaque,
        };
        let whole = material.alpha == AlphaMode::Opaque && material.shader.is_none() && !key.sliced && !key.held;
        let whole = whole && !key.deformed && key.billboard.is_none();
        Some(Traits {
            mesh,
            order,
            opaque: whole && order == DrawOrder::Opaque && key.color_mask == ColorMask::ALL,
            double_sided: material.double_sided,
            lit: material.shader.is_some() || !(key.unlit || material.unlit),
            casts: key.writes_depth && order != DrawOrder::Blended,
            adds: material.alpha == AlphaMode::Add,
            attachments: (u32::BITS - outputs.leading_zeros()) as usize,
        })
    }

    #[inline]
    pub fn is_revealed(&self, item: &Item) -> bool {
        !item.follows_fog() || (self.revealed)(item)
    }
}
