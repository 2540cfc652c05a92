//! Where a whole frame goes.

use std::sync::Arc;

use ash::vk;
use glam::IVec2;

use crate::assets::Texture;
use crate::error::{Error, Result};
use crate::extent::Extent;
use crate::gpu::{Context, DeviceImage, Msaa, PassLayout, color_views};
use crate::resources::Resources;

#[derive(Clone, Copy, Debug)]
enum Destination {
    Image(vk::Image, vk::Format, Extent),
    Texture(Texture),
}

/// An image that a whole frame is drawn to. It receives premultiplied alpha.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    destination: Destination,
    layouts: [vk::ImageLayout; 2],
    usage: vk::ImageUsageFlags,
    mutable: bool,
    keep: bool,
    area: Option<vk::Rect2D>,
    layer: u32,
}

/// A checked target.
pub(super) struct TargetImage {
    pub raw: vk::Image,
    pub format: vk::Format,
    pub extent: Extent,
    pub layouts: [vk::ImageLayout; 2],
    pub usage: vk::ImageUsageFlags,
    pub mutable: bool,
    pub area: vk::Rect2D,
    pub keep: bool,
    pub layer: u32,
}

/// The space in which a pass blends. A float target is linear either way.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Blending {
    /// In linear light, through an sRGB view.
    Linear,
    /// As browsers do, through a UNORM view.
    Encoded,
}

impl TargetImage {
    pub fn format_for(&self, blending: Blending) -> vk::Format {
        let [srgb, unorm] = color_views(self.format).unwrap_or([self.format; 2]);
        if blending == Blending::Linear { srgb } else { unorm }
    }

    /// What the pipelines of a pass on the picture are made for.
    pub fn layout(&self, context: &mut Context, blending: Blending, msaa: Msaa, depth: bool) -> Result<PassLayout> {
        let depth = depth.then(|| context.gpu.facts.depth_format.into());
        context.pass_layout(self.format_for(blending), depth, msaa)
    }
}

impl Target {
    fn new(destination: Destination, layouts: [vk::ImageLayout; 2]) -> Self {
        Self {
            destination,
            layouts,
            usage: vk::ImageUsageFlags::COLOR_ATTACHMENT,
            mutable: false,
            keep: false,
            area: None,
            layer: 0,
        }
    }

    /// The first level of a host's single-sampled image, in any format that the device can blend in. It is in layout
    /// `entry` before the frame, and is left in `exit`; `UNDEFINED` on entry lets all its contents go.
    pub fn image(
        image: vk::Image,
        format: vk::Format,
        extent: Extent,
        entry: vk::ImageLayout,
        exit: vk::ImageLayout,
    ) -> Self {
        Self::new(Destination::Image(image, format, extent), [entry, exit])
    }

    /// A texture from [`Resources::create_render_texture`]. The frame may show that same texture, as it was before.
    pub fn texture(texture: Texture) -> Self {
        Self::new(Destination::Texture(texture), [vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL; 2])
    }

    /// States a host image's usage, if it is more than `COLOR_ATTACHMENT`. `TRANSFER_DST` makes any copy to it
    /// cheaper. Keeping its contents needs `TRANSFER_SRC`, unless the frame is single-sampled and drawn in place.
    #[must_use]
    pub fn usage(self, usage: vk::ImageUsageFlags) -> Self {
        Self { usage, ..self }
    }

    /// Says that a host's image may be viewed both as sRGB and as UNORM, which saves a copy.
    #[must_use]
    pub fn mutable_format(self, mutable: bool) -> Self {
        Self { mutable, ..self }
    }

    /// Draws over what the image holds, rather than over the frame's background.
    #[must_use]
    pub fn keep(self, keep: bool) -> Self {
        Self { keep, ..self }
    }

    /// Draws the frame in one rectangle and leaves the rest alone, as for split screen.
    #[must_use]
    pub fn area(self, area: vk::Rect2D) -> Self {
        Self { area: Some(area), ..self }
    }

    /// Draws to this layer of a host's array image (0). The layouts are then that layer's, and the others are left alone.
    #[must_use]
    pub fn layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    pub(super) fn resolve(&self, resources: &mut Resources) -> Result<TargetImage> {
        let Self { layouts, keep, mutable, layer, mut usage, .. } = *self;
        let (raw, format, extent) = match self.destination {
            Destination::Image(raw, format, extent) => (raw, format, extent),
            Destination::Texture(_) if layer > 0 => return Err(Error::invalid("a target texture", "has only layer 0")),
            Destination::Texture(texture) => {
                let drawable = |image: &&Arc<DeviceImage>| {
                    image.info.usage.contains(vk::ImageUsageFlags::COLOR_ATTACHMENT) && image.info.mip_levels == 1
                };
                let image = resources.assets.textures.get(texture)?.image.as_ref().filter(drawable);
                let image =
                    image.ok_or_else(|| Error::invalid("a target texture", "must come from create_render_texture"))?;
                // It is only ever copied to, so that the frame can sample it meanwhile.
                usage = vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST;
                let described = (image.raw(), image.info.format, image.info.extent);
                resources.assets.note_new_pixels(texture)?;
                described
            }
        };
        extent.check("the target", resources.context.gpu.facts.max_side())?;
        resources.context.gpu.facts.formats.check_color(format)?;
        let area = self.area.unwrap_or(extent.at(IVec2::ZERO));
        check_area(area, extent)?;
        if layouts[1] == vk::ImageLayout::UNDEFINED || (keep && layouts[0] == vk::ImageLayout::UNDEFINED) {
            return Err(Error::invalid(
                "a target's layout",
                "cannot be UNDEFINED on exit, nor on entry if its contents are kept",
            ));
        }
        if !usage.intersects(vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_DST) {
            return Err(Error::invalid("a target's usage", "must have COLOR_ATTACHMENT or TRANSFER_DST"));
        }
        Ok(TargetImage { raw, format, extent, layouts, usage, mutable, area, keep, layer })
    }
}

pub(super) fn check_area(area: vk::Rect2D, within: Extent) -> Result<()> {
    Extent::from(area.extent).check("the area to draw in", Extent::MAX_SIDE)?;
    Extent::from(area.extent).check_inside(
        ["the area to draw in", "the target"],
        IVec2::new(area.offset.x, area.offset.y).into(),
        within,
    )
}
