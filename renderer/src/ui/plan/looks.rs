//! Turns gradients, tiles, layers and soft masks into the records and constants that `shading.glsl` reads.

use std::sync::Arc;

use glam::{Affine2, UVec2, Vec2, Vec4};

use super::batch::{Look, Sampling, TexelSource};
use super::planner::CanvasPlanner;
use crate::gpu::Wrap;
use crate::ui::bitmap::Bitmap;
use crate::ui::gradient::{ColorStop, GradientForm, UnitGradient};
use crate::ui::recording::{Draw, Fade, FadeSource};
use crate::ui::rect::{self, Rect};
use crate::ui::shading::{LayerEdge, Shading, ShadingSource};

/// A transform this near to a move by whole texels counts as one.
const ON_GRID_WITHIN: f32 = 1e-5;
/// Two stops at one offset are taken to be this far apart.
const CLOSEST_STOPS: f32 = 1e-6;
/// A channel that changes faster than this with the offset needs the longer ramp.
const STEEP: f32 = 12.0;

/// The fields of a shading's constant.
mod code {
    pub const LINEAR: u32 = 1;
    pub const RADIAL: u32 = 2;
    pub const CONICAL: u32 = 3;
    pub const SWEEP: u32 = 4;
    pub const TEXEL_ON_PIXEL: u32 = 5;
    pub const FILTERED: u32 = 6;
    pub const TILED: u32 = 7;
    /// For a gradient: its colours come from a texture.
    pub const RAMP: u32 = 1 << 3;
    /// For a texture: only its alpha is used.
    pub const SILHOUETTE: u32 = 1 << 3;
    pub const REPEAT: u32 = 1 << 4;
    pub const MIRROR: u32 = 2 << 4;
    pub const INVERTED: u32 = 1 << 6;
}

/// The texels of a ramp. Stops that lie close get the longer one, to keep their edge sharp.
const SHORT_RAMP: u32 = 256;
const LONG_RAMP: u32 = 4096;

struct ShadingRecord {
    sampling: Sampling,
    from_pixels: Affine2,
    /// Scales and then shifts a gradient's offset: to 0..1 between two stops, or to a ramp's texture coordinate.
    range: Vec2,
    /// Two straight colours; or a ramp's row; or the texture coordinates that may be read.
    values: [Vec4; 2],
    cone: Vec4,
    opaque: bool,
}

impl ShadingRecord {
    fn words(&self) -> [Vec4; 5] {
        let Affine2 { matrix2, translation } = self.from_pixels;
        [
            Vec4::from_array(matrix2.to_cols_array()),
            Vec4::from((translation, self.range)),
            self.values[0],
            self.values[1],
            self.cone,
        ]
    }
}

impl CanvasPlanner<'_> {
    /// The index of a draw's look, where its records start, and whether it is sure to be opaque.
    pub(super) fn look(&mut self, draw: &Draw, fade: Option<usize>) -> (u32, u32, bool) {
        if draw.paint.shading.is_none() && fade.is_none() {
            return (0, 0, true);
        }
        let (first, mut look, mut opaque) = (self.clips.records.len() as u32, Look::default(), true);
        if let Some(shading) = &draw.paint.shading {
            let record = self.shading(shading, &draw.transform);
            (look.shading, opaque) = (record.sampling, record.opaque);
            self.clips.records.extend(record.words());
        }
        if let Some(node) = fade.map(|mask| &self.canvas.masks[mask])
            && let Some(Fade { mode, source: FadeSource::Shading(shading, tint) }) = node.fade.as_deref()
        {
            let (mut record, weights) = (self.shading(shading, &node.transform), mode.weights() * tint);
            if record.sampling.source.is_some() {
                record.values[1] = weights;
            } else {
                // Weighing is linear, so two stops can be weighed beforehand, into their red.
                record.values = record.values.map(|color| Vec4::new(weights.dot(color.with_w(1.0)), 0.0, 0.0, color.w));
            }
            record.sampling.code |= if mode.inverted { code::INVERTED } else { 0 };
            (look.fade, opaque) = (record.sampling, false);
            self.clips.records.extend(record.words());
        }
        let index = self.looks.iter().rposition(|known| *known == look).unwrap_or_else(|| {
            self.looks.push(look);
            self.looks.len() - 1
        });
        (index as u32, first, opaque)
    }

    fn shading(&mut self, Shading { source, from_local }: &Shading, transform: &Affine2) -> ShadingRecord {
        let from_pixels = *from_local * rect::inverse(transform).unwrap_or_default();
        let textured = |code, source, tiled, to_uv: Affine2, Rect { min, max }| ShadingRecord {
            sampling: Sampling { code, source: Some(source), tiled },
            from_pixels: to_uv * from_pixels,
            range: Vec2::ZERO,
            values: [Vec4::from((min, max)), Vec4::ZERO],
            cone: Vec4::ZERO,
            opaque: false,
        };
        match *source {
            ShadingSource::Gradient(ref gradient) => self.gradient(gradient, from_pixels),
            ShadingSource::Image { ref image, tiled } => {
                let texels = Affine2::from_scale(image.size()) * from_pixels;
                let density = texels.x_axis.length().min(texels.y_axis.length());
                let (source, area) = self.place(image, density, tiled);
                let to_uv = Affine2::from_scale_angle_translation(area.size(), 0.0, area.min);
                textured(code::FILTERED, source, tiled, to_uv, if tiled { Rect::EVERYTHING } else { area })
            }
            ShadingSource::Layer { layer, edge, silhouette } => {
                let (layer, flags) = (self.layers[layer], if silhouette { code::SILHOUETTE } else { 0 });
                let (source, to_sheet) = (TexelSource::Sheet(layer.sheet), Affine2::from_translation(layer.shift()));
                let (sampled, per_texel) = (layer.sampled(edge), layer.sheet_size.recip());
                let on_grid = Affine2::from_translation(from_pixels.translation.round());
                if edge == LayerEdge::Tiled {
                    let record = textured(code::TILED, source, false, Affine2::IDENTITY, sampled.scaled(per_texel));
                    ShadingRecord { range: per_texel, ..record }
                } else if !self.target.in_world && from_pixels.abs_diff_eq(on_grid, ON_GRID_WITHIN) {
                    textured(code::TEXEL_ON_PIXEL | flags, source, false, to_sheet, sampled)
                } else {
                    textured(
                        code::FILTERED | flags,
                        source,
                        false,
                        Affine2::from_scale(per_texel) * to_sheet,
                        sampled.scaled(per_texel),
                    )
                }
            }
            ShadingSource::Pattern { .. } | ShadingSource::Invalid(_) => {
                unreachable!("patterns become layers, and faults stop the plan")
            }
        }
    }

    fn gradient(&mut self, gradient: &UnitGradient, from_pixels: Affine2) -> ShadingRecord {
        let (form, cone) = match gradient.form {
            GradientForm::Linear => (code::LINEAR, Vec4::ZERO),
            GradientForm::Radial => (code::RADIAL, Vec4::ZERO),
            GradientForm::Sweep => (code::SWEEP, Vec4::ZERO),
            GradientForm::Conical { travel, radius, growth } => (code::CONICAL, Vec4::from((travel, radius, growth))),
        };
        let wrap = match gradient.wrap {
            Wrap::Clamp => 0,
            Wrap::Repeat => code::REPEAT,
            Wrap::Mirror => code::MIRROR,
        };
        let mut sampling = Sampling { code: form | wrap, source: None, tiled: false };
        let (range, values) = match gradient.stops[..] {
            [first, second] => {
                let slope = (second.offset - first.offset).max(CLOSEST_STOPS).recip();
                (
                    Vec2::new(slope, -first.offset * slope),
                    [first, second].map(|stop| stop.color.clamp(Vec4::ZERO, Vec4::ONE)),
                )
            }
            [only] => (Vec2::ZERO, [only.color.clamp(Vec4::ZERO, Vec4::ONE); 2]),
            _ => {
                let numbers =
                    gradient.stops.iter().flat_map(|stop| stop.color.to_array().into_iter().chain([stop.offset]));
                let key = Vec::from_iter(numbers.map(f32::to_bits));
                let ramp = self.memory.ramps.get_or_make(&key, || {
                    let ramp = ramp(gradient);
                    let cost = size_of_val(&key[..]) + 4 * ramp.size().x as usize;
                    (Arc::new(ramp), cost)
                });
                let (page, area) = self.memory.atlas.place(&ramp, false);
                let texel = area.size().x / ramp.size().x as f32;
                (sampling.code, sampling.source) =
                    (sampling.code | code::RAMP, Some(TexelSource::Page { page, pixelated: false }));
                (Vec2::new(area.size().x - texel, area.min.x + texel / 2.0), [Vec4::splat(area.center().y), Vec4::ZERO])
            }
        };
        ShadingRecord { sampling, from_pixels, range, values, cone, opaque: gradient.is_opaque() }
    }
}

fn ramp(gradient: &UnitGradient) -> Bitmap {
    let steep = |[a, b]: &[ColorStop; 2]| (a.color - b.color).abs().max_element() > STEEP * (b.offset - a.offset);
    let length = if gradient.stops.array_windows().any(steep) { LONG_RAMP } else { SHORT_RAMP };
    // The first texel is also what lies before the gradient, even where two stops are at 0.
    let offset = |index: u32| if index == 0 { -1.0 } else { index as f32 / (length - 1) as f32 };
    let texel = |index| (gradient.color_of(offset(index)) * 255.0 + 0.5).to_array().map(|channel| channel as u8);
    Bitmap::new(UVec2::new(length, 1), (0..length).map(texel).collect())
}
