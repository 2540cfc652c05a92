//! A bounding-volume tree, so that a view never looks at the objects far outside it.

use glam::Vec3A;

use crate::bounds::Bounds;
use crate::plan::frustum::{Frustum, Side};

const LEAF_SIZE: usize = 8;

struct Node {
    center: Vec3A,
    half_size: Vec3A,
    /// All that is under it, among the tree's members.
    members: std::ops::Range<u32>,
    /// Its second child; the first follows it. Zero in a leaf.
    second: u32,
}

#[derive(Default)]
pub(crate) struct Bvh {
    nodes: Vec<Node>,
    members: Vec<u32>,
}

impl Bvh {
    pub fn new(mut boxes: Vec<(u32, Bounds)>) -> Self {
        let mut tree = Self::default();
        if !boxes.is_empty() {
            tree.grow(&mut boxes, 0);
        }
        tree.members = boxes.into_iter().map(|(member, _)| member).collect();
        tree
    }

    fn grow(&mut self, boxes: &mut [(u32, Bounds)], first: u32) {
        let bounds = boxes.iter().fold(Bounds::EMPTY, |all, (_, one)| all.union(*one));
        let node = self.nodes.len();
        // The slack covers the rounding of centre and size.
        let half_size = bounds.size() / 2.0 + bounds.min.abs().max(bounds.max.abs()) * 2.0 * f32::EPSILON;
        self.nodes.push(Node {
            center: bounds.center().into(),
            half_size: half_size.into(),
            members: first..first + boxes.len() as u32,
            second: 0,
        });
        if boxes.len() > LEAF_SIZE {
            let (axis, half) =
                (Bounds::around(boxes.iter().map(|(_, one)| one.center())).size().max_position(), boxes.len() / 2);
            boxes.select_nth_unstable_by(half, |a, b| a.1.center()[axis].total_cmp(&b.1.center()[axis]));
            let (low, high) = boxes.split_at_mut(half);
            self.grow(low, first);
            self.nodes[node].second = self.nodes.len() as u32;
            self.grow(high, first + half as u32);
        }
    }

    /// Calls `found` with each member that may be in `frustum`, and whether it is sure to be.
    pub fn visit(&self, frustum: &Frustum, found: &mut impl FnMut(u32, bool)) {
        if !self.nodes.is_empty() {
            self.descend(0, frustum, found);
        }
    }

    /// The members of every leaf that touches `bounds`, found lazily.
    pub fn near(&self, bounds: Bounds) -> impl Iterator<Item = u32> {
        let (center, half_size) = (Vec3A::from(bounds.center()), Vec3A::from(bounds.size() / 2.0));
        let mut waiting = Vec::from_iter((!self.nodes.is_empty()).then_some(0));
        let next_leaf = move || loop {
            let index = waiting.pop()?;
            let node = &self.nodes[index];
            match ((node.center - center).abs().cmple(node.half_size + half_size).all(), node.second) {
                (false, _) => {}
                (true, 0) => return Some(self.members_of(node)),
                (true, second) => waiting.extend([second as usize, index + 1]),
            }
        };
        std::iter::from_fn(next_leaf).flatten().copied()
    }

    fn descend(&self, index: usize, frustum: &Frustum, found: &mut impl FnMut(u32, bool)) {
        let node = &self.nodes[index];
        match frustum.side_of_box(node.center, node.half_size) {
            Side::Outside => {}
            Side::Across if node.second != 0 => {
                self.descend(index + 1, frustum, found);
                self.descend(node.second as usize, frustum, found);
            }
            side => self.members_of(node).iter().for_each(|&member| found(member, side == Side::Inside)),
        }
    }

    fn members_of(&self, node: &Node) -> &[u32] {
        &self.members[node.members.start as usize..node.members.end as usize]
    }
}
