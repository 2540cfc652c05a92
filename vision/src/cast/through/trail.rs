//! What a viewer sees at links and beyond them.

use crate::bits::BitGrid;
use crate::grid::{Area, Cell, LayerId};

/// Up to 64 columns of some lines of a plane. No bit is off the map.
pub(super) struct Stroke<Words> {
    pub line: u32,
    pub column: u32,
    pub words: Words,
}

/// A place where a viewer's sight goes, and where an edit can change it.
pub(crate) struct Visit<'a> {
    pub layer: LayerId,
    pub area: Area,
    pub plane: usize,
    strokes: &'a [u64],
}

/// Visits and what each lit, in one list of words: an update follows every viewer's, and each further allocation would
/// be one more miss of the cache. A stroke is a word for its place and length, and then its own. A visit is its strokes,
/// a word for its area, and one for its layer, its plane and the strokes' length.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trail {
    words: Vec<u64>,
    /// Where the strokes of the visit under way start.
    open: usize,
}

impl Trail {
    pub fn clear(&mut self) {
        self.words.clear();
        self.open = 0;
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// From the last to the first.
    #[inline]
    pub fn visits(&self) -> impl Iterator<Item = Visit<'_>> {
        let mut rest = &self.words[..self.open];
        std::iter::from_fn(move || {
            let (before, &[area, place]) = rest.split_last_chunk()?;
            let ([left, top, right, bottom], [layer, plane, ..]) = (unpack(area), unpack(place));
            let strokes;
            (rest, strokes) = before.split_at(before.len() - (place >> 32) as usize);
            let area = Area { min: Cell::new(left, top), max: Cell::new(right, bottom) };
            Some(Visit { layer: LayerId(layer as u8), area, plane: plane as usize, strokes })
        })
    }

    /// Adds to the visit under way. `column` may be before the map, if no bit is.
    #[inline]
    pub(super) fn stroke(&mut self, line: i64, column: i64, words: impl ExactSizeIterator<Item = u64>) {
        let before_map = (-column).clamp(0, 63);
        self.words.push(pack([line as u32, (column + before_map) as u32, words.len() as u32, 0]));
        self.words.extend(words.map(|word| word >> before_map));
    }

    /// The strokes of the visit under way.
    pub(super) fn open_strokes(&mut self) -> impl Iterator<Item = Stroke<&mut [u64]>> {
        let mut rest = &mut self.words[self.open..];
        std::iter::from_fn(move || {
            let [line, column, length, _] = unpack(*rest.split_off_first_mut()?);
            Some(Stroke { line, column, words: rest.split_off_mut(..length as usize)? })
        })
    }

    #[inline]
    pub(super) fn end_visit(&mut self, layer: LayerId, Area { min, max }: Area, plane: usize) {
        let place = pack([layer.0.into(), plane as u32, 0, 0]) | ((self.words.len() - self.open) as u64) << 32;
        self.words.extend([pack([min.column, min.row, max.column, max.row]), place]);
        self.open = self.words.len();
    }

    /// Notes cells that were read and not lit, between visits.
    pub(in crate::cast) fn watch(&mut self, layer: LayerId, area: Area) {
        let holds = |last: Visit| last.layer == layer && last.area.including(area.min).including(area.max) == last.area;
        if !self.visits().next().is_some_and(holds) {
            self.end_visit(layer, area, 0);
        }
    }
}

impl Visit<'_> {
    pub fn lit_any(&self) -> bool {
        !self.strokes.is_empty()
    }

    #[inline]
    pub fn paint(&self, plane: &mut BitGrid) {
        let mut rest = self.strokes;
        while let Some(&header) = rest.split_off_first() {
            let [line, column, length, _] = unpack(header);
            let words;
            (words, rest) = rest.split_at(length as usize);
            plane.paint_words(line as usize, column as usize, words);
        }
    }
}

/// Four numbers of 16 bits.
#[inline]
fn pack([a, b, c, d]: [u32; 4]) -> u64 {
    u64::from(a) | u64::from(b) << 16 | u64::from(c) << 32 | u64::from(d) << 48
}

#[inline]
fn unpack(word: u64) -> [u32; 4] {
    [word as u16, (word >> 16) as u16, (word >> 32) as u16, (word >> 48) as u16].map(u32::from)
}
