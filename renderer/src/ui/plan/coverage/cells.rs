//! Coverage as the GPU sees it: rectangles that are either solid, or backed by one byte for each pixel.

use glam::{IVec2, Vec2};

use super::spans::{BAND, Column, EMPTY, FULL, PixelArea, SpanArena, SpanList};
use crate::ui::rect::Rect;

/// In pixels. Past the size of an icon, solid spans are worth keeping for their cheaper shader and fewer bytes.
const LARGEST_BLOCK: i32 = 64 * 64;
/// Shading this many pixels costs about as much as one more quad.
const QUAD_IN_PIXELS: i32 = 160;
/// A stride must fit in a byte.
const MOST_BANDS: usize = 31;
/// The side of a cell in the world.
const TILE: i32 = 32;

/// The coverage of pixel (x, y) is byte `base + x * stride + y`. Whatever is below zero reads byte 0, which is full.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::ui) struct CoverageAddress {
    pub base: i32,
    pub stride: u8,
}

impl CoverageAddress {
    pub const SOLID: Self = Self { base: i32::MIN / 2, stride: 0 };

    /// For a block of columns whose first byte is that of the pixel at `corner`.
    fn of(first_column: usize, corner: IVec2, bands: usize) -> Self {
        Self { base: first_column as i32 * BAND, stride: (bands as i32 * BAND) as u8 }.moved(corner)
    }

    fn moved(self, by: IVec2) -> Self {
        if self.is_solid() { self } else { Self { base: self.base - by.x * i32::from(self.stride) - by.y, ..self } }
    }

    pub fn is_solid(self) -> bool {
        self.stride == 0
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::ui) struct CoverageCell {
    pub rect: Rect,
    pub address: CoverageAddress,
}

/// Which cells a draw is cut to.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::ui) enum CellChoice {
    All,
    Solid,
    Edges,
}

/// The cells of one shape. They lie in rows, and none overlaps another.
#[derive(Clone, Copy)]
pub(in crate::ui) struct CellRun {
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) offset: IVec2,
    pub choice: CellChoice,
}

impl CellRun {
    /// The chosen cells that overlap `area`, out of `all` that the store holds.
    pub fn within(self, all: &[CoverageCell], area: Rect) -> impl Iterator<Item = CoverageCell> {
        let (cells, offset) = (&all[self.start..self.end], self.offset.as_vec2());
        let first = if area.is_empty() {
            cells.len()
        } else {
            cells.partition_point(|cell| cell.rect.max.y + offset.y <= area.min.y)
        };
        let moved = cells[first..].iter().map(move |&CoverageCell { rect, address }| CoverageCell {
            rect: Rect { min: rect.min + offset, max: rect.max + offset },
            address: address.moved(self.offset),
        });
        let unwanted = move |cell: &CoverageCell| {
            self.choice == if cell.address.is_solid() { CellChoice::Edges } else { CellChoice::Solid }
        };
        moved
            .take_while(move |cell| cell.rect.min.y < area.max.y)
            .filter(move |cell| cell.rect.overlaps(area) && !unwanted(cell))
    }

    #[must_use]
    pub fn only(self, choice: CellChoice) -> Self {
        Self { choice, ..self }
    }
}

/// The cells of every shape, and the bytes behind them.
pub(super) struct CellArena {
    pub cells: Vec<CoverageCell>,
    pub columns: Vec<Column>,
}

impl Default for CellArena {
    fn default() -> Self {
        Self { cells: Vec::new(), columns: vec![FULL] }
    }
}

impl CellArena {
    /// For a canvas whose pixels are the target's: a cell for each span, or one for all of a small shape.
    pub fn add_exact(&mut self, arena: &SpanArena, list: &SpanList, area: PixelArea) {
        let spans = &arena.spans[list.spans.clone()];
        let (Some(first), Some(last)) = (spans.first(), spans.last()) else { return };
        let (mut left, mut right, mut apart) = (i32::MAX, i32::MIN, -QUAD_IN_PIXELS);
        for span in spans {
            (left, right) = (left.min(span.start), right.max(span.end));
            apart += QUAD_IN_PIXELS + (span.end - span.start) * BAND;
        }
        let whole =
            PixelArea { min: IVec2::new(left, first.band * BAND), max: IVec2::new(right, (last.band + 1) * BAND) };
        let together = (whole.max - whole.min).element_product();
        if whole.bands().len() <= MOST_BANDS && together <= apart.min(LARGEST_BLOCK) {
            let address = self.add_block(arena, list, whole);
            return self.cells.push(CoverageCell { rect: whole.intersection(area).rect(), address });
        }
        for span in spans {
            let (min, length) = (IVec2::new(span.start, span.band * BAND), span.end - span.start);
            let address = span.columns.map_or(CoverageAddress::SOLID, |first| {
                let address = CoverageAddress::of(self.columns.len(), min, 1);
                self.columns.extend_from_slice(&arena.columns[first as usize..][..length as usize]);
                address
            });
            let rect = PixelArea { min, max: min + IVec2::new(length, BAND) }.intersection(area).rect();
            self.cells.push(CoverageCell { rect, address });
        }
    }

    /// For a canvas in the world. Each cell has a border to filter from, and on a grid they share their corners, so
    /// that perspective opens no crack between them.
    pub fn add_filtered(&mut self, arena: &SpanArena, list: &SpanList, area: PixelArea) {
        let border = IVec2::new(1, BAND / 2);
        let top = (area.min.y - 1 - border.y).div_euclid(BAND) * BAND + border.y;
        for y in (top..=area.max.y).step_by(TILE as usize) {
            for x in (area.min.x - 1..=area.max.x).step_by(TILE as usize) {
                let min = IVec2::new(x, y);
                let block = PixelArea { min: min - border, max: min + TILE + border };
                if arena.within(list, block).next().is_some() {
                    let solid = arena.is_solid(list, block);
                    let address = if solid { CoverageAddress::SOLID } else { self.add_block(arena, list, block) };
                    let rect = Rect { min: min.as_vec2(), max: min.as_vec2() + Vec2::splat(TILE as f32) };
                    self.cells.push(CoverageCell { rect, address });
                }
            }
        }
    }

    /// Copies out every pixel of an area of whole bands.
    fn add_block(&mut self, arena: &SpanArena, list: &SpanList, area: PixelArea) -> CoverageAddress {
        let (first, bands) = (self.columns.len(), area.bands());
        self.columns.resize(first + (area.max.x - area.min.x) as usize * bands.len(), EMPTY);
        for span in arena.within(list, area) {
            let shown = span.start.max(area.min.x)..span.end.min(area.max.x);
            let start = first + (shown.start - area.min.x) as usize * bands.len() + (span.band - bands.start) as usize;
            let places = self.columns[start..].iter_mut().step_by(bands.len()).take(shown.len());
            match span.columns {
                None => places.for_each(|place| *place = FULL),
                Some(columns) => {
                    let source = &arena.columns[columns as usize + (shown.start - span.start) as usize..];
                    places.zip(source).for_each(|(place, column)| *place = *column);
                }
            }
        }
        CoverageAddress::of(first, area.min, bands.len())
    }
}
