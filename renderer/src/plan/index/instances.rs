//! The instances of a world, each in a place of its own, so that only those that change are uploaded.

use std::ops::Range;

use super::item::Instance;

#[derive(Default)]
pub(crate) struct Instances {
    pub all: Vec<Instance>,
    free: Vec<u32>,
    /// Given up, but perhaps still to be drawn by what was prepared earlier in this frame.
    leaving: Vec<u32>,
    /// The frame that last drew them, and whether it is still being recorded.
    drawn_in: Option<u64>,
    in_use: bool,
    /// For each row, the places in it that have changed since they were last taken.
    changed: Vec<Range<u32>>,
}

impl Instances {
    /// How many fill a row of the image that holds them, whose width every device allows.
    pub const PER_ROW: u32 = 512;

    pub(super) fn begin_update(&mut self, frame: u64) {
        self.in_use = self.drawn_in == Some(frame);
        if !self.in_use {
            self.free.append(&mut self.leaving);
        }
    }

    /// Stores an instance in place of the `old` one, if any, and says where it went.
    pub(super) fn put(&mut self, old: Option<u32>, instance: Instance) -> u32 {
        let place = match old {
            Some(old) if self.all[old as usize] == instance => return old,
            Some(old) if !self.in_use => old,
            _ => {
                self.leaving.extend(old);
                self.free.pop().unwrap_or_else(|| {
                    self.all.push(instance);
                    self.all.len() as u32 - 1
                })
            }
        };
        self.all[place as usize] = instance;
        let row = (place / Self::PER_ROW) as usize;
        self.changed.resize(self.changed.len().max(row + 1), 0..0);
        let Range { start, end } = self.changed[row];
        self.changed[row] = if start == end { place..place + 1 } else { start.min(place)..end.max(place + 1) };
        place
    }

    pub(super) fn release(&mut self, place: u32) {
        if self.in_use { &mut self.leaving } else { &mut self.free }.push(place);
    }

    /// The stretches that have changed, none of which leaves its row. `frame` is about to draw them.
    pub fn take_changes(&mut self, frame: u64) -> Vec<Range<u32>> {
        self.drawn_in = Some(frame);
        self.changed.drain(..).filter(|places| !places.is_empty()).collect()
    }
}
