//! Drops the small objects whose every sample a nearer box fills. No pixel changes.
//!
//! A software driver spends microseconds on each object, however small, and this spends a twentieth of that. A GPU
//! would draw them sooner than they can be tested, so there it is not used.

use std::ops::Range;

use glam::IVec2;

use super::samples::{Footprint, SampleGrid};

/// A larger object is seldom hidden whole, and takes longer to test. In rows and columns of samples, from its centre.
const LARGEST_REACH: f32 = 8.0;
/// Specks that could fill less than one part in this many of the rectangle around them hide too few of each other.
const SPARSEST: usize = 8;

pub(super) fn is_small(footprint: &Footprint) -> bool {
    footprint.reach.max_element() <= LARGEST_REACH
}

struct Speck<T> {
    item: T,
    footprint: Footprint,
    pixels: Range<i32>,
    /// Its nearest and its farthest depth.
    depths: [f32; 2],
    solid: bool,
}

/// One view's small objects. It is kept between views for its memory.
pub(super) struct Occlusion<T> {
    specks: Vec<Speck<T>>,
    /// For each sample in the rectangle around them, a depth beyond which nothing shows.
    depths: Vec<f32>,
}

impl<T> Occlusion<T> {
    pub fn new() -> Self {
        Self { specks: Vec::new(), depths: Vec::new() }
    }

    /// `solid` says that it will fill its box, opaque and uncut.
    pub fn add(&mut self, item: T, grid: &SampleGrid, footprint: Footprint, depths: [f32; 2], solid: bool) {
        self.specks.push(Speck { item, pixels: grid.pixels(&footprint), footprint, depths, solid });
    }

    /// Hands over those that may show, and forgets them all.
    pub fn drain_visible(&mut self, grid: &SampleGrid, mut show: impl FnMut(T)) {
        let (mut min, mut max, mut filled) = (IVec2::MAX, IVec2::ZERO, 0);
        for Speck { footprint, pixels, solid, .. } in &self.specks {
            (min, max) = (min.min(footprint.min.with_x(pixels.start)), max.max(footprint.max.with_x(pixels.end)));
            filled += usize::from(*solid) * pixels.len() * (footprint.max.y - footprint.min.y) as usize;
        }
        let [width, height] = (max - min).max(IVec2::ZERO).as_usizevec2().to_array();
        if filled * SPARSEST < width * height {
            return self.specks.drain(..).for_each(|speck| show(speck.item));
        }
        self.depths.clear();
        self.depths.resize(width * height, f32::INFINITY);
        let samples = |row: i32, span: Range<i32>| {
            let start = (row - min.y) as usize * width + (span.start.min(max.x) - min.x) as usize;
            start..start + span.len()
        };

        for Speck { footprint, pixels, depths: [_, farthest], .. } in self.specks.iter().filter(|speck| speck.solid) {
            let inside = grid.within(footprint);
            for row in footprint.min.y..footprint.max.y {
                for depth in &mut self.depths[samples(row, grid.span(&inside, row, pixels))] {
                    *depth = if *farthest < *depth { *farthest } else { *depth };
                }
            }
        }
        for Speck { item, footprint, pixels, depths: [nearest, _], .. } in self.specks.drain(..) {
            let outside = grid.around(&footprint);
            let shows_in = |row| {
                self.depths[samples(row, grid.span(&outside, row, &pixels))].iter().any(|&depth| nearest <= depth)
            };
            if (footprint.min.y..footprint.max.y).any(shows_in) {
                show(item);
            }
        }
    }
}
