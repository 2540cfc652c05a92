//! How a fog looks in a frame.

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use crate::assets::fog::{EXPLORED, Fog, FogEntry, FogSettings, Fogs, VISIBLE};
use crate::color::Color;
use crate::error::{Result, check_finite};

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
}

impl FogOverlay {
    /// Black where unexplored and `#000000a0` where explored, in [`FogMode::Surface`].
    pub fn new(fog: Fog) -> Self {
        Self { fog, mode: FogMode::Surface, unexplored: Color::BLACK, explored: Color::rgba8(0, 0, 0, 0xa0) }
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

    /// The fog that it shows.
    pub fn fog(&self) -> Fog {
        self.fog
    }

    /// Whether an object at `position` is drawn. It follows the cells' states, not their fade, so nothing lingers.
    pub(crate) fn shows(&self, fogs: &Fogs, response: FogResponse, position: Vec3) -> bool {
        let needed = match response {
            FogResponse::Fogged | FogResponse::Exempt => return true,
            FogResponse::HiddenUnlessVisible => VISIBLE,
            FogResponse::ShownOnceExplored => EXPLORED,
        };
        fogs.get(self.fog).is_ok_and(|fog| fog.state_at(position) >= needed)
    }

    pub(crate) fn binding(&self, fogs: &Fogs) -> Result<FogBinding> {
        let FogEntry { settings, images, sampler, .. } = fogs.get(self.fog)?;
        Ok(FogBinding { view: images.blurred.view(), sampler: *sampler, uniform: FogUniform::new(settings, self)? })
    }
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
