//! Turns the items that a view shows into sorted, instanced batches.

use std::ops::Range;

use glam::{Vec3A, Vec4};

use super::frustum::{Frustum, SampleGrid};
use super::index::Index;
use super::item::{Instance, Item, Kind};
use crate::error::{Result, check_limit};
use crate::fog::{FogMode, FogOverlay};
use crate::portal::{Part, Plan, Surface};
use crate::resources::{AlphaMode, Resources};

/// About 450 MB of instance data.
const MAX_INSTANCES: usize = 4_000_000;

pub(super) struct Batch {
    pub kind: u32,
    pub instances: Range<u32>,
}

/// One view's batches, as ranges of the list.
#[derive(Default)]
pub(super) struct ViewBatches {
    /// By [`Part`].
    pub opaque: [Range<usize>; 3],
    /// Back to front, with a break for each world canvas that comes between.
    pub blended: Vec<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Opaque,
    Late,
    Blended,
}

impl Phase {
    pub fn of(kind: &Kind, resources: &Resources, fog: Option<&FogOverlay>) -> Self {
        let material = kind.material.and_then(|material| resources.materials.get(material).ok());
        if kind.translucent || material.is_some_and(|material| material.alpha == AlphaMode::Blend) {
            return Self::Blended;
        }
        let spared = kind.fog_exempt && fog.is_some_and(|fog| fog.mode == FogMode::Screen);
        // What leaves no depth cannot keep a portal from opening over it, nor a wall from being drawn over it.
        if spared || kind.stencil.is_some() || !kind.writes_depth { Self::Late } else { Self::Opaque }
    }
}

pub(super) struct DrawList<'a> {
    index: &'a Index,
    resources: &'a Resources,
    fog: Option<&'a FogOverlay>,
    phases: Vec<Option<Phase>>,
    pub instances: Vec<Instance>,
    pub batches: Vec<Batch>,
}

/// Where a float goes in an order of integers.
fn sortable(value: f32) -> u64 {
    let bits = value.to_bits();
    u64::from(if value.is_sign_negative() { !bits } else { bits | 1 << 31 })
}

impl<'a> DrawList<'a> {
    pub fn new(index: &'a Index, resources: &'a Resources, fog: Option<&'a FogOverlay>) -> Self {
        Self {
            index,
            resources,
            fog,
            phases: vec![None; index.kinds.len()],
            instances: Vec::new(),
            batches: Vec::new(),
        }
    }

    fn phase(&mut self, item: &Item) -> Phase {
        let kind = item.kind as usize;
        *self.phases[kind].get_or_insert_with(|| Phase::of(&self.index.kinds[kind], self.resources, self.fog))
    }

    fn is_revealed(&self, item: &Item) -> bool {
        self.fog.is_none_or(|fog| self.resources.fogs.shows(fog, item.fog, item.anchor.into()))
    }

    /// Appends `items` in their order, joining neighbours of one kind.
    fn append(&mut self, items: &[(u64, &Item)]) -> Result<Range<usize>> {
        check_limit(
            "the number of objects drawn in a frame, over all its views",
            self.instances.len() + items.len(),
            MAX_INSTANCES,
        )?;
        let start = self.batches.len();
        for run in items.chunk_by(|(_, a), (_, b)| a.kind == b.kind) {
            let first = self.instances.len() as u32;
            self.instances.extend(run.iter().map(|(_, item)| item.instance));
            self.batches.push(Batch { kind: run[0].1.kind, instances: first..self.instances.len() as u32 });
        }
        Ok(start..self.batches.len())
    }

    /// The batches of one view. `breaks` are the depths of its world canvases, farthest first.
    pub fn add_view(&mut self, plan: &Plan, place: usize, surface: &Surface, breaks: &[f32]) -> Result<ViewBatches> {
        let view = &plan.views[place];
        let frustum = |planes: &[glam::DVec4]| Frustum::new(view.position(), planes.iter().copied());
        let portals: Vec<_> = plan.children(place).map(|(aperture, _)| &plan.apertures[aperture]).collect();
        let portals: Vec<_> =
            portals.iter().map(|aperture| (frustum(&[aperture.front]), frustum(&aperture.footprint))).collect();
        let (grid, depth_plane) = (SampleGrid::new(view, surface), view.depth_plane().as_vec4());
        let (mut opaque, mut blended) = ([const { Vec::new() }; 3], Vec::new());
        self.index.visit(view.space, &frustum(&view.frustum), |item| {
            if !item.shown_in.includes(view.level) || grid.misses(&item.volume) || !self.is_revealed(item) {
                return;
            }
            let depth = sortable(depth_of(depth_plane, item.volume.center));
            // Nearest first within a kind, so that the depth test spares the hidden ones their shading.
            let by_kind = u64::from(item.kind) << 24 | depth >> 8;
            match self.phase(item) {
                Phase::Blended => blended.push((!depth, item)),
                Phase::Late => {
                    let order = self.index.kinds[item.kind as usize].stencil.map_or(0, |(order, _)| order);
                    opaque[Part::Late as usize].push((u64::from(order.abs_diff(i16::MIN)) << 48 | by_kind, item));
                }
                Phase::Opaque => {
                    let clear_of = |(front, footprint): &(Frustum, Frustum)| {
                        front.holds(&item.volume) || !footprint.touches(&item.volume, footprint.all_planes())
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
    pub fn add_casters(&mut self, space: crate::scene::Space, frustum: &Frustum) -> Result<Range<usize>> {
        let mut casters = Vec::new();
        self.index.visit(space, frustum, |item| {
            let solid = self.index.kinds[item.kind as usize].writes_depth && self.phase(item) != Phase::Blended;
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
