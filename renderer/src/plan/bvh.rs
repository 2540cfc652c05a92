//! A bounding-volume tree, so that nothing looks at the boxes far from what it seeks.

use std::ops::Range;

use glam::Vec3A;

use super::frustum::{Frustum, Side};
use crate::bounds::Bounds;

const LEAF_SIZE: usize = 8;

pub(crate) struct BvhNode {
    pub center: Vec3A,
    pub half_size: Vec3A,
    /// All that is under it.
    members: Range<u32>,
    /// Its second child; the first follows it. Zero in a leaf.
    second: u32,
}

/// Its members lie in the order of its leaves, so that neighbours in space are neighbours in memory.
pub(crate) struct Bvh<T> {
    nodes: Vec<BvhNode>,
    pub members: Vec<T>,
}

impl<T> Default for Bvh<T> {
    fn default() -> Self {
        Self { nodes: Vec::new(), members: Vec::new() }
    }
}

impl<T> Bvh<T> {
    /// `member` gives what to keep for each number.
    pub fn new(mut boxes: Vec<(u32, Bounds)>, member: impl FnMut(u32) -> T) -> Self {
        let mut tree = Self::default();
        if !boxes.is_empty() {
            tree.grow(&mut boxes, 0);
        }
        tree.members = boxes.into_iter().map(|(number, _)| number).map(member).collect();
        tree
    }

    fn grow(&mut self, boxes: &mut [(u32, Bounds)], first: u32) {
        let bounds = boxes.iter().fold(Bounds::EMPTY, |all, (_, one)| all.union(*one));
        let node = self.nodes.len();
        // The slack covers the rounding of centre and size.
        let half_size = bounds.size() / 2.0 + bounds.min.abs().max(bounds.max.abs()) * 2.0 * f32::EPSILON;
        self.nodes.push(BvhNode {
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

    pub fn root(&self) -> Option<u32> {
        (!self.nodes.is_empty()).then_some(0)
    }

    pub fn node(&self, node: u32) -> &BvhNode {
        &self.nodes[node as usize]
    }

    /// None for a leaf.
    pub fn children(&self, node: u32) -> Option<[u32; 2]> {
        Some([node + 1, self.node(node).second]).filter(|&[_, second]| second != 0)
    }

    pub fn under(&self, node: u32) -> &[T] {
        let members = &self.node(node).members;
        &self.members[members.start as usize..members.end as usize]
    }

    /// The members of every leaf whose box, and each one around it, is `wanted`, found lazily.
    pub fn search(&self, mut wanted: impl FnMut(&BvhNode) -> bool) -> impl Iterator<Item = &T> {
        // Halves are equal, so no tree is deeper than a number has bits.
        let (mut waiting, mut count) = ([0; u32::BITS as usize], usize::from(self.root().is_some()));
        let next_leaf = move || loop {
            count = count.checked_sub(1)?;
            let node = waiting[count];
            match wanted(self.node(node)).then(|| self.children(node)) {
                None => {}
                Some(None) => return Some(self.under(node)),
                Some(Some([first, second])) => (waiting[count], waiting[count + 1], count) = (second, first, count + 2),
            }
        };
        std::iter::from_fn(next_leaf).flatten()
    }

    /// The members that may touch `bounds`.
    pub fn near(&self, bounds: Bounds) -> impl Iterator<Item = &T> {
        let (center, half_size) = (Vec3A::from(bounds.center()), Vec3A::from(bounds.size() / 2.0));
        self.search(move |node| !(node.center - center).abs().cmpgt(node.half_size + half_size).any())
    }

    /// The members that may touch `frustum`.
    pub fn within<'a>(&'a self, frustum: &Frustum) -> impl Iterator<Item = &'a T> {
        self.search(|node| frustum.side_of_box(node.center, node.half_size) != Side::Outside)
    }
}
