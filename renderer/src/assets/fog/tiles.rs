//! Which parts of a fog's grid need work.

use std::ops::Range;

use glam::UVec2;

use crate::extent::Extent;

/// The side of a tile, in cells. The blur's shaders assume it too.
pub(crate) const TILE: u32 = 32;

#[derive(Clone, Debug)]
pub(crate) struct TileSet {
    count: UVec2,
    members: Vec<bool>,
}

impl TileSet {
    /// None of the tiles over `cells`.
    pub fn new(cells: Extent) -> Self {
        let count = UVec2::new(cells.width.div_ceil(TILE), cells.height.div_ceil(TILE));
        Self { count, members: vec![false; count.element_product() as usize] }
    }

    pub fn set(&mut self, tile: UVec2, member: bool) {
        self.members[(tile.y * self.count.x + tile.x) as usize] = member;
    }

    pub fn set_all(&mut self, member: bool) {
        self.members.fill(member);
    }

    pub fn is_empty(&self) -> bool {
        !self.members.contains(&true)
    }

    pub fn iter(&self) -> impl Iterator<Item = UVec2> + '_ {
        let members = (0..).zip(&self.members).filter(|(_, member)| **member);
        members.map(|(index, _)| UVec2::new(index % self.count.x, index / self.count.x))
    }

    /// Each row of tiles with each unbroken run of columns in it.
    pub fn runs(&self) -> Vec<(u32, Range<u32>)> {
        let mut runs: Vec<(u32, Range<u32>)> = Vec::new();
        for tile in self.iter() {
            match runs.last_mut() {
                Some((row, columns)) if (*row, columns.end) == (tile.y, tile.x) => columns.end += 1,
                _ => runs.push((tile.y, tile.x..tile.x + 1)),
            }
        }
        runs
    }

    /// With every tile that lies within `cells` of a member.
    pub fn grown(&self, cells: UVec2) -> Self {
        let (reach, mut grown) = (cells.map(|cells| cells.div_ceil(TILE)), self.clone());
        for tile in self.iter() {
            let (first, end) = (tile.saturating_sub(reach), (tile + reach + 1).min(self.count));
            (first.y..end.y).for_each(|y| (first.x..end.x).for_each(|x| grown.set(UVec2::new(x, y), true)));
        }
        grown
    }
}
