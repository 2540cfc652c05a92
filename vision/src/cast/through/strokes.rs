//! Lit cells as runs of words, one under the other.

use crate::bits::BitGrid;

/// Up to 64 columns of some lines of a plane. No bit is off the map.
pub(crate) struct Stroke<Words> {
    pub line: u32,
    pub column: u32,
    pub words: Words,
}

/// Strokes end to end, so that a viewer's take one allocation: for each, a word that says where it is and how long,
/// and then its own.
#[derive(Clone, Debug, Default)]
pub(crate) struct Strokes(Vec<u64>);

impl Strokes {
    /// Where the next stroke will start.
    pub fn end(&self) -> usize {
        self.0.len()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// `column` may be before the map, if no bit is.
    #[inline]
    pub fn push(&mut self, line: i64, column: i64, words: impl ExactSizeIterator<Item = u64>) {
        let before_map = (-column).clamp(0, 63);
        self.0.push(line as u64 | ((column + before_map) as u64) << 16 | (words.len() as u64) << 32);
        self.0.extend(words.map(|word| word >> before_map));
    }

    #[inline]
    pub fn paint(&self, [start, end]: [usize; 2], grid: &mut BitGrid) {
        let mut rest = &self.0[start..end];
        while let Some(header) = rest.split_off_first() {
            let Stroke { line, column, words: length } = unpack(*header);
            let words;
            (words, rest) = rest.split_at(length);
            grid.paint_words(line as usize, column as usize, words);
        }
    }

    /// Those from `start` on.
    pub fn since(&mut self, start: usize) -> impl Iterator<Item = Stroke<&mut [u64]>> {
        let mut rest = &mut self.0[start..];
        std::iter::from_fn(move || {
            let Stroke { line, column, words: length } = unpack(*rest.split_off_first_mut()?);
            Some(Stroke { line, column, words: rest.split_off_mut(..length)? })
        })
    }
}

fn unpack(header: u64) -> Stroke<usize> {
    Stroke { line: (header as u16).into(), column: ((header >> 16) as u16).into(), words: (header >> 32) as usize }
}
