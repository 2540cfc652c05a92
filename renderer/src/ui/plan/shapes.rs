//! Turns each kind of shape into pieces.

use glam::{Affine2, Vec2};

use super::batch::{BatchState, Needs, TexelSource};
use super::coverage::cells::CellRun;
use super::geometry::{GpuVertex, IndexRun, NO_UV, Pen};
use super::planner::{CanvasPlanner, Solo};
use crate::ui::bitmap::{multiply, premultiply};
use crate::ui::image::{Image, Pixels, Sprite};
use crate::ui::paint::Blend;
use crate::ui::path::Path;
use crate::ui::rect::{self, Rect};
use crate::ui::shape::{Shape, ShapeKind};
use crate::ui::triangles::{Triangles, Vertex};
use crate::ui::vector::style::{FillRule, PathStyle};

/// From this many indices, a draw call of its own costs less than copying and cutting a mesh piece by piece.
const LARGE_MESH: usize = 384;

/// All that it takes to put a shape into batches.
#[derive(Clone, Copy)]
pub(super) struct Brush {
    pub pen: Pen,
    pub state: BatchState,
    pub needs: Needs,
    /// Where fragments can land, if the vertices do not tell.
    pub bounds: Option<Rect>,
    /// What it is cut to, under a smooth mask.
    pub cells: Option<CellRun>,
}

impl CanvasPlanner<'_> {
    /// Covers the shape exactly with triangles.
    pub(super) fn shape(&mut self, shape: &Shape, brush: &Brush) {
        match &shape.0 {
            ShapeKind::Rounded(rounded) if rounded.rect.is_empty() => {}
            ShapeKind::Rounded(rounded) if rounded.radii.min_element() <= 0.0 => self.rect(rounded.rect, brush),
            ShapeKind::Rounded(rounded) => self.path(&rounded.outline(), PathStyle::Fill(FillRule::NonZero), brush),
            ShapeKind::Path(path, style) => self.path(path, *style, brush),
            ShapeKind::Sprite(sprite) => self.sprite(sprite, brush),
            ShapeKind::Triangles(triangles) => self.triangles(triangles, brush),
            #[cfg(feature = "text")]
            ShapeKind::Text(text) => self.text(text, brush),
            ShapeKind::Compound(_) | ShapeKind::Invalid(_) => {
                unreachable!("unions and intersections become masks, and faults stop the plan")
            }
        }
    }

    pub(super) fn rect(&mut self, rect: Rect, brush: &Brush) {
        let piece = self.quad(&brush.pen, brush.cells, rect, None);
        self.submit(brush, None, piece);
    }

    /// Covers the brush's cells, which are those of a smooth path.
    pub(super) fn own_cells(&mut self, brush: &Brush) {
        if let Some(cells) = brush.cells {
            let piece = self.geometry.cells(&brush.pen, cells.within(self.memory.coverage.all_cells(), brush.pen.cut));
            self.submit(brush, None, piece);
        }
    }

    fn quad(&mut self, pen: &Pen, cells: Option<CellRun>, rect: Rect, uv: Option<Rect>) -> IndexRun {
        let Some(cells) = cells else { return self.geometry.quad(pen, rect, uv) };
        self.geometry.quad_in_cells(pen, rect, uv, |area| cells.within(self.memory.coverage.all_cells(), area))
    }

    fn mesh(&mut self, vertices: impl Iterator<Item = GpuVertex>, indices: &[u32], brush: &Brush) -> IndexRun {
        let Some(cells) = brush.cells else { return self.geometry.mesh(vertices, indices, brush.pen.cut) };
        let under = |area| cells.within(self.memory.coverage.all_cells(), area);
        self.geometry.mesh_in_cells(&Vec::from_iter(vertices), indices, brush.pen.cut, under)
    }

    fn path(&mut self, path: &Path, style: PathStyle, brush: &Brush) {
        let tessellation = path.tessellation(style, &brush.pen.transform, !brush.state.shows_overlaps(brush.pen.color));
        self.fault = self.fault.or(tessellation.fault);
        let vertices = tessellation.points.iter().map(|&point| brush.pen.vertex(point, NO_UV));
        let piece = self.mesh(vertices, &tessellation.indices, brush);
        self.submit(brush, None, piece);
    }

    fn sprite(&mut self, sprite: &Sprite, brush: &Brush) {
        let density = sprite.density() * self.target.density / rect::magnification(&brush.pen.transform);
        let (source, area) = self.place(&sprite.image, density, false);
        for (rect, uv) in sprite.patches() {
            let uv = Rect { min: area.min + uv.min * area.size(), max: area.min + uv.max * area.size() };
            let piece = self.quad(&brush.pen, brush.cells, rect, Some(uv));
            self.submit(brush, Some(source), piece);
        }
    }

    fn triangles(&mut self, mesh: &Triangles, brush: &Brush) {
        let Brush { pen, state, needs, .. } = brush;
        let vertices = &mesh.data.vertices;
        let placed = mesh.image.as_ref().map(|image| {
            // In a shared page, coordinates past the edge would show the neighbours.
            self.place(image, 1.0, !Rect::new(0.0, 0.0, 1.0, 1.0).holds(mesh.data.uvs))
        });
        let brush = &Brush { needs: Needs { blending: true, ..*needs }, ..*brush };
        let as_given = state.blend == Blend::Premultiplied && pen.color == [255; 4];
        if let Some((source @ TexelSource::Texture { .. }, _)) = placed
            && as_given
            && mesh.data.indices.len() >= LARGE_MESH
            && let Some(visible) = self.scissor(mesh.data.bounds, brush)
        {
            return self.solo(
                Solo::Mesh { data: mesh.data.clone(), transform: pen.transform, visible },
                brush,
                Some(source),
            );
        }
        let area = placed.map_or(Rect { min: NO_UV, max: NO_UV }, |(_, area)| area);
        let place = |vertex: &Vertex, color| GpuVertex {
            color,
            ..pen.vertex(vertex.position, area.min + vertex.uv * area.size())
        };
        let piece = if as_given {
            self.mesh(vertices.iter().map(|vertex| place(vertex, vertex.color)), &mesh.data.indices, brush)
        } else {
            let tinted = vertices.iter().map(|vertex| {
                let color = if state.blend == Blend::Premultiplied { vertex.color } else { premultiply(vertex.color) };
                place(vertex, [0, 1, 2, 3].map(|channel| multiply(color[channel], pen.color[channel])))
            });
            self.mesh(tinted, &mesh.data.indices, brush)
        };
        self.submit(brush, placed.map(|(source, _)| source), piece);
    }

    /// A scissor that cuts a shape just as the brush would, if it needs no records and its cuts are at whole pixels.
    fn scissor(&self, local_bounds: Rect, Brush { pen, state, cells, .. }: &Brush) -> Option<Rect> {
        const ROUNDING: f32 = 1.0 / 512.0;
        let inner = pen.cut.inset(ROUNDING);
        let scissor = Rect { min: inner.min.floor(), max: inner.max.ceil() };
        let exact = pen.cut.inset(-ROUNDING).holds(local_bounds.transformed(&pen.transform).intersection(scissor));
        (exact && pen.record == 0 && state.look == 0 && cells.is_none() && !self.target.in_world).then_some(scissor)
    }

    /// Gives a draw its own batch, in which a quad that is never drawn stands for it.
    pub(super) fn solo(&mut self, solo: Solo, brush: &Brush, source: Option<TexelSource>) {
        let (Solo::Callback { visible, .. } | Solo::Mesh { visible, .. }) = solo;
        let state = BatchState { solo: Some(self.solos.len()), ..brush.state };
        self.solos.push(solo);
        let piece = self.geometry.quad(&Pen { transform: Affine2::IDENTITY, cut: visible, ..brush.pen }, visible, None);
        self.submit(&Brush { state, ..*brush }, source, piece);
    }

    #[cfg(feature = "text")]
    fn text(&mut self, text: &crate::ui::text::PlacedText, brush: &Brush) {
        let visible = brush.bounds.unwrap_or(brush.pen.cut);
        let (transform, glyphs) =
            text.glyphs(&brush.pen.transform, !self.target.in_world, self.target.density, visible);
        // Glyphs on one page make one piece, so the batcher's work goes by texts, not by letters.
        let mut run: Option<(TexelSource, IndexRun)> = None;
        for (glyph, rect) in glyphs {
            let (page, uv) = self.memory.atlas.place(&glyph.bitmap, false);
            let source = TexelSource::Page { page, pixelated: false };
            let color = if glyph.colored { [brush.pen.color[3]; 4] } else { brush.pen.color };
            let piece = self.quad(&Pen { transform, color, ..brush.pen }, brush.cells, rect, Some(uv));
            match &mut run {
                _ if piece.indices.is_empty() => {}
                Some((same, run)) if *same == source => {
                    *run = IndexRun {
                        indices: run.indices.start..piece.indices.end,
                        bounds: run.bounds.union(piece.bounds),
                    };
                }
                _ => run
                    .replace((source, piece))
                    .into_iter()
                    .for_each(|(source, run)| self.submit(brush, Some(source), run)),
            }
        }
        run.into_iter().for_each(|(source, run)| self.submit(brush, Some(source), run));
    }

    /// Where an image drawn at `density` texels a pixel is sampled from.
    pub(super) fn place(&mut self, image: &Image, density: f32, alone: bool) -> (TexelSource, Rect) {
        match &image.pixels {
            &Pixels::Texture { texture, premultiplied, .. } => {
                (TexelSource::Texture { texture, premultiplied }, Rect { min: Vec2::ZERO, max: Vec2::ONE })
            }
            Pixels::Bitmap(bitmap) => {
                let (page, area) = self.memory.atlas.place(bitmap.reduced(density), alone);
                (TexelSource::Page { page, pixelated: image.pixelated }, area)
            }
        }
    }

    fn submit(&mut self, brush: &Brush, source: Option<TexelSource>, piece: IndexRun) {
        let needs = Needs { source, blending: brush.needs.blending || source.is_some(), ..brush.needs };
        let piece = IndexRun { bounds: brush.bounds.unwrap_or(piece.bounds), ..piece };
        self.stencil.note(brush.state.step, &piece);
        self.batcher.add(brush.state, needs, piece);
    }
}

impl Brush {
    #[must_use]
    pub fn covered(self, cells: CellRun) -> Self {
        Self { cells: Some(cells), needs: Needs { coverage: true, blending: true, ..self.needs }, ..self }
    }

    /// Changes only the stencil.
    pub fn invisible(state: BatchState, transform: Affine2, cut: Rect) -> Self {
        Self {
            pen: Pen { transform, cut, color: [255; 4], record: 0, look: 0 },
            state,
            needs: Needs::default(),
            bounds: None,
            cells: None,
        }
    }
}
