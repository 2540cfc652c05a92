//! One map of a scene's fog, and the viewers on it.

use std::path::PathBuf;

use anyhow::Result;
use embrasure::Extent;
use embrasure::glam::{IVec2, Vec2};
use embrasure_vision::{Error as SightError, Grid, LayerId, Map, Team, Viewer, ViewerId, Vision};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::maps::read_map;
use crate::scene::check::{Verdict, between, each, fault, not_negative, positive, require};
use crate::scene::source::Source;
use crate::scene::values::whole_pair;

/// A further map, for another floor or space. Its keys are as the fog's own.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FogLayerEntry {
    /// The map, a string for each row.
    pub rows: Option<Vec<String>>,
    /// Instead of `rows`: a map file.
    pub map: Option<PathBuf>,
    /// The X and Z of the map's middle.
    #[serde(default)]
    pub center: [f32; 2],
    /// The map's size along X and Z; a unit a cell by default.
    pub size: Option<[f32; 2]>,
    /// The name of the only space that it lies in; by default it lies in all.
    pub space: Option<String>,
    /// The least and the greatest Y that it covers; by default it covers all.
    pub heights: Option<[f32; 2]>,
    /// Who stands on it and sees.
    #[serde(default)]
    pub viewers: Vec<ViewerEntry>,
}

/// Something that sees.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ViewerEntry {
    /// Its column and row. Off the map it sees nothing.
    #[serde(deserialize_with = "whole_pair")]
    pub cell: [i32; 2],
    /// How far it sees, in cells.
    pub radius: f32,
    /// The directions in which it looks; all round by default.
    pub cone: Option<ConeEntry>,
    /// Whether walls cast no shadow for it.
    #[serde(default)]
    pub over_walls: bool,
}

/// The directions in which a viewer looks.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConeEntry {
    /// The middle of the cone, in columns and rows.
    pub facing: [f32; 2],
    /// From edge to edge, in degrees.
    pub angle: f32,
}

/// The keys that the fog itself and each of its layers have alike.
pub(super) struct Layer<'a> {
    pub rows: &'a Option<Vec<String>>,
    pub map: &'a Option<PathBuf>,
    pub center: [f32; 2],
    pub size: Option<[f32; 2]>,
    pub space: Option<&'a str>,
    pub heights: Option<[f32; 2]>,
    pub viewers: &'a [ViewerEntry],
}

impl FogLayerEntry {
    pub(super) fn as_layer(&self) -> Layer<'_> {
        let Self { rows, map, center, size, space, heights, viewers } = self;
        Layer { rows, map, center: *center, size: *size, space: space.as_deref(), heights: *heights, viewers }
    }
}

impl Layer<'_> {
    pub fn check(&self) -> Verdict {
        match (self.rows, self.map) {
            (Some(_), Some(_)) => fault("map", "cannot be given with rows")?,
            (None, None) => fault("", "needs rows or a map")?,
            (Some(rows), None) => match Map::from_rows(rows) {
                Err(error @ SightError::MapRow { row, .. }) => fault(format_args!("rows[{row}]"), error)?,
                Err(error) => fault("rows", error)?,
                Ok(_) => {}
            },
            (None, Some(_)) => {}
        }
        positive("size", self.size.into_iter().flatten())?;
        require(self.heights.is_none_or(|[low, high]| low < high), "heights", "must be the lower and then the higher")?;
        each("viewers", self.viewers, |viewer| {
            not_negative("radius", viewer.radius)?;
            let Some(cone) = viewer.cone else { return Ok(()) };
            require(cone.facing != [0.0; 2], "cone.facing", "must not be zero")?;
            between("cone.angle", cone.angle, 0.0, 360.0)
        })
    }

    pub fn covers(&self, space: Option<&str>, height: f32) -> bool {
        (self.space.is_none() || self.space == space)
            && self.heights.is_none_or(|[low, high]| (low..high).contains(&height))
    }

    /// The corner of least X and Z, and the size of a cell.
    pub fn placement(&self, cells: Extent) -> (Vec2, Vec2) {
        let size = self.size.map_or(cells.as_vec2(), Vec2::from);
        (Vec2::from(self.center) - size / 2.0, size / cells.as_vec2())
    }

    /// Unless it is `placed`, the map has cells of one unit from the origin.
    pub fn read_map(&self, source: &Source, key: &str, placed: bool) -> Result<Map> {
        let rows = self.rows.as_deref().unwrap_or_default();
        if let Some(row) = rows.iter().position(|row| row.contains('#')) {
            let why = "has #, which is open ground; write @ for a wall";
            log::warn!("{}", source.error(&format!("{key}.rows[{row}]"), why));
        }
        let map = match self.map {
            Some(path) => read_map(&source.resolve(path))
                .map_err(|error| source.error(&format!("{key}.map"), format!("{error:#}")))?,
            None => Map::from_rows(rows)?,
        };
        let (origin, cell_size) = self.placement(Extent::new(map.grid().width(), map.grid().height()));
        if placed { map.placed(origin, cell_size).map_err(|error| source.error(key, error)) } else { Ok(map) }
    }

    pub fn add_viewers(&self, source: &Source, key: &str, layer: LayerId, vision: &mut Vision) -> Result<()> {
        let (grid, mut off_map) = (*vision.layer(layer)?.map().grid(), None);
        for (index, entry) in self.viewers.iter().enumerate() {
            let (viewer, key) = (entry.viewer(&grid).on(layer), || format!("{key}.viewers[{index}]"));
            let id = ViewerId(vision.viewers().len() as u64);
            vision.set_viewer(id, viewer).map_err(|error| source.error(&key(), error))?;
            off_map = off_map.or_else(|| grid.cell_at(viewer.position).is_none().then(key));
        }
        off_map.inspect(|key| log::warn!("{}", source.error(key, "is off the map, and sees nothing")));
        Ok(())
    }
}

impl ViewerEntry {
    fn viewer(&self, grid: &Grid) -> Viewer {
        let position =
            Vec2::from(grid.origin()) + (IVec2::from(self.cell).as_vec2() + 0.5) * Vec2::from(grid.cell_size());
        let viewer = Viewer::new(Team(0), position, self.radius).in_cells();
        let viewer = self.cone.map_or(viewer, |cone| viewer.with_cone(cone.facing, cone.angle.to_radians()));
        if self.over_walls { viewer.over_walls() } else { viewer }
    }
}
