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

    /// Where a step ends up, if it goes into a gate.
    pub fn through_gate(self, from: Vec2, to: Vec2) -> Option<Vec2> {
        self.land.gates?.carry(from, to)
    }

    /// The steps that cut no corner, each with the cell that it leads to and its cost.
    fn steps(self, from: IVec2) -> impl Iterator<Item = Move> {
        let ways = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)].map(IVec2::from);
        let clear =
            move |way: &IVec2| [*way, way.with_x(0), way.with_y(0)].iter().all(|part| self.is_open(from + *part));
        let step = move |way: IVec2| Move { way, to: from + way, cost: if way.x * way.y == 0 { STRAIGHT } else { 7 } };
        let center = from.as_vec2() + 0.5;
        let beyond_gate =
            self.through_gate(center, center - Vec2::Y).map(|to| Move { to: to.as_ivec2(), ..step(IVec2::NEG_Y) });
        ways.into_iter().filter(clear).map(step).chain(beyond_gate)
    }
}

struct Move {
    way: IVec2,
    to: IVec2,
    cost: u16,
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
            let unreached = |step: &Move| ground.land.index(step.to).is_some_and(|i| costs[i] == UNREACHED);
            let steps = ground.steps(cell).filter(unreached);
            frontier.extend(steps.map(|step| Reverse((cost.saturating_add(step.cost), step.to.to_array()))));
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
        let step = ground.steps(at.as_ivec2()).min_by_key(|step| cost(step.to).saturating_add(step.cost))?;
        let way = ((at.as_ivec2() + step.way).as_vec2() + 0.5 - at).normalize_or_zero();
        (cost(step.to) != UNREACHED).then(|| (way, cost(step.to) / STRAIGHT))
    }
}
