//! The calls that make and change fogs.

use glam::{UVec2, Vec2, Vec3};

use super::Resources;
use crate::assets::Texture;
use crate::assets::fog::{Fog, FogEntry, FogSettings};
use crate::error::Result;
use crate::extent::Extent;
use crate::scene::fog::{FogBinding, FogOverlay, FogResponse};

impl Resources {
    /// Makes a fog in which every cell is unexplored.
    pub fn create_fog(&mut self, settings: FogSettings) -> Result<Fog> {
        Ok(self.fogs.insert(FogEntry::new(&mut self.context, settings)?))
    }

    /// Sets every cell, row by row, to [`UNEXPLORED`](crate::fog::UNEXPLORED), [`EXPLORED`](crate::fog::EXPLORED) or
    /// [`VISIBLE`](crate::fog::VISIBLE). Only the tiles that differ from before are uploaded and blurred again.
    pub fn update_fog(&mut self, fog: Fog, cells: &[u8]) -> Result<()> {
        self.update_fog_region(fog, UVec2::ZERO, self.fogs.get(fog)?.settings.cells, cells)
    }

    /// As [`update_fog`](Self::update_fog), for the `extent` cells from the column and row `first`.
    pub fn update_fog_region(&mut self, fog: Fog, first: UVec2, extent: Extent, cells: &[u8]) -> Result<()> {
        self.fogs.get_mut(fog)?.write(first, extent, cells)
    }

    /// Lets `seconds` of a fog's [fade](FogSettings::fade) pass, and returns whether any is left. Call it each frame.
    pub fn advance_fog(&mut self, fog: Fog, seconds: f32) -> Result<bool> {
        self.fogs.get_mut(fog)?.advance(seconds)
    }

    /// Ends any fade at once, as after loading a game or switching teams.
    pub fn settle_fog(&mut self, fog: Fog) -> Result<()> {
        self.advance_fog(fog, f32::INFINITY).map(drop)
    }

    /// Changes the blur's sigma, in cells. The upscaling stays as it was made.
    pub fn set_fog_blur(&mut self, fog: Fog, sigma: f32) -> Result<()> {
        self.fogs.get_mut(fog)?.change(|settings| settings.blur(sigma))
    }

    /// Moves or resizes a fog in the world; see [`FogSettings::placed`].
    pub fn place_fog(&mut self, fog: Fog, origin: impl Into<Vec2>, cell_size: impl Into<Vec2>) -> Result<()> {
        self.fogs.get_mut(fog)?.change(|settings| settings.placed(origin, cell_size))
    }

    /// The blurred fog as a texture to draw over a minimap: black, opaque where unexplored, half so where explored
    /// and clear where visible, with row 0 at the top. It follows the fog, and is destroyed with it.
    pub fn fog_texture(&mut self, fog: Fog) -> Result<Texture> {
        self.fogs.get_mut(fog)?.texture(&mut self.context, &mut self.assets.textures)
    }

    /// The texture, transform and colours with which a host's own shaders apply a fog, through the include
    /// `<embrasure/v1/fog.glsl>`.
    pub fn fog_binding(&self, overlay: &FogOverlay) -> Result<FogBinding> {
        overlay.binding(&self.fogs)
    }

    /// Whether a fog lets an object at `position` show, as it decides for Embrasure's own objects. Outside the
    /// overlay's band of heights everything does.
    pub fn fog_shows(&self, overlay: &FogOverlay, response: FogResponse, position: Vec3) -> Result<bool> {
        self.fogs.get(overlay.fog)?;
        Ok(overlay.shows(&self.fogs, response, position))
    }

    /// Frees a fog once the frames that use it are complete.
    pub fn destroy_fog(&mut self, fog: Fog) -> Result<()> {
        if let Some(texture) = self.fogs.remove(fog)?.texture {
            // The program may have destroyed it already.
            self.assets.destroy_texture(texture).ok();
        }
        Ok(())
    }
}
