//! What is kept while a canvas is compiled. The modules beside this one each add their part of the work.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::atlas::ImageAtlas;
use super::batch::{Batcher, Look};
use super::clips::Clips;
use super::coverage::store::{CoverageId, CoverageStore};
use super::geometry::Geometry;
use super::layers::graph::Layer;
use super::polygon::ConvexMask;
use super::stencil_stack::{StencilId, StencilStack};
use crate::stencil::StencilBits;
use crate::ui::bitmap::Bitmap;
use crate::ui::fault::CanvasFault;
use crate::ui::material::Callback;
use crate::ui::recent::Recent;
use crate::ui::recording::CanvasRecording;
use crate::ui::rect::Rect;
use crate::ui::triangles::TriangleData;

/// What the plan depends on, of the place where the canvas is drawn.
#[derive(Clone, Copy)]
pub(in crate::ui) struct PlannedTarget {
    pub size: Vec2,
    pub bits: StencilBits,
    pub has_stencil: bool,
    pub in_world: bool,
    /// How many of its pixels make one of the canvas as it was recorded.
    pub density: f32,
    /// Whether paths may take coverage, rather than triangles.
    pub smooth: bool,
    pub batching: bool,
}

/// What plans keep between frames.
#[derive(Default)]
pub(in crate::ui) struct PlanMemory {
    pub atlas: ImageAtlas,
    pub coverage: CoverageStore,
    /// By the bits of a gradient's stops.
    pub(super) ramps: Recent<Vec<u32>, Arc<Bitmap>>,
}

/// A mask whose edge comes from coverage.
pub(super) struct SmoothMask {
    pub node: usize,
    pub parent: Option<usize>,
    /// Holds all its content.
    pub cut: Rect,
    pub coverage: Option<CoverageId>,
    pub interior: Option<StencilId>,
}

/// A batch of one draw that brings its own geometry, and is cut by the scissor `visible`.
pub(in crate::ui) enum Solo {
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

pub(super) struct CanvasPlanner<'a> {
    pub canvas: &'a CanvasRecording,
    pub layers: &'a [Layer],
    pub target: PlannedTarget,
    pub memory: &'a mut PlanMemory,
    pub geometry: Geometry,
    pub clips: Clips,
    pub polygons: Vec<ConvexMask>,
    pub smooth_masks: Vec<SmoothMask>,
    pub looks: Vec<Look>,
    pub stencil: StencilStack,
    /// Whether a level may be taken where none is needed.
    pub may_borrow_stencil: bool,
    pub batcher: Batcher,
    pub solos: Vec<Solo>,
    /// Of the first path that yielded no triangles.
    pub fault: Option<&'static CanvasFault>,
}
