//! Drops the small objects whose every sample a nearer box fills. No pixel changes.
//!
//! A software driver spends microseconds on each object, however small, and this spends a twentieth of that. A GPU
//! would draw them sooner than they can be tested, so there it is not used.

use std::ops::Range;

use glam::{BVec4A, IVec2, Vec4};

use super::samples::{Footprint, SampleGrid};

/// A larger object is seldom hidden whole, and takes longer to test. In pixels from its centre.
const LARGEST_REACH: f32 = 4.0;
/// Specks that could fill less than one part in this many of the rectangle around them hide too few of each other.
const SPARSEST: usize = 8;
/// Only the nearest this many of a view are tested, so that a crowd never costs the CPU more than a few milliseconds.
const MOST_SPECKS: usize = 4096;

pub(crate) fn is_small(footprint: &Footprint) -> bool {
    footprint.reach <= LARGEST_REACH
}

struct Speck<T> {
    item: T,
    footprint: Footprint,
    /// The groups of four pixels across that it may touch.
    groups: Range<i32>,
    /// Its nearest and its farthest depth.
    depths: [f32; 2],
    solid: bool,
}

/// One view's small objects.
pub(crate) struct Specks<T> {
    specks: Vec<Speck<T>>,
    /// For each sample in the rectangle around them, a depth beyond which nothing shows.
    depths: Vec<Vec4>,
}

impl<T> Specks<T> {
    pub fn new() -> Self {
        Self { specks: Vec::new(), depths: Vec::new() }
    }

    pub fn is_full(&self) -> bool {
        self.specks.len() == MOST_SPECKS
    }

    /// `solid` says that it will fill its box, opaque and uncut.
    pub fn add(&mut self, item: T, grid: &SampleGrid, footprint: Footprint, depths: [f32; 2], solid: bool) {
        let [first, last] = grid.pixels(&footprint);
        self.specks.push(Speck { item, groups: first / 4..last / 4 + 1, footprint, depths, solid });
    }

    /// Hands over those that may show, or all unless they are `tested`, and says how many were hidden.
    pub fn drain_visible(&mut self, grid: &SampleGrid, tested: bool, mut show: impl FnMut(T)) -> u64 {
        let (mut min, mut max, mut filled) = (IVec2::MAX, IVec2::ZERO, 0);
        for Speck { footprint, groups, solid, .. } in &self.specks {
            (min, max) = (min.min(footprint.min.with_x(groups.start)), max.max(footprint.max.with_x(groups.end)));
            filled += usize::from(*solid) * groups.len() * (footprint.max.y - footprint.min.y) as usize;
        }
        let [width, height] = (max - min).max(IVec2::ZERO).as_usizevec2().to_array();
        if !tested || filled * SPARSEST < width * height {
            self.specks.drain(..).for_each(|speck| show(speck.item));
            return 0;
        }
        self.depths.clear();
        self.depths.resize(width * height, Vec4::INFINITY);
        let place = |row: i32, group: i32| (row - min.y) as usize * width + (group - min.x) as usize;

        for Speck { footprint, groups, depths: [_, farthest], .. } in self.specks.iter().filter(|speck| speck.solid) {
            let inside = grid.within(footprint);
            for row in footprint.min.y..footprint.max.y {
                let span = grid.span(&inside, row);
                for group in groups.clone() {
                    let depths = &mut self.depths[place(row, group)];
                    *depths = Vec4::select(between(group, span), depths.min(Vec4::splat(*farthest)), *depths);
                }
            }
        }
        let mut hidden = 0;
        for Speck { item, footprint, groups, depths: [nearest, _], .. } in self.specks.drain(..) {
            let outside = grid.around(&footprint);
            let shows_in = |row| {
                let span = grid.span(&outside, row);
                let open = |group| self.depths[place(row, group)].cmpge(Vec4::splat(nearest));
                groups.clone().any(|group| (between(group, span) & open(group)).any())
            };
            if (footprint.min.y..footprint.max.y).any(shows_in) {
                show(item);
            } else {
                hidden += 1;
            }
        }
        hidden
    }
}

/// Which of a group's four pixels lie in a span.
fn between(group: i32, [left, right]: [f32; 2]) -> BVec4A {
    let pixels = Vec4::new(0.0, 1.0, 2.0, 3.0) + (4 * group) as f32;
    pixels.cmpge(Vec4::splat(left)) & pixels.cmple(Vec4::splat(right))
}
