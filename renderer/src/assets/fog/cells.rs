//! A fog's cells on the CPU, and their fade.
//!
//! Each cell moves towards its state at a constant rate from wherever it is. So an update in the middle of a fade
//! neither jumps nor starts again, and the result does not depend on how time is cut into frames.

use std::ops::Range;

use glam::UVec2;

use super::tiles::{TILE, TileSet};
use crate::error::{Error, Result};
use crate::extent::Extent;

/// A cell that was never seen.
pub const UNEXPLORED: u8 = 0;
/// A cell that was seen before, but is not now.
pub const EXPLORED: u8 = 1;
/// A cell that is seen now.
pub const VISIBLE: u8 = 2;

/// How visible and how explored a cell shows, from 0 to 255.
type Shade = [u8; 2];

pub(crate) struct FogCells {
    extent: Extent,
    states: Vec<u8>,
    shades: Vec<Shade>,
    /// The tiles whose shades have yet to reach their states.
    fading: TileSet,
    /// The part of a step that the last advance left over.
    spare_steps: f32,
    /// The tiles whose shades the device has not seen.
    pub changed: TileSet,
}

impl FogCells {
    pub fn unexplored(extent: Extent) -> Self {
        let (states, shades) = (vec![0; extent.area()], vec![[0; 2]; extent.area()]);
        Self { extent, states, shades, fading: TileSet::new(extent), spare_steps: 0.0, changed: TileSet::new(extent) }
    }

    pub fn state(&self, cell: UVec2) -> u8 {
        self.states[self.row(cell.y, cell.x..cell.x).start]
    }

    pub fn is_fading(&self) -> bool {
        !self.fading.is_empty()
    }

    /// Sets the states of the `extent` cells from `first`.
    pub fn write(&mut self, first: UVec2, extent: Extent, states: &[u8]) -> Result<()> {
        extent.check_inside(["a fog update", "the grid"], first.into(), self.extent)?;
        let end = first + UVec2::new(extent.width, extent.height);
        if states.len() != extent.area() {
            let why = format!("need {} bytes, not {}", extent.area(), states.len());
            return Err(Error::invalid(format_args!("a fog's {}x{} cells", extent.width, extent.height), why));
        }
        let highest = states.iter().fold(0, |highest, state| highest.max(*state));
        if highest > VISIBLE {
            let why = format!("is {highest}, but must be 0 (unexplored), 1 (explored) or 2 (visible)");
            return Err(Error::invalid("a fog cell's state", why));
        }
        for (y, new) in (first.y..).zip(states.chunks(extent.width.max(1) as usize)) {
            let row = self.row(y, first.x..end.x);
            let old = &mut self.states[row];
            if old == new {
                continue;
            }
            for column in first.x / TILE..end.x.div_ceil(TILE) {
                let [from, to] =
                    [column, column + 1].map(|tile| ((tile * TILE).clamp(first.x, end.x) - first.x) as usize);
                if old[from..to] != new[from..to] {
                    self.fading.set(UVec2::new(column, y / TILE), true);
                }
            }
            old.copy_from_slice(new);
        }
        Ok(())
    }

    /// Lets `share` of a whole fade pass.
    pub fn advance(&mut self, share: f32) {
        let steps = (self.spare_steps + share * 255.0).min(255.0);
        self.spare_steps = steps.fract();
        let steps = steps as u8;
        if steps == 0 {
            return;
        }
        for tile in self.fading.iter().collect::<Vec<_>>() {
            let (mut moved, mut short) = (0, 0);
            for y in self.rows_of(tile.y) {
                let row = self.row(y, self.columns_of(tile.x..tile.x + 1));
                for (shade, &state) in self.shades[row.clone()].iter_mut().zip(&self.states[row]) {
                    for (shade, reached) in shade.iter_mut().zip([state >= VISIBLE, state >= EXPLORED]) {
                        let (before, goal) = (*shade, u8::from(reached) * 255);
                        *shade = if reached { before.saturating_add(steps) } else { before.saturating_sub(steps) };
                        (moved, short) = (moved | (*shade ^ before), short | (*shade ^ goal));
                    }
                }
            }
            self.fading.set(tile, short != 0);
            if moved != 0 {
                self.changed.set(tile, true);
            }
        }
    }

    /// Appends the shades of a run of tiles as texels of two cells each, and returns the texels' place and size.
    pub fn pack(&self, tile_row: u32, tile_columns: Range<u32>, bytes: &mut Vec<u8>) -> (UVec2, Extent) {
        let (rows, columns) = (self.rows_of(tile_row), self.columns_of(tile_columns));
        for y in rows.clone() {
            let shades = &self.shades[self.row(y, columns.clone())];
            bytes.extend(shades.as_flattened());
            if shades.len() % 2 == 1 {
                bytes.extend(shades[shades.len() - 1]);
            }
        }
        (UVec2::new(columns.start / 2, rows.start), Extent::new(columns.len().div_ceil(2) as u32, rows.len() as u32))
    }

    fn rows_of(&self, tile_row: u32) -> Range<u32> {
        tile_row * TILE..((tile_row + 1) * TILE).min(self.extent.height)
    }

    fn columns_of(&self, tile_columns: Range<u32>) -> Range<u32> {
        tile_columns.start * TILE..(tile_columns.end * TILE).min(self.extent.width)
    }

    fn row(&self, y: u32, columns: Range<u32>) -> Range<usize> {
        let start = y as usize * self.extent.width as usize;
        start + columns.start as usize..start + columns.end as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONE: Extent = Extent::new(1, 1);

    fn set(cells: &mut FogCells, x: u32, y: u32, state: u8) {
        cells.write(UVec2::new(x, y), ONE, &[state]).unwrap();
    }

    #[test]
    fn only_the_tiles_that_differ_are_uploaded() {
        let extent = Extent::new(100, 70);
        let (mut cells, mut states) = (FogCells::unexplored(extent), vec![0; extent.area()]);
        states[40 * 100 + 99] = VISIBLE;
        states[31] = EXPLORED;
        cells.write(UVec2::ZERO, extent, &states).unwrap();
        cells.advance(1.0);
        assert_eq!(cells.changed.iter().collect::<Vec<_>>(), [UVec2::new(0, 0), UVec2::new(3, 1)]);

        cells.changed.set_all(false);
        cells.write(UVec2::ZERO, extent, &states).unwrap();
        cells.advance(1.0);
        assert!(cells.changed.is_empty() && !cells.is_fading());
    }

    #[test]
    fn a_fade_takes_its_time_however_short_the_frames_are() {
        for frames in [2, 30, 2000] {
            let mut cells = FogCells::unexplored(ONE);
            set(&mut cells, 0, 0, VISIBLE);
            (0..frames / 2).for_each(|_| cells.advance(1.0 / frames as f32));
            assert_eq!(cells.shades[0], [127, 127], "{frames} frames");
        }
    }

    #[test]
    fn an_update_during_a_fade_neither_jumps_nor_replays() {
        let mut cells = FogCells::unexplored(Extent::new(2, 1));
        set(&mut cells, 0, 0, VISIBLE);
        cells.advance(0.4);
        set(&mut cells, 0, 0, VISIBLE);
        set(&mut cells, 1, 0, VISIBLE);
        assert_eq!(cells.shades, [[102, 102], [0, 0]]);
        cells.advance(0.2);
        set(&mut cells, 0, 0, EXPLORED);
        cells.advance(0.2);
        assert_eq!(cells.shades, [[102, 204], [102, 102]]);
        cells.advance(5.0);
        assert_eq!(cells.shades, [[0, 255], [255, 255]]);
        assert!(!cells.is_fading());
    }
}
