//! A wgpu texture as the place where a frame goes.

use embrasure::ash::vk;
use embrasure::{Extent, host};
use wgpu::hal::vulkan::{Api as Vulkan, TextureMemory};
use wgpu::{TextureFormat as Format, TextureUsages as Usages};

use crate::error::{Error, Result, checked, destroyed};

pub(crate) const ROLE: &str = "the target";

/// The first level and layer of a wgpu texture, such as a surface's. It receives premultiplied alpha.
///
/// It is 2D and single-sampled, has `RENDER_ATTACHMENT` usage, and is 8-bit RGBA or BGRA, or `Rgba16Float`. An 8-bit
/// one whose `view_formats` hold its sRGB or UNORM twin is drawn in place; another may cost a copy on the GPU.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    pub(crate) texture: &'a wgpu::Texture,
    keep: bool,
    area: Option<vk::Rect2D>,
}

impl<'a> From<&'a wgpu::Texture> for Target<'a> {
    fn from(texture: &'a wgpu::Texture) -> Self {
        Self::new(texture)
    }
}

impl<'a> Target<'a> {
    /// All of `texture`.
    pub fn new(texture: &'a wgpu::Texture) -> Self {
        Self { texture, keep: false, area: None }
    }

    /// Draws over what it holds, rather than over the frame's background. Give it `COPY_SRC` usage for that.
    #[must_use]
    pub fn keep(self, keep: bool) -> Self {
        Self { keep, ..self }
    }

    /// Draws in the `extent` pixels whose top left is `origin`, and leaves the rest alone, as for split screen.
    #[must_use]
    pub fn area(self, origin: [u32; 2], extent: Extent) -> Self {
        let [x, y] = origin.map(|at| at.try_into().unwrap_or(i32::MAX));
        Self { area: Some(vk::Rect2D { offset: vk::Offset2D { x, y }, extent: extent.into() }), ..self }
    }

    fn view(&self, format: Format) -> wgpu::TextureView {
        self.texture.create_view(&wgpu::TextureViewDescriptor {
            label: Some("embrasure target"),
            format: Some(format),
            dimension: Some(wgpu::TextureViewDimension::D2),
            mip_level_count: Some(1),
            array_layer_count: Some(1),
            ..Default::default()
        })
    }

    pub(crate) fn check(&self) -> Result<RawTraits> {
        check(ROLE, self.texture, Usages::RENDER_ATTACHMENT)
    }

    /// Whether it may be viewed both as sRGB and as UNORM. A texture does not tell its view formats, but it refuses a
    /// view of any other, and says so to its own `device`.
    pub(crate) fn has_twin_format(&self, device: &wgpu::Device) -> bool {
        let own = self.texture.format();
        let twin = if own.is_srgb() { own.remove_srgb_suffix() } else { own.add_srgb_suffix() };
        twin != own && checked(device, || self.view(twin)).is_ok()
    }

    /// Its `image`, as [`Self::claim`] leaves it and as wgpu expects to find it again.
    pub(crate) fn describe(&self, image: vk::Image, traits: RawTraits) -> host::Target {
        use vk::ImageUsageFlags as Usage;
        let copies = [(Usages::COPY_SRC, Usage::TRANSFER_SRC), (Usages::COPY_DST, Usage::TRANSFER_DST)];
        let copies = copies.into_iter().filter(|&(usage, _)| self.texture.usage().contains(usage));
        let usage = copies.fold(Usage::COLOR_ATTACHMENT, |all, (_, usage)| all | usage);
        let RawTraits { format, extent, is_borrowed } = traits;
        let layout =
            if is_borrowed { vk::ImageLayout::PRESENT_SRC_KHR } else { vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL };
        let target = host::Target::image(image, format, extent, layout, layout).usage(usage).keep(self.keep);
        self.area.map_or(target, |area| target.area(area))
    }

    /// Records a pass that draws nothing. wgpu then keeps the texture alive, has it in a known layout, and no
    /// longer means to zero it before its first use, which would wipe the frame.
    pub(crate) fn claim(&self, encoder: &mut wgpu::CommandEncoder, traits: RawTraits) {
        let (view, ops) = (
            self.view(self.texture.format()),
            wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
        );
        let attachment = wgpu::RenderPassColorAttachment { view: &view, depth_slice: None, resolve_target: None, ops };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("embrasure target"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        // wgpu does this to a surface's texture after each command buffer. Others that it has borrowed cannot be told
        // from those, so they must end up the same.
        if traits.is_borrowed {
            let present =
                wgpu::TextureTransition { texture: self.texture, selector: None, state: wgpu::TextureUses::PRESENT };
            encoder.transition_resources(std::iter::empty(), std::iter::once(present));
        }
    }
}

/// What a texture is to Vulkan.
#[derive(Clone, Copy)]
pub(crate) struct RawTraits {
    pub format: vk::Format,
    pub extent: Extent,
    /// Whether its memory is not wgpu's own, as a surface's is not.
    pub is_borrowed: bool,
}

/// Fails unless a texture is fit for a role.
pub(crate) fn check(role: &'static str, texture: &wgpu::Texture, usage: Usages) -> Result<RawTraits> {
    let refuse = |why: String| Err(Error::Texture { role, why });
    if !texture.usage().contains(usage) {
        return refuse(format!("needs {usage:?}"));
    }
    if texture.dimension() != wgpu::TextureDimension::D2 || texture.sample_count() != 1 {
        return refuse("must be 2D, with one sample for each pixel".into());
    }
    // SAFETY: it is only looked at.
    let is_borrowed = unsafe {
        matches!(texture.as_hal::<Vulkan>().ok_or_else(|| destroyed(role))?.memory(), TextureMemory::External)
    };
    let format = match texture.format() {
        Format::Rgba8Unorm => vk::Format::R8G8B8A8_UNORM,
        Format::Rgba8UnormSrgb => vk::Format::R8G8B8A8_SRGB,
        Format::Bgra8Unorm => vk::Format::B8G8R8A8_UNORM,
        Format::Bgra8UnormSrgb => vk::Format::B8G8R8A8_SRGB,
        Format::Rgba16Float => vk::Format::R16G16B16A16_SFLOAT,
        other => return refuse(format!("is {other:?}, but must be 8-bit RGBA or BGRA, or Rgba16Float")),
    };
    Ok(RawTraits { format, extent: Extent::new(texture.width(), texture.height()), is_borrowed })
}
