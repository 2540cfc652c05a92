//! The walk through portals that eyes and lights share: find the faces that look at an apex, narrow the frustum to
//! each outline, carry it through, and repeat, with the greatest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, DVec4};

use crate::polygon::clip;
use crate::scene::{Face, Passage, World};

/// Past this growth or shrinkage single precision overflows, so the next portal stays closed.
const SCALE_RANGE: std::ops::Range<f64> = 1e-12..1e12;

/// How far in front of a face an `apex` is: a point, or with `w` zero the unit direction towards one. None from behind,
/// and from exactly edge on, where a portal has no area.
pub(super) fn facing(face: &Face<'_>, apex: DVec4) -> Option<f64> {
    let distance = if apex.w == 0.0 { face.normal.dot(apex.truncate()) } else { face.distance(apex.truncate()) };
    (distance > 1e-12).then_some(distance)
}

/// The part of a convex `piece` of a face's outline that is in front of all the world `planes`.
pub(super) fn narrow(face: &Face<'_>, piece: &[DVec2], planes: impl IntoIterator<Item = DVec4>) -> Vec<DVec2> {
    clip(piece, &planes.into_iter().map(|plane| face.line_of(plane)).collect::<Vec<_>>())
}

/// The portals that a walk has reached and not yet passed, each with what the walker needs to go on.
pub(super) struct Walk<'a, T> {
    world: &'a World,
    waiting: Vec<Option<(Face<'a>, Passage<'a>, T)>>,
    /// By weight, whose bits sort as it does, then by age.
    greatest: BinaryHeap<(u64, Reverse<usize>)>,
}

impl<'a, T> Walk<'a, T> {
    pub fn new(world: &'a World) -> Self {
        Self { world, waiting: Vec::new(), greatest: BinaryHeap::new() }
    }

    /// Offers a face, which is ignored if it is closed. `scale` is how much things have grown on the way to it.
    pub fn reach(&mut self, face: Face<'a>, weight: f64, scale: f64, step: T) {
        if let Some(passage) =
            self.world.passage(&face).filter(|passage| SCALE_RANGE.contains(&(scale * passage.scale())))
        {
            self.greatest.push((weight.to_bits(), Reverse(self.waiting.len())));
            self.waiting.push(Some((face, passage, step)));
        }
    }

    /// The face of the greatest weight, and where it leads.
    pub fn pass(&mut self) -> Option<(Face<'a>, Passage<'a>, T)> {
        self.waiting[self.greatest.pop()?.1.0].take()
    }
}
