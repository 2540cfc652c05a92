//! Things that serve one frame and are used again once it is complete.

use std::collections::VecDeque;

/// How many frames a spare waits for work before its memory is given back.
const PATIENCE: u64 = 120;

pub(super) struct Recycler<T> {
    frame: u64,
    /// Serving the current frame.
    pub active: Vec<T>,
    in_flight: VecDeque<(u64, T)>,
    spare: Vec<(u64, T)>,
}

impl<T> Default for Recycler<T> {
    fn default() -> Self {
        Self { frame: 0, active: Vec::new(), in_flight: VecDeque::new(), spare: Vec::new() }
    }
}

impl<T> Recycler<T> {
    /// Moves on to frame `current`. `reset` sees each item that came back, and says whether it is worth keeping.
    pub fn begin_frame(&mut self, current: u64, completed: Option<u64>, mut reset: impl FnMut(&mut T) -> bool) {
        self.in_flight.extend(self.active.drain(..).map(|item| (self.frame, item)));
        self.frame = current;
        while let Some((_, mut item)) = self.in_flight.pop_front_if(|(frame, _)| Some(*frame) <= completed) {
            if reset(&mut item) {
                self.spare.push((current, item));
            }
        }
        self.spare.retain(|(since, _)| current - since < PATIENCE);
    }

    /// Takes the most recently used spare that `fits`, so that needless ones age out.
    pub fn take_spare(&mut self, fits: impl Fn(&T) -> bool) -> Option<T> {
        let index = self.spare.iter().rposition(|(_, item)| fits(item))?;
        Some(self.spare.remove(index).1)
    }
}
