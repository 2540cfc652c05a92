//! How a fog looks in a frame.

use std::ops::Range;

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use super::space::Space;
use crate::assets::fog::{EXPLORED, Fog, FogEntry, FogSettings, Fogs, VISIBLE};
use crate::color::Color;
use crate::error::{Error, Result, check_finite, check_limit};

/// Beyond the map's edge, sight falls to nothing within this part of a cell.
const RIM_CELLS: f32 = 0.125;

/// Where fog is computed. Both give the same picture of opaque things.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FogMode {
    /// By each material, which is right through portals and mirrors and on blended surfaces.
    #[default]
    Surface,
    /// By a pass that rebuilds each position from depth, which also fogs what a host drew with its own shaders.
    /// It cannot be combined with open portals.
    Screen,
}

/// What fog does to an object. Whether it shows is decided by the cell under its origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FogResponse {
    /// Always drawn, under the fog: terrain.
    #[default]
    Fogged,
    /// Always drawn, with no fog on it: markers.
    Exempt,
    /// Drawn only where it is visible now: enemy units.
    HiddenUnlessVisible,
    /// Drawn wherever it has been explored: buildings and resources.
    ShownOnceExplored,
}

/// A fog and the colours that it lays over the world, by their alpha and in linear light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FogOverlay {
    pub(crate) fog: Fog,
    pub(crate) mode: FogMode,
    unexplored: Color,
    explored: Color,
    space: Option<Space>,
    pub(crate) heights: [f32; 2],
}

impl FogOverlay {
    /// The most overlays of a frame that may lie in any one space.
    pub const MAX_IN_A_SPACE: usize = 16;

    pub(crate) const ALL_HEIGHTS: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

    /// Black where unexplored and `#000000a0` where explored, in [`FogMode::Surface`], in every space and at every height.
    pub fn new(fog: Fog) -> Self {
        let (unexplored, explored) = (Color::BLACK, Color::rgba8(0, 0, 0, 0xa0));
        Self { fog, mode: FogMode::Surface, unexplored, explored, space: None, heights: Self::ALL_HEIGHTS }
    }

    /// Sets the colour over cells that were never seen, and over all that lies outside the map.
    #[must_use]
    pub fn unexplored(self, unexplored: Color) -> Self {
        Self { unexplored, ..self }
    }

    /// Sets the colour over cells that were seen before but are not now.
    #[must_use]
    pub fn explored(self, explored: Color) -> Self {
        Self { explored, ..self }
    }

    /// Sets where the fog is computed.
    #[must_use]
    pub fn mode(self, mode: FogMode) -> Self {
        Self { mode, ..self }
    }

    /// Keeps it to one space. See [`Frame::fogs`](crate::Frame::fogs).
    #[must_use]
    pub fn in_space(self, space: Space) -> Self {
        Self { space: Some(space), ..self }
    }

    /// Keeps it to a band of the world's Y, either end of which may be infinite. Start a band a little under its floor.
    #[must_use]
    pub fn between(self, heights: Range<f32>) -> Self {
        Self { heights: [heights.start, heights.end], ..self }
    }

    /// The fog that it shows.
    pub fn fog(&self) -> Fog {
        self.fog
    }

    pub(crate) fn lies_in(&self, space: Space) -> bool {
        self.space.is_none_or(|own| own == space)
    }

    fn spans(&self, position: Vec3) -> bool {
        (self.heights[0]..self.heights[1]).contains(&position.y)
    }

    /// Whether an object at `position` is drawn. It follows the cells' states, not their fade, so nothing lingers.
    pub(crate) fn shows(&self, fogs: &Fogs, response: FogResponse, position: Vec3) -> bool {
        let needed = match response {
            FogResponse::Fogged | FogResponse::Exempt => return true,
            FogResponse::HiddenUnlessVisible => VISIBLE,
            FogResponse::ShownOnceExplored => EXPLORED,
        };
        !self.spans(position) || fogs.get(self.fog).is_ok_and(|fog| fog.state_at(position) >= needed)
    }

    pub(crate) fn binding(&self, fogs: &Fogs) -> Result<FogBinding> {
        let FogEntry { settings, images, sampler, .. } = fogs.get(self.fog)?;
        Ok(FogBinding { view: images.blurred.view(), sampler: *sampler, uniform: FogUniform::new(settings, self)? })
    }
}

/// Whether something is drawn, going by the first overlay that holds its position.
pub(crate) fn shows(overlays: &[FogOverlay], fogs: &Fogs, response: FogResponse, space: Space, position: Vec3) -> bool {
    let holder = overlays.iter().find(|overlay| overlay.lies_in(space) && overlay.spans(position));
    holder.is_none_or(|overlay| overlay.shows(fogs, response, position))
}

/// Checks the overlays of one frame.
pub(crate) fn check(overlays: &[FogOverlay]) -> Result<()> {
    if let Some([low, high]) =
        overlays.iter().map(|overlay| overlay.heights).find(|[low, high]| (*low..*high).is_empty())
    {
        return Err(Error::invalid("a fog's band of heights", format_args!("must rise, but is {low} to {high}")));
    }
    if overlays.iter().any(|overlay| overlay.mode != overlays[0].mode) {
        return Err(Error::invalid("the fogs of a frame", "must all have the same mode"));
    }
    let mut spaces: Vec<u32> = overlays.iter().filter_map(|overlay| Some(overlay.space?.0)).collect();
    spaces.sort_unstable();
    let most = spaces.chunk_by(u32::eq).map(<[_]>::len).max().unwrap_or(0) + overlays.len() - spaces.len();
    check_limit("the number of fogs in one space", most, FogOverlay::MAX_IN_A_SPACE)
}

/// `struct EmbFog` of the include `<embrasure/v1/fog.glsl>`, in std140 and std430 alike. The default is no fog.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct FogUniform {
    /// The texture coordinates of a world position are `(position.xz - placement.xy) * placement.zw`.
    pub placement: Vec4,
    /// `xy`: how steeply sight falls off beyond the map's edge, per unit of texture coordinates.
    pub rim: Vec4,
    /// Linear and premultiplied.
    pub unexplored: Vec4,
    /// Linear and premultiplied.
    pub explored: Vec4,
}

impl FogUniform {
    fn new(settings: &FogSettings, overlay: &FogOverlay) -> Result<Self> {
        check_finite("a fog's colour", overlay.unexplored.is_finite() && overlay.explored.is_finite())?;
        let premultiplied = |color: Color| color.to_linear().with_w(1.0) * color.alpha().clamp(0.0, 1.0);
        Ok(Self {
            placement: (settings.origin, settings.size().recip()).into(),
            rim: (settings.cells.as_vec2() / RIM_CELLS, 0.0, 0.0).into(),
            unexplored: premultiplied(overlay.unexplored),
            explored: premultiplied(overlay.explored),
        })
    }
}

/// What a shader needs to call `emb_fog_apply`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FogBinding {
    /// The blurred fog: red is how visible a place is, and green how explored. It is in `SHADER_READ_ONLY_OPTIMAL`
    /// once anything has been prepared in the frame, and lasts as long as the fog.
    pub view: vk::ImageView,
    /// Bilinear and clamped.
    pub sampler: vk::Sampler,
    /// The transform and the colours.
    pub uniform: FogUniform,
}
