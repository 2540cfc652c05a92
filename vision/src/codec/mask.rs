//! A set of cells in the shortest of three forms. The empty set is no bytes; any other starts with its form.

use super::quadtree;
use crate::bits::BitGrid;
use crate::error::{Error, Result};
use crate::grid::Grid;

/// A bit a cell, row by row, with no padding between rows.
const RAW: u8 = 0;
/// A quadtree of the cells, which suits scattered changes.
const CELLS: u8 = 1;
/// A quadtree of the corners of the cells' outline, which suits solid areas.
const CORNERS: u8 = 2;

/// The most bytes that `encode` returns.
pub(crate) fn longest(cells: &BitGrid) -> usize {
    1 + (cells.width() as usize * cells.height() as usize).div_ceil(8)
}

pub(crate) fn encode(cells: &BitGrid) -> Vec<u8> {
    let count = cells.count();
    if count == 0 {
        return Vec::new();
    }
    let corners = to_corners(cells);
    // A lone bit costs a quadtree about three times what one among neighbours does.
    let (form, tree) = if 3 * corners.count() < count { (CORNERS, &corners) } else { (CELLS, cells) };
    let mut bytes = vec![form];
    quadtree::encode(tree, &mut bytes);
    if bytes.len() < longest(cells) { bytes } else { encode_raw(cells) }
}

pub(crate) fn decode(bytes: &[u8], grid: &Grid) -> Result<BitGrid> {
    let mut cells = BitGrid::over(grid);
    match bytes.split_first() {
        None => {}
        Some((&RAW, bits)) if bytes.len() == longest(&cells) => {
            for (_, cell) in grid.cells().enumerate().filter(|(index, _)| bits[index / 8] >> (index % 8) & 1 == 1) {
                cells.set(cell, true);
            }
        }
        Some((&CELLS, tree)) => quadtree::decode(tree, &mut cells)?,
        Some((&CORNERS, tree)) => {
            quadtree::decode(tree, &mut cells)?;
            fill_corners(&mut cells);
        }
        Some(_) => return Err(Error::Damaged("a mask has an unknown form or the wrong length")),
    }
    Ok(cells)
}

fn encode_raw(cells: &BitGrid) -> Vec<u8> {
    let mut bytes = vec![RAW];
    let (mut pending, mut pending_bits) = (0u128, 0);
    for row in 0..cells.height() as usize {
        for strip in 0..cells.tiling().across {
            pending |= u128::from(cells.strip(strip)[row]) << pending_bits;
            pending_bits += cells.columns_of_strip(strip).count_ones() as usize;
            bytes.extend(&pending.to_le_bytes()[..pending_bits / 8]);
            pending >>= pending_bits / 8 * 8;
            pending_bits %= 8;
        }
    }
    bytes.extend((pending_bits > 0).then_some(pending as u8));
    bytes
}

/// Each cell XOR its neighbours to the left, above, and above left.
fn to_corners(cells: &BitGrid) -> BitGrid {
    let mut corners = BitGrid::new(cells.width(), cells.height());
    for strip in 0..cells.tiling().across {
        let (words, left) = (cells.strip(strip), strip.checked_sub(1).map(|left| cells.strip(left)));
        let mut above = 0;
        for (row, corner) in corners.strip_mut(strip).iter_mut().enumerate() {
            let edges = words[row] ^ (words[row] << 1 | left.map_or(0, |left| left[row] >> 63));
            *corner = (edges ^ above) & cells.columns_of_strip(strip);
            above = edges;
        }
    }
    corners
}

/// Undoes `to_corners` with a running XOR down the columns and along the rows.
fn fill_corners(cells: &mut BitGrid) {
    let mut inside = vec![0u64; cells.height() as usize];
    for strip in 0..cells.tiling().across {
        let (columns, mut edges) = (cells.columns_of_strip(strip), 0);
        for (word, inside) in cells.strip_mut(strip).iter_mut().zip(&mut inside) {
            edges ^= *word;
            let filled = [1, 2, 4, 8, 16, 32].iter().fold(edges, |bits, shift| bits ^ bits << shift) ^ *inside;
            *inside = (filled >> 63).wrapping_neg();
            *word = filled & columns;
        }
    }
}
