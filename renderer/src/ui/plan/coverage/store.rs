//! Keeps coverage between frames, so that a shape which rests, or moves by whole pixels, is worked out and uploaded once.
//!
//! Nothing is freed on its own. Everything is dropped together, once most of it was never used a second time.

use std::ops::Range;

use glam::{Affine2, IVec2, Vec2};
use rustc_hash::FxHashMap;

use super::cells::{CellArena, CellChoice, CellRun, CoverageCell};
use super::raster::Rasteriser;
pub(in crate::ui) use super::spans::SetOperation;
use super::spans::{BAND, Column, CoverageSpan, FULL, PixelArea, SpanArena, SpanList};
use crate::ui::path::Path;
use crate::ui::rect::Rect;
use crate::ui::shape::{Shape, ShapeKind};
use crate::ui::vector::style::{FillRule, PathStyle};

/// A shape's place is rounded to this many steps a pixel, so that rounding errors in a scroll do not make it look new.
const SUBPIXELS: i32 = 256;
/// In pixels: more than that rounding moves a shape.
const MARGIN: f32 = 0.05;
/// It is kept for at least this many frames, to see what is used again.
const TRIAL_FRAMES: u32 = 2;
/// Less than this many bytes are never worth dropping.
const NEGLIGIBLE: usize = 1 << 20;
/// A shape that lies farther out is not moved by whole pixels, since addresses would overflow.
const FARTHEST: f32 = 1e6;

/// How much of each pixel some shape covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::ui) struct CoverageId {
    entry: usize,
    /// Whole pixels across, and whole bands down.
    offset: IVec2,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum CoverageRecipe {
    Full,
    Path { digest: u64, style: [u32; 3], transform: [u32; 6] },
    Combined { operation: SetOperation, entries: [usize; 2], apart: IVec2 },
}

struct StoredCoverage {
    spans: Range<usize>,
    area: PixelArea,
    /// For the screen, and for the world.
    cells: [Option<Range<usize>>; 2],
    /// Its frame and its size in bytes, until it is used in another.
    unproven: Option<(u64, usize)>,
}

#[derive(Default)]
pub(in crate::ui) struct CoverageStore {
    known: FxHashMap<(CoverageRecipe, PixelArea), usize>,
    entries: Vec<StoredCoverage>,
    spans: SpanArena,
    cells: CellArena,
    rasteriser: Rasteriser,
    frame: u64,
    most_bytes: usize,
    frames_kept: u32,
    reused_bytes: usize,
    /// How many of the [bytes](Self::bytes) the GPU has.
    pub uploaded: usize,
}

impl CoverageStore {
    /// `most_bytes` is what the GPU can be given.
    pub fn begin_frame(&mut self, frame: u64, most_bytes: usize) {
        (self.frame, self.most_bytes) = (frame, most_bytes);
        self.frames_kept += 1;
        let (held, stale) = (self.held_bytes(), self.frames_kept > TRIAL_FRAMES);
        let crowded = self.bytes().len() > self.most_bytes / 2 || held > 2 * self.most_bytes || self.is_exhausted();
        if crowded || (stale && held > NEGLIGIBLE.max(3 * self.reused_bytes)) {
            self.known.clear();
            self.entries.clear();
            self.spans.spans.clear();
            self.spans.columns.clear();
            self.cells.cells.clear();
            self.cells.columns.truncate(1);
            (self.frames_kept, self.reused_bytes, self.uploaded) = (0, 0, 0);
        }
        self.rasteriser.work = 0.0;
    }

    fn held_bytes(&self) -> usize {
        let SpanArena { spans, columns, .. } = &self.spans;
        let entry = size_of::<StoredCoverage>() + size_of::<(CoverageRecipe, PixelArea)>();
        spans.len() * size_of::<CoverageSpan>() + columns.len() * size_of::<Column>() + self.entries.len() * entry
    }

    /// Whether this frame has asked too much of it. What it has given since then is wrong.
    pub fn is_exhausted(&self) -> bool {
        self.bytes().len() > self.most_bytes
            || self.held_bytes() > 6 * self.most_bytes
            || self.rasteriser.work > Rasteriser::MOST_WORK
    }

    /// What cells' addresses point into.
    pub fn bytes(&self) -> &[u8] {
        self.cells.columns.as_flattened()
    }

    pub fn all_cells(&self) -> &[CoverageCell] {
        &self.cells.cells
    }

    /// A shape that [has an outline](Shape::has_outline), within `window`.
    pub fn shape(&mut self, shape: &Shape, transform: &Affine2, window: Rect) -> CoverageId {
        match &shape.0 {
            ShapeKind::Path(path, style) => self.path(path, *style, transform, window),
            ShapeKind::Rounded(rounded) if !rounded.rect.is_empty() => {
                self.path(&rounded.outline(), PathStyle::Fill(FillRule::NonZero), transform, window)
            }
            ShapeKind::Compound(compound) if !compound.members.is_empty() => {
                let operation = if compound.intersect { SetOperation::Intersect } else { SetOperation::Unite };
                self.members(&compound.members, operation, &(*transform * compound.transform), window)
            }
            _ => self.full(Rect::NOTHING),
        }
    }

    /// By halves, so that a union of many takes time by their number and not by its square.
    fn members(&mut self, members: &[Shape], operation: SetOperation, transform: &Affine2, window: Rect) -> CoverageId {
        if let [only] = members {
            return self.shape(only, transform, window);
        }
        let halves = <[_; 2]>::from(members.split_at(members.len() / 2));
        let [first, second] = halves.map(|half| self.members(half, operation, transform, window));
        self.combine(operation, first, second)
    }

    pub fn path(&mut self, path: &Path, style: PathStyle, transform: &Affine2, window: Rect) -> CoverageId {
        let bounds = path.bounds().inset(-style.reach()).transformed(transform).inset(-MARGIN).intersection(window);
        if bounds.is_empty() {
            return self.full(bounds);
        }
        let (mut placed, mut offset) = (*transform, IVec2::ZERO);
        if transform.translation.abs().max_element() < FARTHEST {
            let fine = (transform.translation * SUBPIXELS as f32 + Vec2::splat(0.5).copysign(transform.translation))
                .as_ivec2();
            offset = IVec2::new(fine.x.div_euclid(SUBPIXELS), fine.y.div_euclid(SUBPIXELS * BAND) * BAND);
            placed.translation = (fine - offset * SUBPIXELS).as_vec2() / SUBPIXELS as f32;
        }
        let recipe = CoverageRecipe::Path {
            digest: path.digest(),
            style: style.bits(),
            transform: placed.to_cols_array().map(f32::to_bits),
        };
        self.find_or_make(recipe, PixelArea::around(bounds), offset, |store, area| {
            store.rasteriser.fill(
                &path.flattened(style, transform).contours,
                style.rule(),
                &placed,
                area,
                &mut store.spans,
            )
        })
    }

    /// Every pixel that `window` touches.
    pub fn full(&mut self, window: Rect) -> CoverageId {
        let area = if window.is_empty() { PixelArea::default() } else { PixelArea::around(window) };
        self.find_or_make(CoverageRecipe::Full, area, IVec2::ZERO, |store, area| {
            store
                .spans
                .collect(|spans| area.bands().for_each(|band| spans.add_even(band, area.min.x..area.max.x, FULL)))
        })
    }

    pub fn combine(&mut self, operation: SetOperation, first: CoverageId, second: CoverageId) -> CoverageId {
        let [mine, theirs] = [first, second].map(|id| self.entries[id.entry].area.moved(id.offset));
        let area = match operation {
            SetOperation::Intersect => mine.intersection(theirs),
            SetOperation::Unite if mine.is_empty() => return second,
            SetOperation::Unite | SetOperation::Subtract if theirs.is_empty() => return first,
            SetOperation::Unite => PixelArea { min: mine.min.min(theirs.min), max: mine.max.max(theirs.max) },
            SetOperation::Subtract => mine,
        };
        let apart = second.offset - first.offset;
        let recipe = CoverageRecipe::Combined { operation, entries: [first.entry, second.entry], apart };
        self.find_or_make(recipe, area, first.offset, |store, area| {
            let lists =
                [(first, IVec2::ZERO), (second, apart)].map(|(id, offset)| store.list(CoverageId { offset, ..id }));
            store.spans.combine(operation, lists.each_ref(), area)
        })
    }

    /// Whether all of `bounds` is sure to be wholly covered.
    pub fn is_solid(&self, id: CoverageId, bounds: Rect) -> bool {
        self.spans.is_solid(&self.list(id), PixelArea::around(bounds))
    }

    /// With `filtered`, for a canvas in the world.
    pub fn cells(&mut self, id: CoverageId, filtered: bool) -> CellRun {
        let (list, exhausted) = (self.list(CoverageId { offset: IVec2::ZERO, ..id }), self.is_exhausted());
        let StoredCoverage { area, cells, .. } = &mut self.entries[id.entry];
        let Range { start, end } = *cells[usize::from(filtered)].get_or_insert_with(|| {
            let start = self.cells.cells.len();
            match filtered {
                _ if exhausted || list.spans.is_empty() => {}
                true => self.cells.add_filtered(&self.spans, &list, *area),
                false => self.cells.add_exact(&self.spans, &list, *area),
            }
            start..self.cells.cells.len()
        });
        CellRun { start, end, offset: id.offset, choice: CellChoice::All }
    }

    fn list(&self, id: CoverageId) -> SpanList {
        SpanList { spans: self.entries[id.entry].spans.clone(), offset: id.offset }
    }

    /// `make` is given the area as it lies before the offset.
    fn find_or_make(
        &mut self,
        recipe: CoverageRecipe,
        area: PixelArea,
        offset: IVec2,
        make: impl FnOnce(&mut Self, PixelArea) -> Range<usize>,
    ) -> CoverageId {
        let area = area.moved(-offset);
        let entry = *self.known.entry((recipe, area)).or_insert(self.entries.len());
        if let Some(stored) = self.entries.get_mut(entry) {
            self.reused_bytes += stored.unproven.take_if(|(made, _)| *made != self.frame).map_or(0, |(_, bytes)| bytes);
        } else {
            let before = self.held_bytes();
            let spans = if area.is_empty() || self.is_exhausted() { 0..0 } else { make(self, area) };
            self.entries.push(StoredCoverage { spans, area, cells: [None, None], unproven: None });
            self.entries[entry].unproven = Some((self.frame, self.held_bytes() - before));
        }
        CoverageId { entry, offset }
    }
}
