//! Compiles a canvas into batches. Nothing here touches Vulkan.

mod atlas;
mod batch;
mod clips;
mod draws;
mod geometry;
mod masks;
mod polygon;
mod shapes;
mod stencil;
mod steps;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(super) use atlas::{Atlas, PageId};
use batch::Batcher;
pub(super) use batch::{Batch, Source};
use clips::Clips;
use geometry::Geometry;
pub(super) use geometry::GpuVertex;
use glam::{Affine2, Vec2, Vec4};
use polygon::Polygon;
use stencil::Stencil;
pub(super) use steps::{Levels, Step};

use super::canvas::Canvas;
use super::material::Callback;
use super::rect::Rect;
use super::shape::Fault;
use super::triangles::TriangleData;
use crate::error::check_limit;
use crate::stencil::StencilBits;
use crate::{Error, Result};

/// What the plan depends on, of the place where the canvas is drawn.
#[derive(Clone, Copy)]
pub(super) struct PlanTarget {
    pub size: Vec2,
    pub bits: StencilBits,
    pub has_stencil: bool,
    pub in_world: bool,
}

/// A compiled canvas. Planning into the same one again reuses its memory.
#[derive(Default)]
pub(super) struct Plan {
    pub vertices: Vec<GpuVertex>,
    pub indices: Vec<u32>,
    pub records: Vec<Vec4>,
    pub batches: Vec<Batch>,
    pub solos: Vec<Solo>,
    /// The stencil levels that its masks use.
    pub levels: u8,
    unsorted_indices: Vec<u32>,
}

/// A batch of one draw that brings its own geometry, and is cut by the scissor `visible`.
pub(super) enum Solo {
    Callback {
        callback: Callback,
        rect: Rect,
        visible: Rect,
    },
    /// A large mesh whose vertices can go to the GPU as they are.
    Mesh {
        data: Arc<TriangleData>,
        transform: Affine2,
        visible: Rect,
    },
}

impl Plan {
    pub fn compile(&mut self, canvas: &Canvas, target: PlanTarget, atlas: &mut Atlas) -> Result<()> {
        canvas.check()?;
        check_stencil_use(canvas, target)?;
        loop {
            let generation = atlas.generation();
            self.compile_once(canvas, target, atlas)?;
            if atlas.generation() == generation {
                return check_limit(
                    "the size of a canvas's clip and material data",
                    self.records.len(),
                    Clips::MAX_RECORDS,
                );
            }
        }
    }

    fn compile_once(&mut self, canvas: &Canvas, target: PlanTarget, atlas: &mut Atlas) -> Result<()> {
        self.vertices.clear();
        self.unsorted_indices.clear();
        let mut planner = Planner {
            canvas,
            target,
            atlas,
            geometry: Geometry {
                vertices: std::mem::take(&mut self.vertices),
                indices: std::mem::take(&mut self.unsorted_indices),
            },
            clips: Clips::default(),
            polygons: Vec::new(),
            stencil: Stencil::default(),
            batcher: Batcher::new(target.size, canvas.draws.len(), canvas.batching),
            solos: Vec::new(),
            fault: None,
        };
        let (root, regions) = (planner.root_region(), planner.regions());
        for draw in canvas.painting_order() {
            planner.draw(draw, draw.mask.map_or(root, |mask| regions[mask]))?;
        }
        planner.pop_to(0);

        let Planner { geometry, clips, stencil, batcher, solos, fault, .. } = planner;
        self.batches = batcher.finish(&geometry.indices, &mut self.indices);
        (self.vertices, self.unsorted_indices) = (geometry.vertices, geometry.indices);
        (self.records, self.solos, self.levels) = (clips.records, solos, stencil.deepest);
        fault.map_or(Ok(()), |fault| Err(fault.into()))
    }
}

/// Judges by what was recorded and not by what is in view, so that an error does not come and go with scrolling.
fn check_stencil_use(canvas: &Canvas, target: PlanTarget) -> Result<()> {
    let has_callbacks = canvas.draws.iter().any(|draw| draw.callback.is_some());
    if has_callbacks && target.in_world {
        return Err(Error::invalid("a canvas in the world", "cannot have callbacks"));
    }
    let has_masks = canvas.masks.iter().any(|node| node.mask.needs_stencil());
    let raw_bits =
        canvas.draws.iter().filter_map(|draw| draw.paint.stencil).map(|state| state.bits_used()).reduce(|a, b| a | b);
    if !target.has_stencil && (has_masks || raw_bits.is_some()) {
        let cure = "only rectangles, rounded rectangles and ellipses can mask without one";
        return Err(Error::Stencil(format!("the canvas needs a stencil attachment, and the pass has none; {cure}")));
    }
    let overlap = raw_bits.unwrap_or(0) & target.bits.mask();
    if overlap != 0 && (has_masks || has_callbacks || target.in_world) {
        let cure = "reserve high bits for it, and keep its read and write masks to them";
        return Err(Error::Stencil(format!(
            "raw stencil uses bits {overlap:#010b}, which masks and portals own; {cure}"
        )));
    }
    Ok(())
}

struct Planner<'a> {
    canvas: &'a Canvas,
    target: PlanTarget,
    atlas: &'a mut Atlas,
    geometry: Geometry,
    clips: Clips,
    polygons: Vec<Polygon>,
    stencil: Stencil,
    batcher: Batcher,
    solos: Vec<Solo>,
    /// Of the first path that yielded no triangles.
    fault: Option<&'static Fault>,
}
