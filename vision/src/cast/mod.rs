//! What one viewer sees.
//!
//! The quarters north and south of a viewer are swept by rows. Those east and west are swept the same way in the
//! transposed map, and stay transposed until a whole team's sight is merged. Each of the two is a *plane*, made of
//! *lines*.

mod brush;
mod cone;
mod ellipse;
mod patch;
mod sweep;

use self::cone::Wedge;
use self::ellipse::{Ellipse, Outline};
pub(crate) use self::patch::Patch;
use self::sweep::Sweep;
use crate::bits::mirrored;
use crate::grid::{Area, Cell, Grid};
use crate::map::Map;
use crate::viewer::Viewer;

/// A viewer in the grid's integers. Equal eyes see the same cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Eye {
    cell: Cell,
    ellipse: Ellipse,
    wedge: Option<Wedge>,
    sees_over_walls: bool,
    elevation: u8,
    /// Holds every cell that it could see, and every cell that could affect that.
    pub area: Area,
}

impl Eye {
    /// `None` off the map.
    pub fn new(viewer: &Viewer, grid: &Grid) -> Option<Self> {
        let cell = grid.cell_at(viewer.position)?;
        let ellipse = Ellipse::new(viewer.radius, grid);
        let area = ellipse.area_about(cell, grid);
        let wedge = viewer.cone.and_then(|cone| Wedge::new(cone, grid));
        Some(Self { cell, ellipse, wedge, sees_over_walls: viewer.sees_over_walls, elevation: viewer.elevation, area })
    }

    pub fn cell(&self) -> Cell {
        self.cell
    }

    pub fn move_to(&mut self, cell: Cell, grid: &Grid) {
        (self.cell, self.area) = (cell, self.ellipse.area_about(cell, grid));
    }

    /// The cells in the rectangle about a viewer's range, wherever it stands. Its memory is in proportion.
    pub fn cells_in_range(viewer: &Viewer, grid: &Grid) -> u64 {
        let [across, down] = Ellipse::new(viewer.radius, grid).reach();
        u64::from((2 * across + 1).min(grid.width())) * u64::from((2 * down + 1).min(grid.height()))
    }
}

/// The cells that one viewer sees: in the grid's own plane, and in the transposed one.
pub(crate) type Footprint = [Patch; 2];

/// Working memory, reused from one viewer to the next.
#[derive(Default)]
pub(crate) struct Caster {
    outline: Outline,
    terrain: Patch,
    sweep: sweep::Scratch,
    own_brush: brush::Flood,
}

impl Caster {
    pub fn cast(&mut self, map: &Map, eye: &Eye, plane: usize, seen: &mut Patch) {
        self.outline.trace(eye.ellipse, &map.grid);
        let in_plane = |cell| if plane == 0 { cell } else { mirrored(cell) };
        let (center, min, max) = (in_plane(eye.cell), in_plane(eye.area.min), in_plane(eye.area.max));
        let widest = self.outline.widest[plane];
        let area = Area {
            min: Cell::new(min.column.max(center.column.saturating_sub(widest)), min.row),
            max: Cell::new(max.column.min(center.column + widest), max.row),
        };
        let higher = map.above.get(usize::from(map.level(eye.cell).saturating_add(eye.elevation)));

        self.terrain.reset(area);
        if !eye.sees_over_walls {
            self.terrain.add(&map.walls.planes[plane]);
        }
        if let Some(higher) = higher {
            self.terrain.add(&higher.planes[plane]);
        }
        seen.reset(area);
        let half_widths = &self.outline.half_widths[plane];
        Sweep { blocked: &self.terrain, center, half_widths, seals_diagonals: map.seals_diagonals }
            .run(seen, &mut self.sweep);

        if higher.is_some() || !map.brush.is_empty() {
            let hidden = &mut self.terrain;
            self.own_brush.fill(&map.brush, eye.cell, eye.area);
            hidden.reset(area);
            hidden.add(&map.brush.planes[plane]);
            for &cell in self.own_brush.cells() {
                hidden.set(in_plane(cell), false);
            }
            if let Some(higher) = higher {
                hidden.add(&higher.planes[plane]);
            }
            seen.remove(hidden);
        }
        if let Some(wedge) = eye.wedge {
            wedge.trim(seen, center, plane);
        }
        seen.set(center, true);
    }
}
