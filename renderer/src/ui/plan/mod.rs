//! Compiles a canvas into batches. Nothing here touches Vulkan.

mod atlas;
mod batch;
mod clips;
mod geometry;
mod masks;
mod polygon;
mod shapes;
mod stencil;
mod steps;
#[cfg(test)]
mod tests;

use glam::{Affine2, Vec2, Vec4};

pub(super) use atlas::{Atlas, PageId};
pub(super) use batch::{Batch, Source};
use batch::{Batcher, Needs, State};
use clips::{Chain, Clips, Edge};
pub(super) use geometry::GpuVertex;
use geometry::{Geometry, Pen};
use masks::Region;
use polygon::Polygon;
use shapes::Brush;
use stencil::{Stencil, StencilId};
pub(super) use steps::{Levels, Step};

use super::bitmap::premultiply;
use super::canvas::{Canvas, Draw, EDGE};
use super::material::{Callback, Material};
use super::paint::Blend;
use super::rect::Rect;
use super::shape::{Kind, Rounded};
use crate::error::check_limit;
use crate::stencil::StencilBits;
use crate::{ColorMask, Error, Result};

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
    pub callbacks: Vec<PlacedCallback>,
    /// The stencil levels that its masks use.
    pub levels: u8,
    unsorted_indices: Vec<u32>,
}

#[derive(Clone)]
pub(super) struct PlacedCallback {
    pub callback: Callback,
    pub rect: Rect,
    pub visible: Rect,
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
            missing: Vec::new(),
            batcher: Batcher::new(target.size, canvas.draws.len(), canvas.batching),
            callbacks: Vec::new(),
        };
        let (root, regions) = (planner.root_region(), planner.regions());
        for draw in canvas.painting_order() {
            planner.draw(draw, draw.mask.map_or(root, |mask| regions[mask]))?;
        }
        planner.pop_to(0);

        let Planner { geometry, clips, stencil, batcher, callbacks, .. } = planner;
        self.batches = batcher.finish(&geometry.indices, &mut self.indices);
        (self.vertices, self.unsorted_indices) = (geometry.vertices, geometry.indices);
        (self.records, self.callbacks, self.levels) = (clips.records, callbacks, stencil.deepest);
        Ok(())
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
    /// Spare memory for [`Self::enter`].
    missing: Vec<StencilId>,
    batcher: Batcher,
    callbacks: Vec<PlacedCallback>,
}

impl Planner<'_> {
    fn draw(&mut self, draw: &Draw, region: Region) -> Result<()> {
        let paint = &draw.paint;
        let clear = paint.color.alpha() <= 0.0 && paint.material.is_none() && paint.blend != Blend::Replace;
        let invisible = clear || paint.color_mask == ColorMask::NONE;
        if !draw.bounds.overlaps(region.cut) || (invisible && paint.stencil.is_none()) {
            return Ok(());
        }
        let level = self.enter(region.stencil)?;
        match paint.stencil {
            None => self.paint(draw, region, Step::Paint(level)),
            Some(state) if level == 0 && !self.target.in_world => self.paint(draw, region, Step::Raw(state)),
            Some(state) => {
                self.pop_to(level);
                Step::raw_at(level, state)?.into_iter().for_each(|step| self.paint(draw, region, step));
            }
        }
        Ok(())
    }

    fn paint(&mut self, draw: &Draw, region: Region, step: Step) {
        let Draw { shape, paint, transform, .. } = draw;
        let bounds = draw.bounds.intersection(region.cut);
        let mut chain = self.clips.chain(region.clip, bounds);
        // A stencil value cannot be partly written, so there triangles give the edge, and MSAA smooths it.
        let smooth = match shape.0 {
            Kind::Rounded(rounded) if !rounded.is_crisp(transform) && !step.writes_raw() => Some(rounded),
            _ => None,
        };
        if let Some(rounded) = smooth {
            chain = self.clips.prepend(&Edge::hard(rounded, *transform), chain);
        }
        let mut brush = Brush {
            pen: Pen {
                transform: *transform,
                cut: bounds,
                color: premultiply(paint.color.to_rgba8()),
                record: chain.record,
            },
            state: State {
                step,
                blend: paint.blend,
                color_mask: paint.color_mask,
                alpha_cutoff: paint.alpha_cutoff,
                material: paint.material.as_ref().map(|material| (material.shader, material.texture)),
                callback: draw.callback.as_ref().map(|_| self.callbacks.len()),
            },
            needs: Needs::of(chain, paint.color.alpha() < 1.0 || paint.blend == Blend::Additive),
            bounds: None,
        };
        if let Some(polygon) = region.polygon {
            brush.pen.record = self.clips.records.len() as u32 | Polygon::FLAG;
            self.clips.records.extend(self.polygons[polygon].record(chain.record));
            (brush.needs.polygon, brush.needs.blending) = (true, true);
        }
        if let Some(material) = &paint.material {
            self.use_material(material, draw, chain, &mut brush);
        }
        if let Some(callback) = draw.callback.clone() {
            // A scissor is whole pixels.
            let visible = Rect { min: bounds.min.round(), max: bounds.max.round() };
            self.callbacks.push(PlacedCallback { callback, rect: shape.bounds().transformed(transform), visible });
            brush.bounds = Some(visible.union(bounds));
        }
        match smooth {
            Some(Rounded { rect, .. }) => {
                let rows = transform.matrix2.inverse().transpose();
                let margin = Vec2::new(rows.x_axis.length(), rows.y_axis.length()) * EDGE;
                self.rect(Rect { min: rect.min - margin, max: rect.max + margin }, &brush);
            }
            None => self.shape(shape, &brush),
        }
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

impl Needs {
    fn of(chain: Chain, translucent: bool) -> Self {
        Self { clips: chain.length.min(3) as u8, blending: translucent || chain.length > 0, ..Self::default() }
    }
}
