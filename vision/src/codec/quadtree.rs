//! A set of cells as a quadtree, depth first. Each square that is not empty is four bits, which say which of its
//! quarters are not: top left, top right, bottom left, bottom right. The root is a power of two, at least a tile.

use crate::bits::{BitGrid, TILE};
use crate::error::{Error, Result};
use crate::grid::Cell;

#[derive(Clone, Copy)]
struct Square {
    corner: Cell,
    side: u32,
}

impl Square {
    fn root(cells: &BitGrid) -> Self {
        Self { corner: Cell::default(), side: cells.width().max(cells.height()).max(TILE as u32).next_power_of_two() }
    }

    fn quarter(self, index: u32) -> Self {
        let side = self.side / 2;
        Self { corner: Cell::new(self.corner.column + (index & 1) * side, self.corner.row + (index >> 1) * side), side }
    }

    fn starts_in(self, cells: &BitGrid) -> bool {
        self.corner.column < cells.width() && self.corner.row < cells.height()
    }
}

pub(super) fn encode(cells: &BitGrid, bytes: &mut Vec<u8>) {
    let mut nodes = Vec::new();
    encode_tiles(cells, Square::root(cells), &mut nodes);
    bytes.extend(nodes.chunks(2).map(|pair| pair[0] | pair.get(1).unwrap_or(&0) << 4));
}

/// Returns whether the square, of a tile or more, has any cell; if not, it adds no node.
fn encode_tiles(cells: &BitGrid, square: Square, nodes: &mut Vec<u8>) -> bool {
    if !square.starts_in(cells) {
        return false;
    }
    let own = nodes.len();
    if square.side as usize == TILE {
        encode_rows(&cells.tiles()[cells.tiling().index_of(square.corner)], 0, nodes);
    } else {
        nodes.push(0);
        for index in 0..4 {
            nodes[own] |= u8::from(encode_tiles(cells, square.quarter(index), nodes)) << index;
        }
    }
    let occupied = nodes[own] != 0;
    if !occupied {
        nodes.pop();
    }
    occupied
}

/// The square of `rows` that starts at `column`.
fn encode_rows(rows: &[u64], column: usize, nodes: &mut Vec<u8>) {
    let half = rows.len() / 2;
    let halves = [&rows[..half], &rows[half..]];
    let any = halves.map(|rows| rows.iter().fold(0, |any, row| any | row) >> column);
    let occupied = |index: usize| any[index >> 1] >> ((index & 1) * half) & ((1 << half) - 1) != 0;
    nodes.push((0..4).map(|index| u8::from(occupied(index)) << index).sum());
    for index in (0..4).filter(|&index| half > 1 && occupied(index)) {
        encode_rows(halves[index >> 1], column + (index & 1) * half, nodes);
    }
}

/// Sets the tree's cells in `cells`.
pub(super) fn decode(bytes: &[u8], cells: &mut BitGrid) -> Result<()> {
    let mut read = 0;
    decode_square(bytes, &mut read, Square::root(cells), cells)?;
    if read.div_ceil(2) == bytes.len() { Ok(()) } else { Err(Error::Damaged("a mask has bytes after its end")) }
}

fn decode_square(bytes: &[u8], read: &mut usize, square: Square, cells: &mut BitGrid) -> Result<()> {
    if !square.starts_in(cells) {
        return Err(Error::Damaged("a mask has cells outside the map"));
    }
    if square.side == 1 {
        cells.set(square.corner, true);
        return Ok(());
    }
    let node = bytes.get(*read / 2).ok_or(Error::Damaged("a mask is cut short"))? >> (*read % 2 * 4);
    *read += 1;
    (0..4).filter(|index| node >> index & 1 == 1).try_for_each(|i| decode_square(bytes, read, square.quarter(i), cells))
}
