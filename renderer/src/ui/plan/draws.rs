//! Sets up each draw's masks, state and records.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Affine2, Vec2, Vec4};

use super::batch::{BatchState, DRAW_CALL_IN_PIXELS, Needs};
use super::clips::{Chain, Edge};
use super::coverage::cells::CellChoice;
use super::geometry::Pen;
use super::masks::Region;
use super::planner::{CanvasPlanner, Solo};
use super::polygon::ConvexMask;
use super::shapes::Brush;
use super::steps::StencilStep;
use crate::error::Result;
use crate::stencil::ColorMask;
use crate::ui::bitmap::premultiply;
use crate::ui::material::Material;
use crate::ui::paint::Blend;
use crate::ui::recording::{Draw, DrawContent, EDGE};
use crate::ui::rect::{Rect, keeps_axes};
use crate::ui::shape::{Rounded, ShapeKind};

/// The shader loops over a chain of this many clips or more.
const LONG_CHAIN: u8 = 3;

impl CanvasPlanner<'_> {
    pub(super) fn draw(&mut self, draw: &Draw, region: Region) -> Result<()> {
        let (paint, region) = (&draw.paint, if draw.is_all_or_nothing() { region.hardened() } else { region });
        let clear = paint.color.alpha() <= 0.0 && paint.material.is_none() && paint.blend != Blend::Replace;
        let invisible = clear || paint.color_mask == ColorMask::NONE;
        if !draw.bounds.overlaps(region.cut) || (invisible && paint.stencil.is_none()) {
            return Ok(());
        }
        let may_coat = region.smooth.is_none() && !draw.is_all_or_nothing();
        if let Some((layer, mask)) =
            self.waiting_path(region.stencil, region.cut).filter(|_| may_coat && coats(draw, region.cut))
        {
            // Painting the mask's own triangles as they are pushed saves a pass over its bounds.
            let step = StencilStep::RaiseAndPaint(self.make_way(layer, 1)?);
            self.paint(
                &Draw { shape: mask.mask.shape.clone(), transform: mask.transform, smooth: false, ..draw.clone() },
                region,
                step,
            );
            return Ok(());
        }
        if let (ShapeKind::Triangles(_), Some(mask)) = (&draw.shape.0, region.smooth)
            && let Some(interior) = self.interior(mask, region.stencil, draw.bounds.intersection(region.cut))
        {
            let level = self.enter(Some(interior))?;
            self.paint(draw, region.unsmoothed(), StencilStep::Paint(level));
            self.paint_cells(draw, region, StencilStep::Paint(level - 1), CellChoice::Edges);
            return Ok(());
        }
        let level = self.enter(region.stencil)?;
        if paint.stencil.is_some() {
            self.pop_to(level);
        }
        match paint.stencil {
            None => self.paint(draw, region, StencilStep::Paint(level)),
            Some(state) if level == 0 && !self.target.in_world => self.paint(draw, region, StencilStep::Raw(state)),
            Some(state) => {
                for part in state.confined_to(0, self.target.bits)? {
                    self.paint(draw, region, StencilStep::RawAt(level, part));
                }
            }
        }
        Ok(())
    }

    fn paint(&mut self, draw: &Draw, region: Region, step: StencilStep) {
        self.paint_cells(draw, region, step, CellChoice::All);
    }

    fn paint_cells(&mut self, draw: &Draw, region: Region, step: StencilStep, choice: CellChoice) {
        let Draw { shape, paint, transform, .. } = draw;
        let bounds = draw.bounds.intersection(region.cut);
        let mut chain = self.clips.chain(region.clip, bounds);
        // A stencil value cannot be partly written, so there triangles give the edge, and MSAA smooths it.
        let smooth = match shape.0 {
            ShapeKind::Rounded(rounded) if !rounded.is_crisp(transform) && !step.writes_raw() => Some(rounded),
            _ => None,
        };
        if let Some(rounded) = smooth {
            chain = self.clips.prepend(&Edge::hard(rounded, *transform), chain);
        }
        let (look, look_record, opaque) = self.look(draw, region.fade);
        let mut brush = Brush {
            pen: Pen {
                transform: *transform,
                cut: bounds,
                color: premultiply(paint.color.to_rgba8()),
                record: chain.record,
                look: look_record,
            },
            state: BatchState {
                step,
                blend: paint.blend,
                color_mask: paint.color_mask,
                alpha_cutoff: paint.alpha_cutoff,
                material: paint.material.as_ref().map(|material| (material.shader, material.texture)),
                solo: None,
                look,
            },
            needs: Needs::of(chain, !opaque || paint.color.alpha() < 1.0 || paint.blend == Blend::Additive),
            bounds: None,
            cells: None,
        };
        if let Some(polygon) = region.polygon {
            brush.pen.record = self.clips.records.len() as u32 | ConvexMask::FLAG;
            self.clips.records.extend(self.polygons[polygon].record(chain.record));
            (brush.needs.polygon, brush.needs.blending) = (true, true);
        }
        if let Some(material) = &paint.material {
            self.use_material(material, draw, chain, &mut brush);
        }
        if let DrawContent::Callback(callback) = draw.content.clone() {
            // A scissor is whole pixels.
            let visible = Rect { min: bounds.min.round(), max: bounds.max.round() };
            return self.solo(
                Solo::Callback { callback, rect: shape.bounds().transformed(transform), visible },
                &brush,
                None,
            );
        }
        let Some(cells) = self.cells(draw, region.smooth, bounds).map(|cells| cells.only(choice)) else {
            return match smooth {
                Some(rounded) => self.smooth(draw, rounded, region, &brush),
                None => self.shape(shape, &brush),
            };
        };
        match (smooth, &shape.0) {
            (Some(rounded), _) => self.smooth(draw, rounded, region, &brush.covered(cells)),
            (_, ShapeKind::Path(..)) if self.target.smooth && draw.has_smooth_edge() => {
                self.with_cells(cells, &brush, Self::own_cells)
            }
            (_, ShapeKind::Rounded(_) | ShapeKind::Sprite(_)) => {
                self.with_cells(cells, &brush, |planner, brush| planner.shape(shape, brush))
            }
            _ => self.shape(shape, &brush.covered(cells)),
        }
    }

    /// Covers a rounded shape whose edge the brush cuts. The middle of a large panel is spared that shader.
    fn smooth(&mut self, draw: &Draw, rounded: Rounded, region: Region, brush: &Brush) {
        let (Rounded { rect, radii }, transform, all) = (rounded, &draw.transform, brush.pen.cut);
        if all.area() > DRAW_CALL_IN_PIXELS && keeps_axes(transform) && !self.target.in_world && brush.bounds.is_none()
        {
            let corner = radii * (1.0 - FRAC_1_SQRT_2);
            let Rect { min, max } = Rect { min: rect.min + corner, max: rect.max - corner }.transformed(transform);
            let core = Rect { min: min.ceil(), max: max.floor() }.inset(EDGE).intersection(all);
            if !core.is_empty() && core.area() > DRAW_CALL_IN_PIXELS {
                let plain = Draw { shape: rect.into(), bounds: core, ..draw.clone() };
                self.paint(&plain, region, brush.state.step);
                let brush = Brush { pen: Pen { transform: Affine2::IDENTITY, ..brush.pen }, ..*brush };
                return all.without(core).into_iter().for_each(|side| self.rect(side, &brush));
            }
        }
        let rows = transform.matrix2.inverse().transpose();
        let margin = Vec2::new(rows.x_axis.length(), rows.y_axis.length()) * EDGE;
        self.rect(Rect { min: rect.min - margin, max: rect.max + margin }, brush);
    }

    /// A custom vertex stage must see the vertices as they were given, so the shader does the cutting.
    fn use_material(&mut self, material: &Material, draw: &Draw, chain: Chain, brush: &mut Brush) {
        let bounds = std::mem::replace(&mut brush.pen.cut, Rect::EVERYTHING);
        let chain =
            self.clips.prepend(&Edge::hard(Rounded { rect: bounds, radii: Vec2::ZERO }, Affine2::IDENTITY), chain);
        (brush.needs, brush.bounds) = (Needs::of(chain, true), Some(bounds.inset(-EDGE)));
        brush.pen.record = self.clips.records.len() as u32;

        // The layout that `canvas_vertex.glsl` reads.
        let (frame, first_vertex) = (draw.shape.frame(), self.geometry.vertices.len() as u32);
        self.clips.records.extend([
            Vec4::new(chain.record as f32, (first_vertex >> 16) as f32, (first_vertex & 0xffff) as f32, 0.0),
            Vec4::from_array(draw.transform.matrix2.to_cols_array()),
            Vec4::from((draw.transform.translation, material.data.len() as f32, 0.0)),
            Vec4::from((frame.min, frame.size())),
        ]);
        self.clips.records.extend_from_slice(&material.data);
    }
}

/// Whether the draw is one colour over all of `area`, and leaves no fragment of it out.
fn coats(Draw { shape, paint, transform, bounds, .. }: &Draw, area: Rect) -> bool {
    let even = paint.shading.is_none() && paint.alpha_cutoff <= 0.0;
    even && bounds.holds(area) && matches!(shape.0, ShapeKind::Rounded(rect) if rect.is_crisp(transform))
}

impl Needs {
    fn of(chain: Chain, translucent: bool) -> Self {
        Self {
            clips: chain.length.min(LONG_CHAIN.into()) as u8,
            intricate_clips: chain.intricate,
            blending: translucent || chain.length > 0,
            ..Self::default()
        }
    }
}
