//! Pictures for the canvas.

use embrasure::host::HostTexture;
use embrasure::ui::Image;
use embrasure::{Sampler, Texture, Wrap};

use crate::device::{Adopted, EmbRenderer, present};
use crate::error::{EmbResult, guard, invalid};
use crate::fog::EmbFog;
use crate::handles::{Exclusive, Handle, handle};
use crate::pointers::{put, slice};
use crate::vulkan::*;

/// A picture for the canvas. Hundreds of them, and all text, share a draw call.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct EmbImage {
    id: u64,
}
handle!(EmbImage, CanvasImage);

pub(crate) struct CanvasImage {
    pub image: Image,
    /// The texture that was made for it alone.
    imported: Option<(EmbRenderer, Texture)>,
}

/// Makes an image from `size` bytes: rows of sRGB RGBA with straight alpha. It needs no GPU.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_create_image(
    extent: VkExtent2D,
    rgba: *const u8,
    size: usize,
    image: *mut EmbImage,
) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        put(image, || {
            let image = Image::new(extent.into(), slice("rgba", rgba, size)?)?;
            Ok(EmbImage::issue(CanvasImage { image, imported: None }))
        })
    })
}

/// Shows a single-sampled 2D view of yours, with straight alpha. It outlives the frames that use it, and is in `layout`
/// and visible to their vertex and fragment shaders. Embrasure never writes or transitions it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_import_image(
    renderer: EmbRenderer,
    view: VkImageView,
    format: VkFormat,
    extent: VkExtent2D,
    layout: VkImageLayout,
    image: *mut EmbImage,
) -> EmbResult {
    let import = |adopted: &mut Adopted| {
        if layout == VkImageLayout::UNDEFINED {
            return Err(invalid("an imported image's layout cannot be UNDEFINED"));
        }
        let host = HostTexture::new(present("the VkImageView", view)?, format, extent.into());
        let host = host.layout(layout).sampler(Sampler::default().wrap(Wrap::Clamp, Wrap::Clamp));
        // SAFETY: the caller's promise.
        let texture = unsafe { adopted.renderer.resources().import_texture(host) }?;
        let image = Image::from_texture(texture, extent.into());
        Ok(EmbImage::issue_under(renderer.id(), CanvasImage { image, imported: Some((renderer, texture)) }))
    };
    // SAFETY: the caller's promise.
    guard(|| unsafe { put(image, || renderer.with(import)) })
}

/// Shows a fog, to lay over a minimap: black where unexplored, half so where explored, and clear where visible. It
/// follows the fog, and cannot be drawn once that is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_create_fog_image(fog: EmbFog, image: *mut EmbImage) -> EmbResult {
    let make = || {
        let (renderer, fog) = *fog.get()?;
        renderer.with(|adopted| {
            let resources = adopted.renderer.resources();
            let texture = resources.fog_texture(fog)?;
            let image = Image::from_texture(texture, resources.texture_extent(texture)?);
            Ok(EmbImage::issue_under(renderer.id(), CanvasImage { image, imported: None }))
        })
    };
    // SAFETY: the caller's promise.
    guard(|| unsafe { put(image, make) })
}

/// Destroys an image. Those that show a view or a fog also go with their renderer.
#[unsafe(no_mangle)]
pub extern "C" fn emb_destroy_image(image: EmbImage) -> EmbResult {
    guard(|| match image.revoke()?.imported {
        Some((renderer, texture)) => {
            renderer.with(|adopted| Ok(adopted.renderer.resources().destroy_texture(texture)?))
        }
        None => Ok(()),
    })
}
