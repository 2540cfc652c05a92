//! The scene file's keys, as plain data. These comments become the descriptions in the JSON Schema.

use std::collections::BTreeMap;
use std::path::PathBuf;

use embrasure::Color;
use schemars::JsonSchema;
use serde::Deserialize;

use super::air::{HazeEntry, SkyEntry, ToneCurveEntry};
use super::animation::AnimationEntry;
use super::fog::FogEntry;
use super::lights::LightsEntry;
use super::ui::UiNode;
use super::values::{scale, scale_schema, whole, whole_pair};
use super::{HexColor, Source};

/// An Embrasure scene. The world is right-handed, with Y up.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SceneFile {
    /// Where editors find this schema. Embrasure ignores it.
    #[serde(rename = "$schema")]
    pub schema: Option<String>,
    /// The format's version: 1.
    #[serde(deserialize_with = "whole")]
    #[schemars(range(min = 1, max = 1))]
    pub version: u32,
    /// The picture's width and height in pixels.
    #[serde(default = "default_size", deserialize_with = "whole_pair")]
    pub size: [u32; 2],
    /// What shows where there is no sky, also inside portals; black by default. It is never fogged.
    #[serde(default = "black")]
    pub background: HexColor,
    /// The sky of every space that `skies` does not name.
    pub sky: Option<SkyEntry>,
    /// By the name of a space: its own sky, or null for none.
    #[serde(default)]
    pub skies: BTreeMap<String, Option<SkyEntry>>,
    /// Haze by distance.
    pub haze: Option<HazeEntry>,
    /// How light that is brighter than white is brought into the picture; `clip` by default.
    #[serde(default)]
    pub tone_curve: ToneCurveEntry,
    /// In stops: each doubles the light before the tone curve.
    #[serde(default)]
    pub exposure: f32,
    /// Without a camera only the UI is drawn.
    pub camera: Option<CameraEntry>,
    /// The shapes and models in the world.
    #[serde(default)]
    pub objects: Vec<ObjectEntry>,
    /// By default, a sun with no shadows and ambient light.
    #[serde(default)]
    pub lights: LightsEntry,
    /// Portals and mirrors.
    #[serde(default)]
    pub portals: Vec<PortalEntry>,
    /// When portals stay closed.
    #[serde(default)]
    pub portal_limits: PortalLimitsEntry,
    /// Fog of war.
    pub fog: Option<FogEntry>,
    /// Nodes drawn in order over the world.
    #[serde(default)]
    pub ui: Vec<UiNode>,
    /// The file that this was read from.
    #[serde(skip)]
    pub source: Source,
}

impl SceneFile {
    /// Every sky, with its key.
    pub(super) fn skies(&self) -> impl Iterator<Item = (String, &SkyEntry)> {
        let named = self.skies.iter().filter_map(|(space, sky)| Some((format!("skies.{space}"), sky.as_ref()?)));
        self.sky.iter().map(|sky| ("sky".into(), sky)).chain(named)
    }
}

/// Where the picture is taken from.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CameraEntry {
    /// The eye.
    pub position: [f32; 3],
    /// The point in the middle of the picture.
    pub look_at: [f32; 3],
    /// The direction that is up in the picture.
    #[serde(default = "default_up")]
    pub up: [f32; 3],
    /// The distance to the near plane.
    #[serde(default = "default_near")]
    pub near: f32,
    /// The vertical field of view in degrees; 60 by default.
    pub fov_y: Option<f32>,
    /// Instead of `fov_y`: the height of an orthographic view.
    pub ortho_height: Option<f32>,
    /// The name of the space that the camera is in.
    pub space: Option<String>,
}

impl CameraEntry {
    /// `fov_y`, or its default.
    pub fn fov_y_degrees(&self) -> f32 {
        self.fov_y.unwrap_or(60.0)
    }
}

/// A shape or a model. Its pose is translation · rotation · scale.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ObjectEntry {
    /// A built-in shape.
    pub shape: Option<ObjectShape>,
    /// Instead of `shape`: a glTF or GLB file, relative to the scene file.
    pub model: Option<PathBuf>,
    /// Poses a model by one of its clips.
    pub animation: Option<AnimationEntry>,
    /// Multiplies the strength of a model's own lamps; at 0, the default, it has none.
    #[serde(default)]
    pub lamps: f32,
    /// Where its origin is.
    #[serde(default)]
    pub position: [f32; 3],
    /// Yaw, pitch and roll in degrees: the matrix Ry·Rx·Rz.
    #[serde(default)]
    pub rotation: [f32; 3],
    /// One number, or one for each axis.
    #[serde(default = "unit_scale", deserialize_with = "scale")]
    #[schemars(schema_with = "scale_schema")]
    pub scale: [f32; 3],
    /// Multiplies the base colour; white by default.
    #[serde(default = "white")]
    pub color: HexColor,
    /// Whether lights are ignored.
    #[serde(default)]
    pub unlit: bool,
    /// How metallic a shape is, from 0 to 1.
    #[serde(default)]
    pub metallic: f32,
    /// How rough a shape is, from 0 to 1.
    #[serde(default = "default_roughness")]
    pub roughness: f32,
    /// The light that a shape gives off.
    pub emissive: Option<HexColor>,
    /// Whether a shape adds its light to what is behind it, as a flame does.
    #[serde(default)]
    pub additive: bool,
    /// Turns a shape's +Z to the eye of each view.
    pub billboard: Option<BillboardEntry>,
    /// Whether it is sliced by a portal and shown at both ends.
    #[serde(default)]
    pub travels: bool,
    /// The point, in its own coordinates, that must be in front of a portal for it to be sliced there.
    #[serde(default)]
    pub pivot: [f32; 3],
    /// The name of the space that it is in.
    pub space: Option<String>,
    /// The views that draw it; all by default.
    #[serde(default)]
    pub shown_in: ShownInEntry,
    /// What fog does to it; `fogged` by default.
    #[serde(default)]
    pub fog: FogResponseEntry,
    /// Whether it blocks the light that has shadows.
    #[serde(default = "yes")]
    pub casts_shadow: bool,
}

/// A built-in shape, one unit across and centred on its origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ObjectShape {
    /// A cube.
    Box,
    /// A ball.
    Sphere,
    /// A cylinder along Y.
    Cylinder,
    /// A square that faces +Y.
    Plane,
    /// A square that faces +Z.
    Quad,
}

/// How an object turns to the eye.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BillboardEntry {
    /// Squarely, as a spark does.
    Facing,
    /// Only about its own Y, as a flame does.
    Upright,
}

/// The views that draw an object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ShownInEntry {
    /// Every view.
    #[default]
    All,
    /// Only the camera's own.
    Main,
    /// Only those through portals and mirrors.
    Nested,
    /// Only the camera's own, over all of the world: a thing in hand, which no wall or portal cuts.
    Held,
}

/// What fog does to an object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FogResponseEntry {
    /// Always drawn, under the fog.
    #[default]
    Fogged,
    /// Always drawn, with no fog on it.
    Exempt,
    /// Drawn only where its origin is visible.
    HiddenUnlessVisible,
    /// Drawn only where its origin is explored.
    ShownOnceExplored,
}

/// A portal or a mirror. It lies in its own XY plane and faces +Z. With neither `to` nor `mirror` it is only an exit.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PortalEntry {
    /// What other portals call it.
    pub name: Option<String>,
    /// Where its centre is.
    #[serde(default)]
    pub position: [f32; 3],
    /// Yaw, pitch and roll in degrees: the matrix Ry·Rx·Rz.
    #[serde(default)]
    pub rotation: [f32; 3],
    /// What passes between portals of different scales grows or shrinks.
    #[serde(default = "one")]
    pub scale: f32,
    /// Its width and height.
    pub size: Option<[f32; 2]>,
    /// The shape within `size`; a rectangle by default.
    pub shape: Option<PortalShape>,
    /// Instead of `size` and `shape`: the corners of any polygon.
    pub outline: Option<Vec<[f32; 2]>>,
    /// A coloured band along its edge.
    pub rim: Option<RimEntry>,
    /// What it shows when a limit closes it; the background by default.
    pub end_color: Option<HexColor>,
    /// Multiplies all that shows through it.
    pub tint: Option<HexColor>,
    /// The name of the portal that it leads to.
    pub to: Option<String>,
    /// Instead of `to`: whether it reflects.
    #[serde(default)]
    pub mirror: bool,
    /// Whether it can be entered from behind too.
    #[serde(default)]
    pub two_sided: bool,
    /// How far the wall that it is set in may stand out in front of it, in its own units.
    #[serde(default)]
    pub relief: f32,
    /// What fog does to its rim and its end colour; nothing by default.
    pub fog: Option<FogResponseEntry>,
    /// The name of the space that it is in.
    pub space: Option<String>,
}

/// A portal's shape within its size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PortalShape {
    /// A rectangle.
    #[default]
    Rect,
    /// An ellipse.
    Ellipse,
}

/// A coloured band along a portal's edge.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RimEntry {
    /// In the portal's own units.
    pub width: f32,
    /// White by default.
    #[serde(default = "white")]
    pub color: HexColor,
}

/// When portals stay closed and show their end colour.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PortalLimitsEntry {
    /// The portals that a ray may pass: 8 by default, and at most 255.
    #[serde(deserialize_with = "whole")]
    pub depth: u32,
    /// The views in a frame, the camera's own included: 256 by default, and at most 65,536.
    #[serde(deserialize_with = "whole")]
    pub views: u32,
    /// The screen area under which a portal stays closed: 16 by default, and 0 for none.
    pub min_pixels: f32,
    /// How many of the last levels fade into the end colour; 0 by default.
    #[serde(deserialize_with = "whole")]
    pub fade: u32,
}

impl Default for PortalLimitsEntry {
    fn default() -> Self {
        Self { depth: 8, views: 256, min_pixels: 16.0, fade: 0 }
    }
}

/// Declares the functions that `#[serde(default = "...")]` needs.
macro_rules! defaults {
    ($($name:ident: $kind:ty = $value:expr;)*) => { $(fn $name() -> $kind { $value })* };
}

defaults! {
    default_size: [u32; 2] = [1280, 720];
    default_up: [f32; 3] = [0.0, 1.0, 0.0];
    default_near: f32 = 0.05;
    default_roughness: f32 = 1.0;
    unit_scale: [f32; 3] = [1.0; 3];
    black: HexColor = HexColor(Color::BLACK);
    white: HexColor = HexColor(Color::WHITE);
    one: f32 = 1.0;
    yes: bool = true;
}
