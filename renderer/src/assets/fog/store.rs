//! The fogs behind their handles.

use ash::vk;
use glam::{UVec2, Vec3};

use super::cells::{FogCells, UNEXPLORED};
use super::images::FogImages;
use super::kernel::Kernel;
use super::settings::FogSettings;
use crate::assets::texture::{Texture, TextureEntry};
use crate::error::{Error, Result};
use crate::extent::Extent;
use crate::gpu::{Context, Sampler};
use crate::handle::{Store, handle};

handle!(
    /// A grid of unexplored, explored and visible cells, and its blurred picture on the device.
    Fog,
    "fog"
);

/// Every fog of one renderer.
pub(crate) type Fogs = Store<Fog, FogEntry>;

pub(crate) struct FogEntry {
    pub settings: FogSettings,
    pub cells: FogCells,
    pub kernel: Kernel,
    pub images: FogImages,
    pub sampler: vk::Sampler,
    pub texture: Option<Texture>,
}

impl FogEntry {
    pub fn new(context: &mut Context, settings: FogSettings) -> Result<Self> {
        settings.check()?;
        let upscale = settings.texels_per_cell(context.gpu.facts.max_side());
        Ok(Self {
            settings,
            images: FogImages::new(context, settings.cells, upscale)?,
            cells: FogCells::unexplored(settings.cells),
            kernel: Kernel::gaussian(settings.sigma, upscale),
            sampler: context.sampler(Sampler::clamped())?,
            texture: None,
        })
    }

    /// The state of the cell under a position, whatever its fade has reached.
    pub fn state_at(&self, position: Vec3) -> u8 {
        self.settings.cell_at(position).map_or(UNEXPLORED, |cell| self.cells.state(cell))
    }

    pub fn write(&mut self, first: UVec2, extent: Extent, states: &[u8]) -> Result<()> {
        self.cells.write(first, extent, states)?;
        if self.settings.fade_seconds == 0.0 {
            self.cells.advance(1.0);
        }
        Ok(())
    }

    /// Returns whether any of the fade is left.
    pub fn advance(&mut self, seconds: f32) -> Result<bool> {
        if seconds < 0.0 || seconds.is_nan() {
            return Err(Error::invalid("a fog's time step", format_args!("must be zero or more, not {seconds}")));
        }
        if self.cells.is_fading() {
            self.cells.advance(seconds / self.settings.fade_seconds);
        }
        Ok(self.cells.is_fading())
    }

    /// Changes its place or its blur. Its cells and its upscaling stay.
    pub fn change(&mut self, change: impl FnOnce(FogSettings) -> FogSettings) -> Result<()> {
        let settings = change(self.settings);
        settings.check()?;
        if std::mem::replace(&mut self.settings, settings).sigma != settings.sigma {
            self.kernel = Kernel::gaussian(settings.sigma, self.kernel.upscale);
            self.cells.changed.set_all(true);
        }
        Ok(())
    }

    /// The texture for a minimap, which is made when it is first wanted, or again if the program has destroyed it.
    pub fn texture(&mut self, context: &mut Context, textures: &mut Store<Texture, TextureEntry>) -> Result<Texture> {
        if let Some(texture) = self.texture.filter(|&texture| textures.get(texture).is_ok()) {
            return Ok(texture);
        }
        let view = self.images.alpha_view(context)?;
        let plain = TextureEntry::of_image(context, "fog", &self.images.blurred, Sampler::clamped())?;
        // Black is the same encoded or not, so one view serves as both.
        let texture = textures.insert(TextureEntry { view: view.raw(), encoded_view: Some(view), ..plain });
        Ok(*self.texture.insert(texture))
    }
}
