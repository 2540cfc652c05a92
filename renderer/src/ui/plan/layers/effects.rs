//! Blurs, and the other tasks that make one layer from another.

use glam::{Affine2, Vec2};

use super::graph::{Drawn, FilterJob, FilterKernel, LayerGraph, LayerTask, TaskWork};
use crate::color::Color;
use crate::ui::group::GroupEffect;
use crate::ui::paint::Paint;
use crate::ui::recording::Draw;
use crate::ui::rect::Rect;
use crate::ui::shading::LayerEdge;

/// In texels. A blur is done on a layer shrunk until its sigma is under twice this, and magnifying the result then
/// errs by under two steps of 255.
const LEAST_SIGMA: f32 = 2.0;
/// The most that one task shrinks by.
pub(super) const MOST_SHRINKING: f32 = 8.0;
/// In square texels: what shrinking, and magnifying again, blur by themselves.
const RESAMPLING_VARIANCE: f32 = 0.25;
/// In texels. A narrower blur changes no byte.
const NARROWEST_SIGMA: f32 = 0.25;

/// The power of two by which each axis can shrink before a blur of `sigma` texels.
pub(super) fn shrinking(sigma: Vec2) -> Vec2 {
    (sigma / LEAST_SIGMA).max(Vec2::ONE).map(|ratio| ratio.log2().floor().exp2())
}

pub(super) struct BlurRequest {
    /// In pixels of the canvas, as is `needed`.
    pub sigma: Vec2,
    pub needed: Rect,
    /// Of the layer that the result is shown in.
    pub scale: Vec2,
    pub edge: LayerEdge,
    pub linear_light: bool,
}

impl LayerGraph {
    /// Fills a new layer over `bounds` from `sources`, of which the first is the one filtered.
    pub fn filter(
        &mut self,
        kernel: FilterKernel,
        sources: &[Drawn],
        edge: LayerEdge,
        bounds: Rect,
        scale: Vec2,
    ) -> Drawn {
        let layer = self.add_layer(bounds, scale);
        let work = TaskWork::Filter(FilterJob { kernel, source: sources[0].layer, edge, destination: layer });
        let mut task = LayerTask { work, ..LayerTask::painting(layer, 0) };
        sources.iter().for_each(|&source| task.read(source));
        self.finish(task)
    }

    pub fn blur(
        &mut self,
        mut source: Drawn,
        BlurRequest { sigma, needed, scale, edge, linear_light }: BlurRequest,
    ) -> Drawn {
        loop {
            let layer = self.layers[source.layer];
            let factor = shrinking(sigma * layer.scale).min(Vec2::splat(MOST_SHRINKING));
            if factor == Vec2::ONE {
                break;
            }
            source = self.filter(
                FilterKernel::Shrink { linear_light },
                &[source],
                edge,
                layer.bounds(),
                layer.scale / factor,
            );
        }
        for axis in [Vec2::X, Vec2::Y] {
            let layer = self.layers[source.layer];
            let spent = if layer.scale.dot(axis) < scale.dot(axis) { RESAMPLING_VARIANCE } else { 0.0 };
            let texels = ((sigma * layer.scale).dot(axis).powi(2) - spent).sqrt();
            if texels >= NARROWEST_SIGMA {
                // The second axis still has to read past what is needed, and magnifying reads one texel more.
                let later = if axis == Vec2::X { sigma * Vec2::Y * GroupEffect::REACH } else { Vec2::ZERO };
                let reached = layer.bounds().grown(sigma * axis * GroupEffect::REACH);
                let bounds = reached.intersection(needed.grown(later + layer.scale.recip()));
                source = self.filter(
                    FilterKernel::Blur { axis, sigma: texels, linear_light },
                    &[source],
                    edge,
                    bounds,
                    layer.scale,
                );
            }
        }
        source
    }

    /// Copies `region` of some layers, each over the one before, while they are still being drawn.
    pub fn capture(&mut self, stack: &[Drawn], region: Rect, scale: Vec2) -> Drawn {
        let layer = self.add_layer(region.intersection(self.layers[stack[0].layer].bounds()), scale);
        let (mut task, bounds) = (LayerTask::painting(layer, 0), self.layers[layer].bounds());
        for (index, &source) in stack.iter().enumerate() {
            let (edge, bounds) = match index {
                0 => (LayerEdge::Extended, bounds),
                _ => (LayerEdge::Transparent, bounds.intersection(self.layers[source.layer].bounds())),
            };
            let paint = Paint::new(Color::WHITE).shaded(self.shading(source.layer, edge, false, Affine2::IDENTITY));
            task.paint(Draw::over(bounds, paint, None));
            task.read(source);
        }
        self.finish(task)
    }
}
