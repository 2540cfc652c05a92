//! A viewer in the grid's integers.

use super::cone::Wedge;
use super::ellipse::Ellipse;
use super::terrain::Terrain;
use crate::grid::{Area, Cell, Grid, LayerId};
use crate::link::{Face, FaceIndex};
use crate::plane::Vector;
use crate::viewer::Viewer;

/// Equal eyes see the same cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Eye {
    pub layer: LayerId,
    /// The cell that the viewer is in.
    pub stands_in: Cell,
    /// The cell from whose centre it looks: the same, unless a link runs between the viewer and that centre.
    pub cell: Cell,
    pub(super) ellipse: Ellipse,
    pub(super) wedge: Option<Wedge>,
    pub(super) sees_over_walls: bool,
    elevation: u8,
    /// Holds every cell that it could see without a link, and every cell that could affect that.
    pub area: Area,
}

impl Eye {
    /// `None` off the map.
    pub fn new(viewer: &Viewer, grid: &Grid) -> Option<Self> {
        let &Viewer { layer, sees_over_walls, elevation, .. } = viewer;
        let cell = grid.cell_at(viewer.position)?;
        let ellipse = Ellipse::new(viewer.radius, viewer.cell_size(grid));
        let area = ellipse.area_about(cell, grid);
        let wedge = viewer.cone.and_then(|cone| Wedge::new(cone, viewer.cell_size(grid)));
        Some(Self { layer, stands_in: cell, cell, ellipse, wedge, sees_over_walls, elevation, area })
    }

    pub fn move_to(&mut self, cell: Cell, grid: &Grid) {
        self.stands_in = cell;
        self.look_from(cell, grid);
    }

    pub fn look_from(&mut self, cell: Cell, grid: &Grid) {
        (self.cell, self.area) = (cell, self.ellipse.area_about(cell, grid));
    }

    /// The cell to look from, so that a viewer about to step through a link is not taken to be past it.
    pub fn vantage(&self, position: [f32; 2], grid: &Grid, faces: &FaceIndex) -> Cell {
        let (position, center) = (Vector::on(grid, position), Vector::of(self.stands_in));
        let is_between = |face: &Face| !face.on_edges && face.crossing(position, center).is_some();
        let face = faces.first_in(self.layer, Area::of(self.stands_in), is_between);
        let aside = face.filter(|_| !self.ellipse.reach().contains(&0)).and_then(|face| {
            let side = if face.border.distance(position) > 0.0 { 1.0 } else { -1.0 };
            (center + face.border.normal.nearest_step() * side).cell(grid)
        });
        aside.unwrap_or(self.stands_in)
    }

    /// The highest ground that it sees.
    pub(super) fn level(&self, terrain: &Terrain) -> i32 {
        i32::from(terrain.map(self.layer).level(self.stands_in)) + i32::from(self.elevation)
    }

    /// The cells in the rectangle about a viewer's range, wherever it stands. Its memory is in proportion.
    pub fn cells_in_range(viewer: &Viewer, grid: &Grid) -> u64 {
        let [across, down] = Ellipse::new(viewer.radius, viewer.cell_size(grid)).reach();
        u64::from((2 * across + 1).min(grid.width())) * u64::from((2 * down + 1).min(grid.height()))
    }
}
