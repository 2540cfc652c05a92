//! A renderer's fogs, and the calls that make and change them.

use ash::vk;
use glam::{UVec2, Vec2, Vec3};

use super::blur::Images;
use super::cells::Cells;
use super::kernel::Kernel;
use super::{EXPLORED, FogBinding, FogOverlay, FogResponse, FogSettings, FogUniform, VISIBLE};
use crate::assets::{Texture, TextureEntry};
use crate::error::{Error, Result};
use crate::extent::Extent;
use crate::gpu::{Context, Encoder, Image, Owned, Sampler};
use crate::handle::{Store, handle};
use crate::resources::Resources;

handle!(
    /// A grid of unexplored, explored and visible cells, and its blurred picture on the device.
    Fog,
    "fog"
);

/// Every fog of one renderer.
#[derive(Default)]
pub(crate) struct Fogs(Store<Fog, Entry>);

struct Entry {
    settings: FogSettings,
    cells: Cells,
    kernel: Kernel,
    images: Images,
    sampler: vk::Sampler,
    texture: Option<Texture>,
}

impl Fogs {
    /// Whether an object at `position` is drawn. It follows the cells' states, not their fade, so nothing lingers.
    pub fn shows(&self, overlay: &FogOverlay, response: FogResponse, position: Vec3) -> bool {
        let needed = match response {
            FogResponse::Fogged | FogResponse::Exempt => return true,
            FogResponse::HiddenUnlessVisible => VISIBLE,
            FogResponse::ShownOnceExplored => EXPLORED,
        };
        let Ok(entry) = self.0.get(overlay.fog) else { return false };
        entry.settings.cell_at(position).is_some_and(|cell| entry.cells.state(cell) >= needed)
    }
}

/// Uploads and blurs what has changed in every fog, outside any render pass.
pub(crate) fn record_pending(resources: &mut Resources, encoder: &Encoder) -> Result<()> {
    for Entry { images, cells, kernel, .. } in resources.fogs.0.values_mut() {
        images.update(&mut resources.context, encoder, cells, kernel)?;
    }
    Ok(())
}

pub(crate) fn binding(resources: &Resources, overlay: &FogOverlay) -> Result<FogBinding> {
    let Entry { settings, images, sampler, .. } = resources.fogs.0.get(overlay.fog)?;
    Ok(FogBinding { view: images.blurred.view(), sampler: *sampler, uniform: FogUniform::new(settings, overlay)? })
}

impl Resources {
    /// Makes a fog in which every cell is unexplored.
    pub fn create_fog(&mut self, settings: FogSettings) -> Result<Fog> {
        settings.check()?;
        let upscale = settings.texels_per_cell(self.context.gpu.facts.max_side());
        Ok(self.fogs.0.insert(Entry {
            settings,
            images: Images::new(&self.context, settings.cells, upscale)?,
            cells: Cells::unexplored(settings.cells),
            kernel: Kernel::gaussian(settings.sigma, upscale),
            sampler: self.context.sampler(Sampler::clamped())?,
            texture: None,
        }))
    }

    /// Sets every cell, row by row, to [`UNEXPLORED`](super::UNEXPLORED), [`EXPLORED`] or [`VISIBLE`]. Only the tiles
    /// that differ from before are uploaded and blurred again.
    pub fn update_fog(&mut self, fog: Fog, cells: &[u8]) -> Result<()> {
        self.update_fog_region(fog, UVec2::ZERO, self.fogs.0.get(fog)?.settings.cells, cells)
    }

    /// As [`update_fog`](Self::update_fog), for the `extent` cells from the column and row `first`.
    pub fn update_fog_region(&mut self, fog: Fog, first: UVec2, extent: Extent, cells: &[u8]) -> Result<()> {
        let entry = self.fogs.0.get_mut(fog)?;
        entry.cells.write(first, extent, cells)?;
        if entry.settings.fade_seconds == 0.0 {
            entry.cells.advance(1.0);
        }
        Ok(())
    }

    /// Lets `seconds` of a fog's [fade](FogSettings::fade) pass, and returns whether any is left. Call it each frame.
    pub fn advance_fog(&mut self, fog: Fog, seconds: f32) -> Result<bool> {
        let entry = self.fogs.0.get_mut(fog)?;
        if seconds < 0.0 || seconds.is_nan() {
            return Err(Error::invalid("a fog's time step", format_args!("must be zero or more, not {seconds}")));
        }
        if entry.cells.is_fading() {
            entry.cells.advance(seconds / entry.settings.fade_seconds);
        }
        Ok(entry.cells.is_fading())
    }

    /// Ends any fade at once, as after loading a game or switching teams.
    pub fn settle_fog(&mut self, fog: Fog) -> Result<()> {
        self.advance_fog(fog, f32::INFINITY).map(drop)
    }

    /// Changes the blur's sigma, in cells. The upscaling stays as it was made.
    pub fn set_fog_blur(&mut self, fog: Fog, sigma: f32) -> Result<()> {
        let entry = self.fogs.0.get_mut(fog)?;
        let settings = entry.settings.blur(sigma);
        settings.check()?;
        if settings != entry.settings {
            (entry.settings, entry.kernel) = (settings, Kernel::gaussian(sigma, entry.kernel.upscale));
            entry.cells.changed.set_all(true);
        }
        Ok(())
    }

    /// Moves or resizes a fog in the world; see [`FogSettings::placed`].
    pub fn place_fog(&mut self, fog: Fog, origin: impl Into<Vec2>, cell_size: impl Into<Vec2>) -> Result<()> {
        let entry = self.fogs.0.get_mut(fog)?;
        let settings = entry.settings.placed(origin, cell_size);
        settings.check().map(|()| entry.settings = settings)
    }

    /// The blurred fog as a texture to draw over a minimap: black, opaque where unexplored, half so where explored
    /// and clear where visible, with row 0 at the top. It follows the fog, and is destroyed with it.
    pub fn fog_texture(&mut self, fog: Fog) -> Result<Texture> {
        let entry = self.fogs.0.get_mut(fog)?;
        if let Some(texture) = entry.texture.filter(|&texture| self.assets.textures.get(texture).is_ok()) {
            return Ok(texture);
        }
        let view = alpha_view(&self.context, &entry.images.blurred)?;
        let plain = TextureEntry::of_image(&mut self.context, "fog", &entry.images.blurred, Sampler::clamped())?;
        // Black is the same encoded or not, so one view serves as both.
        let texture = self.assets.textures.insert(TextureEntry { view: view.raw(), encoded_view: Some(view), ..plain });
        Ok(*entry.texture.insert(texture))
    }

    /// The texture, transform and colours with which a host's own shaders apply a fog, through the include
    /// `<embrasure/v1/fog.glsl>`.
    pub fn fog_binding(&self, overlay: &FogOverlay) -> Result<FogBinding> {
        binding(self, overlay)
    }

    /// Whether a fog lets an object at `position` show, as it decides for Embrasure's own objects.
    pub fn fog_shows(&self, overlay: &FogOverlay, response: FogResponse, position: Vec3) -> Result<bool> {
        self.fogs.0.get(overlay.fog)?;
        Ok(self.fogs.shows(overlay, response, position))
    }

    /// Frees a fog once the frames that use it are complete.
    pub fn destroy_fog(&mut self, fog: Fog) -> Result<()> {
        if let Some(texture) = self.fogs.0.remove(fog)?.texture {
            // The program may have destroyed it already.
            self.assets.textures.remove(texture).ok();
        }
        Ok(())
    }
}

/// A view that keeps an image's alpha and makes its colour black.
fn alpha_view(context: &Context, image: &Image) -> Result<Owned<vk::ImageView>> {
    let zero = vk::ComponentSwizzle::ZERO;
    let range = vk::ImageSubresourceRange::default().aspect_mask(image.info.aspects()).level_count(1).layer_count(1);
    let info = vk::ImageViewCreateInfo::default()
        .image(image.raw())
        .view_type(vk::ImageViewType::TYPE_2D)
        .format(image.info.format)
        .components(vk::ComponentMapping::default().r(zero).g(zero).b(zero))
        .subresource_range(range);
    // SAFETY: the image is alive, and the view has its own format and its one level.
    context.gpu.own("fog for a minimap", unsafe { context.gpu.device.create_image_view(&info, None) })
}
