//! A scene's `fog` key: what its viewers see, and the fog that shows it.

mod layer;

use std::path::{Path, PathBuf};

use anyhow::Result;
use embrasure::fog::{FogOverlay, FogResponse, FogSettings, link_portals};
use embrasure::glam::Vec3;
use embrasure::{Extent, Resources, Space, World};
use embrasure_vision::{LayerId, Team, Vision};
use schemars::JsonSchema;
use serde::Deserialize;

use self::layer::Layer;
pub use self::layer::{FogLayerEntry, ViewerEntry};
use super::build::add_portals;
use super::check::{Verdict, between, each, require};
use super::values::whole;
use super::{FogResponseEntry, HexColor, SceneFile};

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
    /// The name of the only space that it lies in; by default it lies in all.
    pub space: Option<String>,
    /// The least and the greatest Y that it covers; by default it covers all.
    pub heights: Option<[f32; 2]>,
    /// More maps, for other floors and spaces. The first that covers a place counts, and this one after them all.
    #[serde(default)]
    pub layers: Vec<FogLayerEntry>,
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

/// The colours that are laid over the world by their alpha.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FogColorsEntry {
    /// Over what was never seen; `#000000` by default.
    pub unexplored: Option<HexColor>,
    /// Over what was seen before but is not now; `#000000a0` by default.
    pub explored: Option<HexColor>,
}

/// What a scene's viewers see of one map.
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
        self.own_layer().check()?;
        require(self.layers.len() < Vision::MAX_LAYERS, "layers", "are past the limit of 255")?;
        each("layers", &self.layers, |layer| layer.as_layer().check())?;
        between("blur", self.blur, 0.0, FogSettings::MAX_BLUR)?;
        between("through_portals", self.through_portals, 0, u8::MAX.into())
    }

    fn own_layer(&self) -> Layer<'_> {
        let Self { rows, map, center, size, space, heights, viewers, .. } = self;
        Layer { rows, map, center: *center, size: *size, space: space.as_deref(), heights: *heights, viewers }
    }

    /// Its own and then the others, each with its key.
    fn all_layers(&self) -> Vec<(String, Layer<'_>)> {
        let others =
            self.layers.iter().enumerate().map(|(index, layer)| (format!("fog.layers[{index}]"), layer.as_layer()));
        [("fog".into(), self.own_layer())].into_iter().chain(others).collect()
    }

    /// The map files that it names.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.map].into_iter().chain(self.layers.iter().map(|layer| &layer.map)).filter_map(Option::as_deref)
    }

    /// Reads the maps and casts each viewer's sight, and returns what is seen of its own map and then of each layer.
    /// It needs no Vulkan.
    pub fn seen_cells(&self, scene: &SceneFile) -> Result<Vec<SeenCells>> {
        let (source, layers) = (&scene.source, self.all_layers());
        // Only portals make it matter to sight where a map lies.
        let mut maps = layers.iter().map(|(key, layer)| {
            anyhow::Ok((
                key,
                layer.read_map(source, key, self.through_portals > 0)?.sealing_diagonals(self.seal_diagonals),
            ))
        });
        let mut vision = Vision::new(maps.next().expect("its own layer comes first")?.1);
        for map in maps {
            let (key, map) = map?;
            vision.add_layer(map).map_err(|error| source.error(key, error))?;
        }
        for (id, (key, layer)) in (0..=u8::MAX).zip(&layers) {
            layer.add_viewers(source, key, LayerId(id), &mut vision)?;
        }
        if self.through_portals > 0 {
            vision.set_link_depth(u8::try_from(self.through_portals)?);
            link_scene_portals(scene, &layers, &mut vision)?;
        }
        vision.update();
        let sights = vision.layers().map(|layer| layer.sight(Team(0)));
        Ok(sights
            .map(|sight| SeenCells {
                width: sight.grid().width(),
                height: sight.grid().height(),
                cells: sight.to_bytes(),
            })
            .collect())
    }

    /// Makes the fogs, with no fade under way, and adds each to `overlays` at once so that the caller can free it.
    pub(super) fn create<'a>(
        &'a self,
        scene: &SceneFile,
        mut space_named: impl FnMut(&'a str) -> Space,
        resources: &mut Resources,
        overlays: &mut Vec<FogOverlay>,
    ) -> Result<()> {
        for ((key, layer), SeenCells { width, height, cells }) in
            self.all_layers().into_iter().zip(self.seen_cells(scene)?)
        {
            let extent = Extent::new(width, height);
            let (origin, cell_size) = layer.placement(extent);
            let settings = FogSettings::new(extent).placed(origin, cell_size).blur(self.blur).contain(self.contain);
            let overlay =
                FogOverlay::new(resources.create_fog(settings).map_err(|error| scene.source.error(&key, error))?);
            let overlay = self.colors.unexplored.map_or(overlay, |color| overlay.unexplored(color.0));
            let overlay = self.colors.explored.map_or(overlay, |color| overlay.explored(color.0));
            let overlay = layer.space.map_or(overlay, |name| overlay.in_space(space_named(name)));
            overlays.push(layer.heights.map_or(overlay, |[low, high]| overlay.between(low..high)));
            resources.update_fog(overlay.fog(), &cells)?;
        }
        overlays.rotate_left(1);
        Ok(())
    }
}

/// Each portal is on the layer that covers its centre.
fn link_scene_portals(scene: &SceneFile, layers: &[(String, Layer)], vision: &mut Vision) -> Result<()> {
    // Sight only asks which space a portal is in, so each gets the number of its own place in the list.
    let (mut world, spaces) = (World::new(), Vec::from_iter((0..).map(Space).take(scene.portals.len())));
    add_portals(scene, &spaces, &mut world)?;
    let layer_of = |Space(portal), center: Vec3| {
        let space = scene.portals[portal as usize].space.as_deref();
        let covers = |index: &usize| layers[*index].1.covers(space, center.y);
        (1..layers.len()).chain([0]).find(covers).map(|index| LayerId(index as u8))
    };
    link_portals(&world, vision, layer_of).map_err(|error| scene.source.error("fog.through_portals", error))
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
