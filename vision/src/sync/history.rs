//! The recent states that either end may yet need as a baseline.

use std::collections::VecDeque;

use crate::codec::mask;
use crate::sight::Sight;

/// Both ends keep this many, so a baseline that the sender still has, the receiver has too.
const MAX_STEPS: usize = 256;

/// Only the oldest and the newest state are whole. Those between are the encoded differences that lead from one to
/// the next, so a slow client costs little memory.
#[derive(Clone, Debug)]
pub(super) struct History {
    pub oldest_sequence: u64,
    pub oldest: Sight,
    pub newest: Sight,
    steps: VecDeque<Step>,
}

#[derive(Clone, Debug)]
struct Step {
    sequence: u64,
    visible: Vec<u8>,
    explored: Vec<u8>,
}

impl History {
    /// Adds a state to a history, which starts again if the grid is another.
    pub fn record(history: &mut Option<Self>, sequence: u64, sight: Sight) {
        let Some(history) = history.as_mut().filter(|history| history.newest.grid == sight.grid) else {
            let steps = VecDeque::new();
            *history = Some(Self { oldest_sequence: sequence, oldest: sight.clone(), newest: sight, steps });
            return;
        };
        history.steps.push_back(Step {
            sequence,
            visible: mask::encode(&sight.visible.xor(&history.newest.visible)),
            explored: mask::encode(&sight.explored.xor(&history.newest.explored)),
        });
        history.newest = sight;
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

    /// Makes the state `sequence`, which it holds, the oldest.
    pub fn forget_before(&mut self, sequence: u64) {
        while let Some(step) = self.steps.pop_front_if(|step| step.sequence <= sequence) {
            let Sight { grid, visible, explored } = &mut self.oldest;
            for (cells, difference) in [(visible, step.visible), (explored, step.explored)] {
                let difference = mask::decode(&difference, grid).expect("`record` encoded this for the same grid");
                cells.merge(&difference, |a, b| a ^ b);
            }
            self.oldest_sequence = step.sequence;
        }
    }
}
