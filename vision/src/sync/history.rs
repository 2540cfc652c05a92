//! The recent states that either end may yet need as a baseline.

use std::collections::VecDeque;

use super::state::{Difference, Known};

/// Both ends keep this many, so a baseline that the sender still has, the receiver has too.
const MAX_STEPS: usize = 256;

/// Only the oldest and the newest state are whole. Those between are the encoded differences that lead from one to
/// the next, so a slow client costs little memory.
#[derive(Clone, Debug)]
pub(super) struct History {
    pub oldest_sequence: u64,
    pub oldest: Known,
    pub newest: Known,
    steps: VecDeque<HistoryEntry>,
}

#[derive(Clone, Debug)]
struct HistoryEntry {
    sequence: u64,
    difference: Difference,
}

impl History {
    /// Adds a state to a history, which starts again if the grids are others.
    pub fn record(history: &mut Option<Self>, sequence: u64, known: Known) {
        let Some(history) = history.as_mut().filter(|history| history.newest.grids() == known.grids()) else {
            let steps = VecDeque::new();
            *history = Some(Self { oldest_sequence: sequence, oldest: known.clone(), newest: known, steps });
            return;
        };
        history.steps.push_back(HistoryEntry { sequence, difference: known.since(&history.newest) });
        history.newest = known;
        if history.steps.len() > MAX_STEPS {
            history.forget_before(history.steps[0].sequence);
        }
    }

    pub fn newest_sequence(&self) -> u64 {
        self.steps.back().map_or(self.oldest_sequence, |step| step.sequence)
    }

    pub fn holds(&self, sequence: u64) -> bool {
        sequence == self.oldest_sequence || self.steps.iter().any(|step| step.sequence == sequence)
    }

    /// The state `sequence`, which it holds.
    pub fn state(&self, sequence: u64) -> Known {
        let (mut known, grids) = (self.oldest.clone(), self.oldest.grids());
        for HistoryEntry { difference, .. } in self.steps.iter().take_while(|step| step.sequence <= sequence) {
            known.apply(difference, &difference.flips(&grids).expect("`record` made this for the same grids"));
        }
        known
    }

    /// Makes the state `sequence`, which it holds, the oldest.
    pub fn forget_before(&mut self, sequence: u64) {
        self.start_at(sequence, self.state(sequence));
    }

    /// As [`Self::forget_before`], given that state.
    pub fn start_at(&mut self, sequence: u64, state: Known) {
        while self.steps.pop_front_if(|step| step.sequence <= sequence).is_some() {}
        (self.oldest_sequence, self.oldest) = (sequence, state);
    }
}
