//! Layers, and the tasks that draw them. A task reads only what earlier stages have drawn.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use crate::ui::group::{BlendMode, ColorMatrix};
use crate::ui::recording::Draw;
use crate::ui::rect::Rect;
use crate::ui::shading::{LayerEdge, Shading, ShadingSource};

/// The layer that is the target itself.
pub(in crate::ui) const PICTURE: usize = 0;

#[derive(Clone, Copy, Debug)]
pub(in crate::ui) struct Layer {
    /// Texels to a pixel of the canvas.
    pub scale: Vec2,
    /// In whole texels, from the canvas's origin.
    pub area: Rect,
    /// The image that holds it, and where `area` starts there. `None` for the picture.
    pub sheet: Option<usize>,
    pub origin: Vec2,
    pub sheet_size: Vec2,
}

impl Layer {
    /// In pixels of the canvas.
    pub fn bounds(&self) -> Rect {
        Rect { min: self.area.min / self.scale, max: self.area.max / self.scale }
    }

    /// From its own texels to its sheet's.
    pub fn shift(&self) -> Vec2 {
        self.origin - self.area.min
    }

    /// In its sheet, the points that may be sampled. A border of transparent texels lies around every layer.
    pub fn sampled(&self, edge: LayerEdge) -> Rect {
        self.area.moved(self.shift()).inset(if edge == LayerEdge::Transparent { -0.5 } else { 0.5 })
    }
}

/// A layer as some stage has left it.
#[derive(Clone, Copy)]
pub(super) struct Drawn {
    pub layer: usize,
    pub stage: u32,
}

/// What a filter does to its source.
#[derive(Clone, Debug)]
pub(in crate::ui) enum FilterKernel {
    /// Averages blocks of texels.
    Shrink {
        linear_light: bool,
    },
    /// Along one axis, with sigma in texels.
    Blur {
        axis: Vec2,
        sigma: f32,
        linear_light: bool,
    },
    Recolor(Arc<ColorMatrix>),
    /// Gives it the colours that, laid over this backdrop layer, make the blend.
    Mix {
        mode: BlendMode,
        backdrop: usize,
    },
}

#[derive(Clone, Debug)]
pub(in crate::ui) struct FilterJob {
    pub kernel: FilterKernel,
    pub source: usize,
    pub edge: LayerEdge,
    pub destination: usize,
}

pub(super) enum TaskWork {
    /// In pixels of the canvas, from the bottom up.
    Paint(Vec<Draw>),
    Filter(FilterJob),
}

pub(super) struct LayerTask {
    pub layer: usize,
    pub stage: u32,
    pub reads: Vec<usize>,
    pub work: TaskWork,
}

impl LayerTask {
    pub fn painting(layer: usize, stage: u32) -> Self {
        Self { layer, stage, reads: Vec::new(), work: TaskWork::Paint(Vec::new()) }
    }

    pub fn read(&mut self, source: Drawn) {
        self.stage = self.stage.max(source.stage + 1);
        self.reads.push(source.layer);
    }

    pub fn draws(&self) -> &[Draw] {
        if let TaskWork::Paint(draws) = &self.work { draws } else { &[] }
    }

    pub fn paint(&mut self, draw: Draw) {
        if let TaskWork::Paint(draws) = &mut self.work {
            draws.push(draw);
        }
    }
}

#[derive(Default)]
pub(super) struct LayerGraph {
    pub layers: Vec<Layer>,
    pub tasks: Vec<LayerTask>,
}

impl LayerGraph {
    /// One that holds `bounds`, which are in pixels of the canvas.
    pub fn add_layer(&mut self, bounds: Rect, scale: Vec2) -> usize {
        let area = if bounds.is_empty() { Rect::new(0.0, 0.0, 1.0, 1.0) } else { bounds.scaled(scale).rounded_out() };
        self.layers.push(Layer { scale, area, sheet: None, origin: Vec2::ZERO, sheet_size: Vec2::ZERO });
        self.layers.len() - 1
    }

    pub fn finish(&mut self, task: LayerTask) -> Drawn {
        let drawn = Drawn { layer: task.layer, stage: task.stage };
        self.tasks.push(task);
        drawn
    }

    /// Shows a layer where it lies on the canvas, for a draw under `transform`.
    pub fn shading(&self, layer: usize, edge: LayerEdge, silhouette: bool, transform: Affine2) -> Shading {
        let from_local = Affine2::from_scale(self.layers[layer].scale) * transform;
        Shading { source: ShadingSource::Layer { layer, edge, silhouette }, from_local }
    }
}
