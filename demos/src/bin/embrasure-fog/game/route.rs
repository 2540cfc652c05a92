//! Finding the way: a flood outwards from the goal, which every unit of a squad then walks down.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use embrasure::glam::{IVec2, Vec2};

use super::land::{Cover, Land};

const UNREACHED: u16 = u16::MAX;
/// The cost of a step to the side. A diagonal one costs 7.
const STRAIGHT: u16 = 5;

/// The land as it is now, for walking on.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub land: &'a Land,
    pub door_is_open: bool,
}

impl Ground<'_> {
    pub fn is_open(self, cell: IVec2) -> bool {
        match self.land.cover(cell) {
            Cover::Open | Cover::Brush => true,
            Cover::Door => self.door_is_open,
            _ => false,
        }
    }

    /// The cells that can be stepped to without cutting a corner, each with its cost.
    fn steps(self, from: IVec2) -> impl Iterator<Item = (IVec2, u16)> {
        let steps = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)].map(IVec2::from);
        let clear =
            move |step: IVec2| [step, step.with_x(0), step.with_y(0)].iter().all(|part| self.is_open(from + *part));
        steps
            .into_iter()
            .filter(move |step| clear(*step))
            .map(move |step| (from + step, if step.x * step.y == 0 { STRAIGHT } else { 7 }))
    }
}

#[derive(Default)]
pub struct Route {
    costs: Vec<u16>,
}

impl Route {
    /// Floods from `goal`, nearest cell first, for as long as `go_on` says. It is given each cell and its distance.
    pub fn flood(ground: Ground, goal: IVec2, mut go_on: impl FnMut(IVec2, u16) -> bool) -> Self {
        let mut costs = vec![UNREACHED; ground.land.size().element_product() as usize];
        let mut frontier = BinaryHeap::from([Reverse((0, goal.to_array()))]);
        while let Some(Reverse((cost, cell))) = frontier.pop() {
            let cell = IVec2::from(cell);
            let Some(index) = ground.land.index(cell).filter(|&index| cost < costs[index]) else { continue };
            costs[index] = cost;
            if !go_on(cell, cost / STRAIGHT) {
                break;
            }
            let unreached = |(next, _): &(IVec2, u16)| ground.land.index(*next).is_some_and(|i| costs[i] == UNREACHED);
            let steps = ground.steps(cell).filter(unreached);
            frontier.extend(steps.map(|(next, step)| Reverse((cost.saturating_add(step), next.to_array()))));
        }
        Self { costs }
    }

    /// A route to `goal` from each of `starts` that has one, and from the cells about them.
    pub fn between(ground: Ground, starts: &[IVec2], goal: IVec2) -> Self {
        let (mut waiting, mut enough) = (starts.to_vec(), u16::MAX);
        Self::flood(ground, goal, |cell, distance| {
            waiting.retain(|start| *start != cell);
            if waiting.is_empty() {
                enough = enough.min(distance + 6);
            }
            distance < enough
        })
    }

    /// The way on from a position, and the cells left to walk. `None` where the route does not reach.
    pub fn ahead(&self, ground: Ground, at: Vec2) -> Option<(Vec2, u16)> {
        let cost = |cell| ground.land.index(cell).and_then(|index| self.costs.get(index)).copied().unwrap_or(UNREACHED);
        let (next, _) = ground.steps(at.as_ivec2()).min_by_key(|(next, step)| cost(*next).saturating_add(*step))?;
        (cost(next) != UNREACHED).then(|| ((next.as_vec2() + 0.5 - at).normalize_or_zero(), cost(next) / STRAIGHT))
    }
}
