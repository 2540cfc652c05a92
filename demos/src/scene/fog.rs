//! A scene's `fog` key: what its viewers see, and the fog that shows it.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use embrasure::fog::{FogOverlay, FogResponse, FogSettings, link_portals};
use embrasure::glam::{IVec2, Vec2};
use embrasure::{Extent, Resources, Space, World};
use embrasure_vision::{Error as SightError, Grid, LayerId, Map, Team, Viewer, ViewerId, Vision};
use image::{ImageFormat, ImageReader};
use schemars::JsonSchema;
use serde::Deserialize;

use super::build::add_portals;
use super::check::{Verdict, between, each, fault, not_negative, positive, require};
use super::source::{read_bytes, read_text};
use super::values::{whole, whole_pair};
use super::{FogResponseEntry, HexColor, SceneFile, Source};

/// The largest map, in UTF-16 and with two characters to end each line, fits in this.
const MAX_MAP_BYTES: u64 = 129 << 20;

/// Fog of war on a grid. Column 0 is at the least X and row 0 at the least Z.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FogEntry {
    /// The map, a string for each row. `@`, `O` and `T` block sight.
    pub rows: Option<Vec<String>>,
    /// Instead of `rows`: a MovingAI `.map` file, or a PNG or JPEG whose dark pixels block sight.
    pub map: Option<PathBuf>,
    /// The X and Z of the map's middle.
    #[serde(default)]
    pub center: [f32; 2],
    /// The map's size along X and Z; a unit a cell by default.
    pub size: Option<[f32; 2]>,
    /// Who sees.
    #[serde(default)]
    pub viewers: Vec<ViewerEntry>,
    /// Whether two walls that touch only at a corner stop sight between them.
    #[serde(default)]
    pub seal_diagonals: bool,
    /// How many of the scene's upright portals and mirrors a line of sight may pass, up to 255. With 0 sight ignores them.
    #[serde(default, deserialize_with = "whole")]
    pub through_portals: u32,
    /// Whether the blur is kept from lightening a cell that is not seen.
    #[serde(default)]
    pub contain: bool,
    /// The Gaussian blur's sigma in cells, up to 16.
    #[serde(default = "default_blur")]
    pub blur: f32,
    /// What is laid over the world.
    #[serde(default)]
    pub colors: FogColorsEntry,
}

fn default_blur() -> f32 {
    1.5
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

/// The colours that are laid over the world by their alpha.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FogColorsEntry {
    /// Over what was never seen; `#000000` by default.
    pub unexplored: Option<HexColor>,
    /// Over what was seen before but is not now; `#000000a0` by default.
    pub explored: Option<HexColor>,
}

/// What a scene's viewers see.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeenCells {
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// Row by row, [`VISIBLE`](embrasure::fog::VISIBLE) or [`UNEXPLORED`](embrasure::fog::UNEXPLORED).
    pub cells: Vec<u8>,
}

impl FogEntry {
    pub(super) fn check(&self) -> Verdict {
        match (&self.rows, &self.map) {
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
        between("blur", self.blur, 0.0, FogSettings::MAX_BLUR)?;
        between("through_portals", self.through_portals, 0, u8::MAX.into())?;
        each("viewers", &self.viewers, |viewer| {
            not_negative("radius", viewer.radius)?;
            let Some(cone) = viewer.cone else { return Ok(()) };
            require(cone.facing != [0.0; 2], "cone.facing", "must not be zero")?;
            between("cone.angle", cone.angle, 0.0, 360.0)
        })
    }

    /// Reads the map and casts each viewer's sight. It needs no Vulkan.
    pub fn seen_cells(&self, scene: &SceneFile) -> Result<SeenCells> {
        let source = &scene.source;
        let map = self.read_map(source)?.sealing_diagonals(self.seal_diagonals);
        let mut vision = if self.through_portals == 0 { Vision::new(map) } else { self.among_portals(map, scene)? };
        let grid = *vision.map().grid();
        let mut off_map = None;
        for (index, entry) in self.viewers.iter().enumerate() {
            let (viewer, key) = (entry.viewer(&grid), || format!("fog.viewers[{index}]"));
            vision.set_viewer(ViewerId(index as u64), viewer).map_err(|error| source.error(&key(), error))?;
            off_map = off_map.or_else(|| grid.cell_at(viewer.position).is_none().then(key));
        }
        if let Some(key) = off_map {
            log::warn!("{}", source.error(&key, "is off the map, and sees nothing"));
        }
        vision.update();
        Ok(SeenCells { width: grid.width(), height: grid.height(), cells: vision.sight(Team(0)).to_bytes() })
    }

    fn read_map(&self, source: &Source) -> Result<Map> {
        let Some(path) = &self.map else {
            let rows = self.rows.as_deref().unwrap_or_default();
            if let Some(row) = rows.iter().position(|row| row.contains('#')) {
                let why = "has #, which is open ground; write @ for a wall";
                log::warn!("{}", source.error(&format!("fog.rows[{row}]"), why));
            }
            return Ok(Map::from_rows(rows)?);
        };
        read_map(&source.resolve(path)).map_err(|error| source.error("fog.map", format!("{error:#}")))
    }

    /// The corner of least X and Z, and the size of a cell.
    fn placement(&self, cells: Extent) -> (Vec2, Vec2) {
        let size = self.size.map_or(cells.as_vec2(), Vec2::from);
        (Vec2::from(self.center) - size / 2.0, size / cells.as_vec2())
    }

    /// Only portals make it matter to sight where the map lies.
    fn among_portals(&self, map: Map, scene: &SceneFile) -> Result<Vision> {
        let (origin, cell_size) = self.placement(Extent::new(map.grid().width(), map.grid().height()));
        let mut vision = Vision::new(map.placed(origin, cell_size).map_err(|error| scene.source.error("fog", error))?);
        vision.set_link_depth(u8::try_from(self.through_portals)?);
        let mut world = World::new();
        add_portals(scene, &vec![Space::default(); scene.portals.len()], &mut world)?;
        link_portals(&world, &mut vision, |_, _| Some(LayerId::FIRST))
            .map_err(|error| scene.source.error("fog.through_portals", error))?;
        Ok(vision)
    }

    /// Makes the fog, with no fade under way. Free it with `resources.destroy_fog(overlay.fog())`.
    pub fn create(&self, scene: &SceneFile, resources: &mut Resources) -> Result<FogOverlay> {
        let SeenCells { width, height, cells } = self.seen_cells(scene)?;
        let extent = Extent::new(width, height);
        let (origin, cell_size) = self.placement(extent);
        let settings = FogSettings::new(extent).placed(origin, cell_size).blur(self.blur).contain(self.contain);
        let fog = resources.create_fog(settings).map_err(|error| scene.source.error("fog", error))?;
        resources.update_fog(fog, &cells)?;
        let overlay = FogOverlay::new(fog);
        let overlay = self.colors.unexplored.map_or(overlay, |color| overlay.unexplored(color.0));
        Ok(self.colors.explored.map_or(overlay, |color| overlay.explored(color.0)))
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

impl From<FogResponseEntry> for FogResponse {
    fn from(entry: FogResponseEntry) -> Self {
        match entry {
            FogResponseEntry::Fogged => Self::Fogged,
            FogResponseEntry::Exempt => Self::Exempt,
            FogResponseEntry::HiddenUnlessVisible => Self::HiddenUnlessVisible,
            FogResponseEntry::ShownOnceExplored => Self::ShownOnceExplored,
        }
    }
}

/// Reads a MovingAI file or, going by its extension, an image whose dark pixels are walls.
pub fn read_map(path: &Path) -> Result<Map> {
    if ImageFormat::from_path(path).is_ok() {
        return map_from_image(&read_bytes(path, MAX_MAP_BYTES)?).with_context(|| path.display().to_string());
    }
    Map::from_movingai(&read_text(path, MAX_MAP_BYTES)?).map_err(|error| match error {
        SightError::MapFile { line, reason } => anyhow!("{}:{line}: {reason}", path.display()),
        other => anyhow!("{}: {other}", path.display()),
    })
}

fn map_from_image(bytes: &[u8]) -> Result<Map> {
    let reader = || ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    let (width, height) = reader()?.into_dimensions()?;
    Grid::new(width, height)?;
    // Walls are often painted on a transparent layer, whose empty pixels are black underneath.
    let pixels = reader()?.decode()?.into_luma_alpha8();
    let luma: Vec<u8> = pixels.pixels().map(|pixel| pixel[0].max(255 - pixel[1])).collect();
    Ok(Map::from_image(width, height, &luma)?)
}
