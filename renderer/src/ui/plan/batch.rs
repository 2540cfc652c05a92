//! Sorts pieces into few draw calls without changing the picture.
//!
//! Colour and stencil are kept per pixel, so two pieces that do not overlap can be drawn in either order. A piece
//! therefore joins the earliest batch of its state that comes after all that it overlaps. Pushes and pops are pieces
//! like any other, which is how separate masks come to share one push, one draw and one pop.

use std::ops::Range;

use glam::{UVec2, Vec2};

use super::atlas::PageId;
use super::geometry::IndexRun;
use super::steps::StencilStep;
use crate::assets::{Shader, Texture};
use crate::stencil::ColorMask;
use crate::ui::paint::Blend;
use crate::ui::rect::Rect;

/// What must be the same for all pieces of a batch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::ui) struct BatchState {
    pub step: StencilStep,
    pub blend: Blend,
    pub color_mask: ColorMask,
    pub alpha_cutoff: f32,
    pub material: Option<(Shader, Option<Texture>)>,
    /// An index among the plan's solos.
    pub solo: Option<usize>,
    /// An index among its looks.
    pub look: u32,
}

impl BatchState {
    /// Changes only the stencil.
    pub fn stencil(step: StencilStep) -> Self {
        Self {
            step,
            blend: Blend::Normal,
            color_mask: ColorMask::NONE,
            alpha_cutoff: 0.0,
            material: None,
            solo: None,
            look: 0,
        }
    }

    /// Whether a point that is painted twice in this colour would differ from one painted once.
    pub fn shows_overlaps(&self, color: [u8; 4]) -> bool {
        let plain = color[3] == u8::MAX && self.blend != Blend::Additive && self.material.is_none() && self.look == 0;
        self.step.paints() && !(plain && matches!(self.step, StencilStep::Paint(_)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::ui) enum TexelSource {
    Page {
        page: PageId,
        pixelated: bool,
    },
    Texture {
        texture: Texture,
        premultiplied: bool,
    },
    /// An image of layers; `None` is the target itself.
    Sheet(Option<usize>),
}

/// What a shading needs of its pipeline and its bindings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::ui) struct Sampling {
    /// The constant that `shading.glsl` reads; 0 where there is no shading.
    pub code: u32,
    pub source: Option<TexelSource>,
    pub tiled: bool,
}

/// The shadings of a draw's paint and of its soft mask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::ui) struct Look {
    pub shading: Sampling,
    pub fade: Sampling,
}

/// Shader work that a piece needs. More than it needs costs time, but changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::ui) struct Needs {
    pub source: Option<TexelSource>,
    /// 0, 1, 2, or 3 for any longer chain.
    pub clips: u8,
    pub intricate_clips: bool,
    pub polygon: bool,
    pub coverage: bool,
    pub blending: bool,
}

impl Needs {
    fn with(self, other: Self) -> Option<Self> {
        let clash = self.source.zip(other.source).is_some_and(|(mine, theirs)| mine != theirs);
        (!clash).then(|| Self {
            source: self.source.or(other.source),
            clips: self.clips.max(other.clips),
            intricate_clips: self.intricate_clips || other.intricate_clips,
            polygon: self.polygon || other.polygon,
            coverage: self.coverage || other.coverage,
            blending: self.blending || other.blending,
        })
    }
}

#[derive(Clone, Debug)]
pub(in crate::ui) struct CanvasBatch {
    pub state: BatchState,
    pub needs: Needs,
    /// Filled in by [`Batcher::finish`].
    pub indices: Range<u32>,
    area: f32,
}

/// A draw call is worth saving until this many pixels would run a slower shader for it.
pub(super) const DRAW_CALL_IN_PIXELS: f32 = 32_768.0;
/// How many of the latest batches a piece may join, which keeps the search linear.
const WINDOW: usize = 96;

pub(super) struct Batcher {
    batches: Vec<CanvasBatch>,
    pieces: Vec<(usize, Range<usize>)>,
    /// `None` with batching off.
    covered: Option<Occupancy>,
}

impl Batcher {
    pub fn new(size: Vec2, draws: usize, batching: bool) -> Self {
        Self {
            batches: Vec::new(),
            pieces: Vec::with_capacity(draws),
            covered: batching.then(|| Occupancy::new(size, draws)),
        }
    }

    pub fn add(&mut self, state: BatchState, needs: Needs, piece: IndexRun) {
        if piece.indices.is_empty() {
            return;
        }
        let area = piece.bounds.area();
        let count = self.batches.len();
        let earliest = self.covered.as_ref().map_or(count, |covered| covered.latest_under(piece.bounds));
        let joined = (earliest.max(count.saturating_sub(WINDOW))..count).find_map(|index| {
            let batch = &self.batches[index];
            let both = (batch.state == state).then(|| batch.needs.with(needs))??;
            let cheap = |needs, area| needs == both || area < DRAW_CALL_IN_PIXELS;
            (cheap(batch.needs, batch.area) && cheap(needs, area)).then_some((index, both))
        });
        let (index, needs) = joined.unwrap_or_else(|| {
            self.batches.push(CanvasBatch { state, needs, indices: 0..0, area: 0.0 });
            (count, needs)
        });
        let batch = &mut self.batches[index];
        batch.needs = needs;
        batch.area += area;
        batch.indices.end += piece.indices.len() as u32;
        if let Some(covered) = &mut self.covered {
            covered.mark(piece.bounds, index);
        }
        self.pieces.push((index, piece.indices));
    }

    /// Copies each batch's indices together into `sorted`.
    pub fn finish(mut self, indices: &[u32], sorted: &mut Vec<u32>) -> Vec<CanvasBatch> {
        let mut total = 0;
        for batch in &mut self.batches {
            let length = batch.indices.end;
            batch.indices = total..total;
            total += length;
        }
        sorted.resize(total as usize, 0);
        for (batch, piece) in self.pieces {
            let end = &mut self.batches[batch].indices.end;
            sorted[*end as usize..][..piece.len()].copy_from_slice(&indices[piece.clone()]);
            *end += piece.len() as u32;
        }
        self.batches
    }
}

/// A grid that remembers which batch last touched each place. It may claim too much, but never too little.
struct Occupancy {
    cells: Vec<OccupancyCell>,
    grid: UVec2,
    cells_per_pixel: f32,
    /// The latest batch of a piece too large to enter cell by cell.
    everywhere: usize,
    latest: usize,
}

#[derive(Clone, Copy, Default)]
struct OccupancyCell {
    marks: [(Rect, u32); Self::CAPACITY],
    count: usize,
}

impl OccupancyCell {
    const CAPACITY: usize = 8;

    fn mark(&mut self, bounds: Rect, batch: u32) {
        // The new batch is no earlier than those it covers, so it speaks for them.
        let mut kept = 0;
        for index in 0..self.count {
            self.marks[kept] = self.marks[index];
            kept += usize::from(!bounds.holds(self.marks[index].0));
        }
        if kept == Self::CAPACITY {
            let [(oldest, oldest_batch), (next, next_batch), ..] = self.marks;
            self.marks[1] = (oldest.union(next), oldest_batch.max(next_batch));
            self.marks.rotate_left(1);
            kept -= 1;
        }
        self.marks[kept] = (bounds, batch);
        self.count = kept + 1;
    }
}

impl Occupancy {
    const MAX_CELLS: usize = 4096;
    const LARGE_PIECE_IN_CELLS: u32 = 256;

    fn new(size: Vec2, draws: usize) -> Self {
        let cells_per_pixel = (draws.clamp(1, Self::MAX_CELLS) as f32 / size.element_product()).sqrt();
        let grid = (size * cells_per_pixel).ceil().as_uvec2().max(UVec2::ONE);
        Self {
            cells: vec![OccupancyCell::default(); grid.element_product() as usize],
            grid,
            cells_per_pixel,
            everywhere: 0,
            latest: 0,
        }
    }

    /// The runs of cells that `bounds` touches, row by row.
    fn rows(&self, bounds: Rect) -> impl Iterator<Item = Range<usize>> + use<> {
        let [first, last] = self.span(bounds);
        let width = self.grid.x;
        (first.y..=last.y).map(move |y| (y * width + first.x) as usize..(y * width + last.x + 1) as usize)
    }

    fn span(&self, bounds: Rect) -> [UVec2; 2] {
        [bounds.min, bounds.max].map(|corner| (corner * self.cells_per_pixel).as_uvec2().min(self.grid - 1))
    }

    fn is_large(&self, bounds: Rect) -> bool {
        let [first, last] = self.span(bounds);
        (last + 1 - first).element_product() > Self::LARGE_PIECE_IN_CELLS
    }

    fn latest_under(&self, bounds: Rect) -> usize {
        if self.is_large(bounds) {
            return self.latest;
        }
        let cells = self.rows(bounds).flat_map(|row| &self.cells[row]);
        let under = cells.flat_map(|cell| &cell.marks[..cell.count]).filter(|(mark, _)| mark.overlaps(bounds));
        under.map(|&(_, batch)| batch as usize).fold(self.everywhere, usize::max)
    }

    fn mark(&mut self, bounds: Rect, batch: usize) {
        self.latest = self.latest.max(batch);
        if self.is_large(bounds) {
            self.everywhere = batch;
            return;
        }
        for row in self.rows(bounds) {
            self.cells[row].iter_mut().for_each(|cell| cell.mark(bounds, batch as u32));
        }
    }
}
