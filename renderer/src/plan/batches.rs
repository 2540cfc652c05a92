//! Turns the items that a view shows into sorted, instanced batches.

use std::ops::Range;

use ash::vk;
use glam::{Vec3A, Vec4};

use crate::assets::AlphaMode;
use crate::error::{Result, check_limit};
use crate::plan::frustum::Frustum;
use crate::plan::index::WorldIndex;
use crate::plan::index::item::{BatchKey, Instance, Item};
use crate::plan::visibility::samples::{Footprint, SampleGrid};
use crate::plan::visibility::specks::{self as occlusion, Occlusion};
use crate::plan::{Part, Screen, ViewNode, ViewTree};
use crate::resources::Resources;
use crate::scene::fog::{FogMode, FogOverlay};
use crate::scene::{Frame, Space};
use crate::stencil::ColorMask;

/// About 450 MB of instance data.
const MAX_INSTANCES: usize = 4_000_000;

pub(crate) struct Batch {
    pub kind: u32,
    pub instances: Range<u32>,
}

/// One view's batches, as ranges of the list.
#[derive(Default)]
pub(crate) struct ViewBatches {
    /// By [`Part`].
    pub opaque: [Range<usize>; 3],
    /// Back to front, with a break for each world canvas that comes between.
    pub blended: Vec<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DrawOrder {
    Opaque,
    Late,
    Blended,
}

impl DrawOrder {
    pub fn of(kind: &BatchKey, resources: &Resources, fog: Option<&FogOverlay>) -> Self {
        let material = kind.material.and_then(|material| resources.assets.materials.get(material).ok());
        if kind.translucent || material.is_some_and(|material| material.alpha == AlphaMode::Blend) {
            return Self::Blended;
        }
        let spared = kind.fog_exempt && fog.is_some_and(|fog| fog.mode == FogMode::Screen);
        // What leaves no depth cannot keep a portal from opening over it, nor a wall from being drawn over it.
        if spared || kind.stencil.is_some() || !kind.writes_depth { Self::Late } else { Self::Opaque }
    }
}

/// What culling needs to know of a kind.
#[derive(Clone, Copy)]
struct Traits {
    phase: DrawOrder,
    /// Whether it fills its box, so that nothing behind that shows.
    solid: bool,
}

impl Traits {
    fn of(kind: &BatchKey, resources: &Resources, fog: Option<&FogOverlay>) -> Self {
        let (phase, material) =
            (DrawOrder::of(kind, resources, fog), kind.material.map(|id| resources.assets.materials.get(id)));
        let whole =
            material.is_none_or(|data| data.is_ok_and(|data| data.alpha == AlphaMode::Opaque && data.shader.is_none()));
        let is_box = resources.assets.meshes.get(kind.mesh).is_ok_and(|mesh| mesh.is_box);
        Self {
            phase,
            solid: phase == DrawOrder::Opaque && whole && is_box && !kind.sliced && kind.color_mask == ColorMask::ALL,
        }
    }
}

pub(crate) struct DrawList<'a, 'r> {
    index: &'a WorldIndex,
    resources: &'r Resources,
    fog: Option<&'a FogOverlay>,
    by_samples: bool,
    occlusion: Option<Occlusion<(&'a Item, DrawOrder)>>,
    traits: Vec<Option<Traits>>,
    pub instances: Vec<&'a Instance>,
    pub batches: Vec<Batch>,
}

/// Where a float goes in an order of integers.
fn sortable(value: f32) -> u64 {
    let bits = value.to_bits();
    u64::from(if value.is_sign_negative() { !bits } else { bits | 1 << 31 })
}

impl<'a, 'r> DrawList<'a, 'r> {
    pub fn new(index: &'a WorldIndex, resources: &'r Resources, frame: &'a Frame<'_>) -> Self {
        Self {
            index,
            resources,
            fog: frame.fog.as_ref(),
            by_samples: !frame.frustum_only,
            occlusion: (resources.context.gpu.facts.kind == vk::PhysicalDeviceType::CPU).then(Occlusion::new),
            traits: vec![None; index.kinds.len()],
            instances: Vec::new(),
            batches: Vec::new(),
        }
    }

    fn traits(&mut self, item: &Item) -> Traits {
        let kind = item.kind as usize;
        *self.traits[kind].get_or_insert_with(|| Traits::of(&self.index.kinds[kind], self.resources, self.fog))
    }

    fn is_revealed(&self, item: &Item) -> bool {
        self.fog.is_none_or(|fog| fog.shows(&self.resources.fogs, item.fog, item.anchor.into()))
    }

    /// Appends `items` in their order, joining neighbours of one kind.
    fn append(&mut self, items: &[(u64, &'a Item)]) -> Result<Range<usize>> {
        check_limit(
            "the number of objects drawn in a frame, over all its views",
            self.instances.len() + items.len(),
            MAX_INSTANCES,
        )?;
        let start = self.batches.len();
        for run in items.chunk_by(|(_, a), (_, b)| a.kind == b.kind) {
            let first = self.instances.len() as u32;
            self.instances.extend(run.iter().map(|&(_, item)| &item.instance));
            self.batches.push(Batch { kind: run[0].1.kind, instances: first..self.instances.len() as u32 });
        }
        Ok(start..self.batches.len())
    }

    /// Calls `show` with each item that may colour a sample of `view`.
    fn cull(&mut self, view: &ViewNode, screen: &Screen, mut show: impl FnMut(&'a Item, DrawOrder)) {
        let (grid, depth_plane) = (SampleGrid::new(view, screen), view.depth_plane().as_vec4());
        let uncut = Frustum::new(view.position(), view.cuts());
        self.index.visit(view.space, &Frustum::new(view.position(), view.frustum.iter().copied()), |item| {
            let footprint = grid.footprint(&item.volume).filter(|_| self.by_samples);
            if footprint.as_ref().is_some_and(Footprint::is_empty)
                || !item.shown_in.includes(view.level)
                || !self.is_revealed(item)
            {
                return;
            }
            let Traits { phase, solid } = self.traits(item);
            match (footprint, &mut self.occlusion) {
                // Raw stencil state can act where the depth test fails.
                (Some(footprint), Some(occlusion)) if phase != DrawOrder::Late && occlusion::is_small(&footprint) => {
                    let (depth, reach) =
                        (depth_of(depth_plane, item.volume.center), item.volume.reach(Vec3A::from_vec4(depth_plane)));
                    occlusion.add(
                        (item, phase),
                        &grid,
                        footprint,
                        [depth - reach, depth + reach],
                        solid && uncut.holds(&item.volume),
                    );
                }
                _ => show(item, phase),
            }
        });
        if let Some(occlusion) = &mut self.occlusion {
            occlusion.drain_visible(&grid, |(item, phase)| show(item, phase));
        }
    }

    /// The batches of one view. `breaks` are the depths of its world canvases, farthest first.
    pub fn add_view(&mut self, plan: &ViewTree, place: usize, screen: &Screen, breaks: &[f32]) -> Result<ViewBatches> {
        let view = &plan.views[place];
        let frustum = |planes: &[glam::DVec4]| Frustum::new(view.position(), planes.iter().copied());
        let portals: Vec<_> = plan.children(place).map(|(aperture, _)| &plan.apertures[aperture]).collect();
        let portals: Vec<_> =
            portals.iter().map(|aperture| (frustum(&[aperture.front]), frustum(&aperture.footprint))).collect();
        let (index, depth_plane) = (self.index, view.depth_plane().as_vec4());
        let (mut opaque, mut blended) = ([const { Vec::new() }; 3], Vec::new());
        self.cull(view, screen, |item, phase| {
            let depth = sortable(depth_of(depth_plane, item.volume.center));
            // Nearest first within a kind, so that the depth test spares the hidden ones their shading.
            let by_kind = u64::from(item.kind) << 24 | depth >> 8;
            match phase {
                DrawOrder::Blended => blended.push((!depth, item)),
                DrawOrder::Late => {
                    let order = index.kinds[item.kind as usize].stencil.map_or(0, |(order, _)| order);
                    opaque[Part::Late as usize].push((u64::from(order.abs_diff(i16::MIN)) << 48 | by_kind, item));
                }
                DrawOrder::Opaque => {
                    let clear_of = |(front, footprint): &(Frustum, Frustum)| {
                        front.holds(&item.volume) || !footprint.touches(&item.volume)
                    };
                    opaque[if portals.iter().all(clear_of) { Part::Front } else { Part::Rest } as usize]
                        .push((by_kind, item));
                }
            }
        });
        let mut batches = ViewBatches::default();
        for (items, range) in opaque.iter_mut().zip(&mut batches.opaque) {
            items.sort_unstable_by_key(|&(key, _)| key);
            *range = self.append(items)?;
        }
        blended.sort_by_key(|&(key, _)| key);
        let mut rest = &blended[..];
        for &depth in breaks.iter().chain(&[f32::NEG_INFINITY]) {
            let (behind, nearer) = rest.split_at(rest.partition_point(|&(key, _)| key <= !sortable(depth)));
            batches.blended.push(self.append(behind)?);
            rest = nearer;
        }
        Ok(batches)
    }

    /// The batches of whatever blocks the sun within `frustum`.
    pub fn add_casters(&mut self, space: Space, frustum: &Frustum) -> Result<Range<usize>> {
        let mut casters = Vec::new();
        self.index.visit(space, frustum, |item| {
            let solid =
                self.index.kinds[item.kind as usize].writes_depth && self.traits(item).phase != DrawOrder::Blended;
            if item.casts_shadow && solid && self.is_revealed(item) {
                casters.push((u64::from(item.kind), item));
            }
        });
        casters.sort_unstable_by_key(|&(key, _)| key);
        self.append(&casters)
    }
}

fn depth_of(plane: Vec4, point: Vec3A) -> f32 {
    Vec3A::from_vec4(plane).dot(point) + plane.w
}
