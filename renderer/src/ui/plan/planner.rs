//! What is kept while a canvas is compiled. The modules beside this one each add their part of the work.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::atlas::ImageAtlas;
use super::batch::Batcher;
use super::clips::Clips;
use super::geometry::Geometry;
use super::polygon::Polygon;
use super::stencil_stack::StencilStack;
use crate::stencil::StencilBits;
use crate::ui::canvas::Canvas;
use crate::ui::fault::Fault;
use crate::ui::material::Callback;
use crate::ui::rect::Rect;
use crate::ui::triangles::TriangleData;

/// What the plan depends on, of the place where the canvas is drawn.
#[derive(Clone, Copy)]
pub(in crate::ui) struct PlanTarget {
    pub size: Vec2,
    pub bits: StencilBits,
    pub has_stencil: bool,
    pub in_world: bool,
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

pub(super) struct Planner<'a> {
    pub canvas: &'a Canvas,
    pub target: PlanTarget,
    pub atlas: &'a mut ImageAtlas,
    pub geometry: Geometry,
    pub clips: Clips,
    pub polygons: Vec<Polygon>,
    pub stencil: StencilStack,
    pub batcher: Batcher,
    pub solos: Vec<Solo>,
    /// Of the first path that yielded no triangles.
    pub fault: Option<&'static Fault>,
}
