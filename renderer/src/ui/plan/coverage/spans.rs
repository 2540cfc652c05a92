//! Coverage as runs along bands of eight rows. The inside of a shape is a solid run, and the outside is nothing.

use std::ops::Range;

use glam::IVec2;

use crate::ui::bitmap::multiply;
use crate::ui::rect::Rect;

/// The rows in a band.
pub(super) const BAND: i32 = 8;

/// The coverage of one band at one x, from the top down.
pub(in crate::ui) type Column = [u8; BAND as usize];

pub(super) const EMPTY: Column = [0; BAND as usize];
pub(super) const FULL: Column = [u8::MAX; BAND as usize];

/// A shorter stretch of empty or full columns costs less to shade than the quad that would spare it.
const SHORTEST_GAP: i32 = 12;
const SHORTEST_SOLID: i32 = 24;

/// Whole pixels, from `min` up to but not including `max`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct PixelArea {
    pub min: IVec2,
    pub max: IVec2,
}

impl PixelArea {
    pub fn around(rect: Rect) -> Self {
        let floor = |value: f32| (value as i32).saturating_sub(i32::from((value as i32 as f32) > value));
        let (min, max) =
            (rect.min.to_array().map(floor), (-rect.max).to_array().map(|value| floor(value).saturating_neg()));
        Self { min: min.into(), max: max.into() }
    }

    pub fn rect(self) -> Rect {
        Rect { min: self.min.as_vec2(), max: self.max.as_vec2() }
    }

    pub fn is_empty(self) -> bool {
        self.min.cmpge(self.max).any()
    }

    #[must_use]
    pub fn moved(self, by: IVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn bands(self) -> Range<i32> {
        self.min.y.div_euclid(BAND)..(self.max.y + BAND - 1).div_euclid(BAND)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct CoverageSpan {
    pub band: i32,
    pub start: i32,
    pub end: i32,
    /// Where its columns begin. `None` if they are all full.
    pub columns: Option<u32>,
}

/// Some spans, in order of band and then of x, and how far they are moved: by whole bands and whole pixels.
#[derive(Clone)]
pub(super) struct SpanList {
    pub spans: Range<usize>,
    pub offset: IVec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::ui) enum SetOperation {
    Intersect,
    /// Adds, so that shapes which abut leave no seam.
    Unite,
    Subtract,
}

impl SetOperation {
    fn apply(self, a: Column, b: Column) -> Column {
        match self {
            Self::Intersect => std::array::from_fn(|row| multiply(a[row], b[row])),
            Self::Unite => std::array::from_fn(|row| a[row].saturating_add(b[row])),
            Self::Subtract => std::array::from_fn(|row| multiply(a[row], !b[row])),
        }
    }
}

/// A stretch of a band, as one side of an operation sees it.
#[derive(Clone, Copy)]
enum Stretch {
    Even(Column),
    Varied(usize),
}

/// The spans of every shape, end to end.
#[derive(Default)]
pub(super) struct SpanArena {
    pub spans: Vec<CoverageSpan>,
    pub columns: Vec<Column>,
    /// The first span of the shape that is being added.
    first: usize,
}

impl SpanArena {
    /// Collects what `add` adds, from the top band down and from left to right.
    pub fn collect(&mut self, add: impl FnOnce(&mut Self)) -> Range<usize> {
        self.first = self.spans.len();
        add(self);
        self.first..self.spans.len()
    }

    /// Makes room for the columns of `range`, for the caller to push.
    pub fn open(&mut self, band: i32, range: Range<i32>) {
        match self.spans[self.first..].last_mut() {
            Some(last) if last.band == band && last.columns.is_some() && range.start - last.end < SHORTEST_GAP => {
                self.columns.extend((last.end..range.start).map(|_| EMPTY));
                last.end = range.end;
            }
            _ => self.spans.push(CoverageSpan {
                band,
                start: range.start,
                end: range.end,
                columns: Some(self.columns.len() as u32),
            }),
        }
    }

    /// Adds a stretch whose columns are all alike.
    pub fn add_even(&mut self, band: i32, range: Range<i32>, column: Column) {
        if column == EMPTY || range.is_empty() {
            return;
        }
        match self.spans[self.first..].last_mut() {
            Some(last) if column == FULL && last.columns.is_none() && (last.band, last.end) == (band, range.start) => {
                last.end = range.end;
            }
            _ if column == FULL && range.end - range.start >= SHORTEST_SOLID => {
                self.spans.push(CoverageSpan { band, start: range.start, end: range.end, columns: None });
            }
            _ => {
                self.open(band, range.clone());
                self.columns.extend(range.map(|_| column));
            }
        }
    }

    /// The spans in these bands, where they lie before the list's offset.
    fn in_bands(&self, list: &SpanList, bands: Range<i32>) -> Range<usize> {
        let (spans, shift) = (&self.spans[list.spans.clone()], list.offset.y / BAND);
        let [start, end] = [bands.start, bands.end].map(|band| spans.partition_point(|span| span.band + shift < band));
        list.spans.start + start..list.spans.start + end
    }

    /// The spans that touch `area`, moved into place.
    pub fn within(&self, list: &SpanList, area: PixelArea) -> impl Iterator<Item = CoverageSpan> {
        let offset = list.offset;
        let moved = self.spans[self.in_bands(list, area.bands())].iter().map(move |span| CoverageSpan {
            band: span.band + offset.y / BAND,
            start: span.start + offset.x,
            end: span.end + offset.x,
            ..*span
        });
        moved.filter(move |span| span.start < area.max.x && span.end > area.min.x)
    }

    /// Whether every pixel of `area` is sure to be wholly covered.
    pub fn is_solid(&self, list: &SpanList, area: PixelArea) -> bool {
        let across = |span: CoverageSpan| span.columns.is_none() && span.start <= area.min.x && span.end >= area.max.x;
        self.within(list, area).try_fold(0, |count, span| across(span).then_some(count + 1)) == Some(area.bands().len())
    }

    pub fn combine(&mut self, operation: SetOperation, [a, b]: [&SpanList; 2], area: PixelArea) -> Range<usize> {
        self.collect(|arena| {
            for band in area.bands() {
                let mut rows = [a, b].map(|list| (arena.in_bands(list, band..band + 1), list.offset.x));
                let mut x = area.min.x;
                while x < area.max.x {
                    let [(a, a_end), (b, b_end)] =
                        rows.each_mut().map(|(spans, shift)| arena.stretch(spans, *shift, x));
                    let end = a_end.min(b_end).min(area.max.x);
                    arena.add_combined(operation, [a, b], band, x..end);
                    x = end;
                }
            }
        })
    }

    /// What a band holds from `x` on, and up to where.
    fn stretch(&self, spans: &mut Range<usize>, shift: i32, x: i32) -> (Stretch, i32) {
        spans.start += self.spans[spans.clone()].iter().take_while(|span| span.end + shift <= x).count();
        match self.spans[spans.clone()].first() {
            None => (Stretch::Even(EMPTY), i32::MAX),
            Some(span) if span.start + shift > x => (Stretch::Even(EMPTY), span.start + shift),
            Some(CoverageSpan { columns: None, end, .. }) => (Stretch::Even(FULL), end + shift),
            Some(CoverageSpan { columns: Some(first), start, end, .. }) => {
                (Stretch::Varied(*first as usize + (x - shift - start) as usize), end + shift)
            }
        }
    }

    fn add_combined(&mut self, operation: SetOperation, [a, b]: [Stretch; 2], band: i32, range: Range<i32>) {
        // Where one side decides alone, the other's extremes give the same result.
        let extreme = |side: Stretch, guess: Column| if let Stretch::Even(column) = side { column } else { guess };
        let mut outcomes = [[EMPTY, EMPTY], [EMPTY, FULL], [FULL, EMPTY], [FULL, FULL]]
            .into_iter()
            .map(|[first, second]| operation.apply(extreme(a, first), extreme(b, second)));
        if let Some(even) = outcomes.next().filter(|&first| outcomes.all(|other| other == first)) {
            return self.add_even(band, range, even);
        }
        self.open(band, range.clone());
        for step in 0..range.len() {
            let [a, b] = [a, b].map(|side| match side {
                Stretch::Even(column) => column,
                Stretch::Varied(first) => self.columns[first + step],
            });
            self.columns.push(operation.apply(a, b));
        }
    }
}
