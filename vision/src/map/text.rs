//! Maps drawn in characters: bare rows, and MovingAI's `.map` files.

use super::Map;
use crate::error::{Error, Result};
use crate::grid::{Cell, Grid};

const HEADER: &str = "a MovingAI map starts with the lines \"type octile\", \"height N\", \"width N\" and \"map\"";

impl Map {
    /// A map from rows of equal length, in which `@`, `O` and `T` are walls and any other character is open.
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Self> {
        let width = rows.first().map_or(0, |row| row.as_ref().chars().count());
        let side = |cells: usize| u32::try_from(cells).unwrap_or(u32::MAX);
        let mut map = Self::new(Grid::new(side(width), side(rows.len()))?);
        for (row, text) in rows.iter().enumerate() {
            map.read_row(row as u32, text.as_ref()).map_err(|reason| Error::MapRow { row, reason })?;
        }
        Ok(map)
    }

    /// Reads a map in the `octile` format of the MovingAI benchmarks. `@`, `O` and `T` are walls.
    pub fn from_movingai(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let line_end = if text.contains('\n') { '\n' } else { '\r' };
        let mut lines = (1..).zip(text.split(line_end).map(str::trim)).filter(|(_, line)| !line.is_empty());
        let (grid, mut last_line) = read_header(&mut lines)?;
        let mut map = Self::new(grid);
        for row in 0..grid.height() {
            let cut_short = || format!("the file ends after {row} of its {} rows", grid.height());
            let (line, text) = lines.next().ok_or_else(|| fault(last_line, cut_short()))?;
            if let Some(other) = text.chars().find(|cell| !".G@OTSW".contains(*cell)) {
                return Err(fault(line, format!("row {row} has {other:?}, which is none of . G S W @ O T")));
            }
            map.read_row(row, text).map_err(|reason| fault(line, format!("row {row} {reason}")))?;
            last_line = line;
        }
        match lines.next() {
            Some((line, _)) => Err(fault(line, format!("there are more rows than the height of {}", grid.height()))),
            None => Ok(map),
        }
    }

    fn read_row(&mut self, row: u32, text: &str) -> Result<(), String> {
        let (length, width) = (text.chars().count(), self.grid.width());
        if length != width as usize {
            return Err(format!("has {length} cells, but the map is {width} wide"));
        }
        for (column, _) in (0..).zip(text.chars()).filter(|(_, cell)| matches!(cell, '@' | 'O' | 'T')) {
            self.walls.set(Cell::new(column, row), true);
        }
        Ok(())
    }
}

/// Returns the grid and the header's last line.
fn read_header<'a>(lines: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<(Grid, usize)> {
    let (mut width, mut height, mut last_line) = (None, None, 1);
    for (line, text) in lines {
        last_line = line;
        let (key, value) = text.split_once(char::is_whitespace).map_or((text, ""), |(key, rest)| (key, rest.trim()));
        let side = || match value.parse() {
            Ok(side @ 1..=Grid::MAX_SIDE) => Ok(Some(side)),
            _ => Err(fault(line, format!("the {key} is \"{value:.20}\", but must be 1 to {}", Grid::MAX_SIDE))),
        };
        match (key.to_ascii_lowercase().as_str(), width, height) {
            ("type", ..) if value.eq_ignore_ascii_case("octile") => {}
            ("type", ..) => return Err(fault(line, format!("the type is \"{value:.40}\"; only \"octile\" is read"))),
            ("width", None, _) => width = side()?,
            ("height", _, None) => height = side()?,
            ("map", Some(width), Some(height)) if value.is_empty() => return Ok((Grid::new(width, height)?, line)),
            _ => return Err(fault(line, HEADER.into())),
        }
    }
    Err(fault(last_line, format!("the file is empty or ends in its header; {HEADER}")))
}

fn fault(line: usize, reason: String) -> Error {
    Error::MapFile { line, reason }
}
