//! Describing a frame, and drawing it whole.

use embrasure::host::Target;
use embrasure::{Camera, DepthOrder, Frame, Haze, LightLimits, PortalLimits, Space};

use crate::canvas::EmbCanvas;
use crate::device::{EmbRenderer, present};
use crate::error::{EmbResult, Result, guard, invalid};
use crate::handles::{Exclusive, Shared};
use crate::pointers::{Growing, or_default, read};
use crate::values::{EmbColor, EmbMat4};
use crate::vulkan::*;
use crate::world::{EmbWorld, NamedWorld};

/// Your own matrices: perspective or orthographic, finite or not, off-centre or jittered.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbCamera {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// To a right-handed view space that looks along -Z.
    pub view_from_world: EmbMat4,
    /// To Vulkan's clip space, with depth from 0 to 1.
    pub projection: EmbMat4,
    /// The space that it is in.
    pub space: u32,
    /// Whether near is 1 and far is 0.
    pub reversed_depth: bool,
    /// Whether the projection has Y up, and is meant for a viewport of negative height.
    pub flipped_viewport: bool,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbCamera {}

pub(crate) unsafe fn camera(camera: *const EmbCamera) -> Result<Camera> {
    // SAFETY: the caller's promise.
    let camera = unsafe { read(camera) }?;
    if camera.projection == EmbMat4::default() {
        return Err(invalid("EmbCamera.projection is not set"));
    }
    let depth = if camera.reversed_depth { DepthOrder::Reversed } else { DepthOrder::Standard };
    Ok(Camera::custom(camera.view_from_world.into(), camera.projection.into(), depth)
        .flipped_viewport(camera.flipped_viewport)
        .in_space(Space(camera.space)))
}

/// What to draw: a world through a camera, a canvas, or both.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbFrameDesc {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// Needed with a world.
    pub camera: *const EmbCamera,
    /// What the camera sees (nothing).
    pub world: EmbWorld,
    /// What is drawn over it (nothing).
    pub canvas: EmbCanvas,
    /// The colour where nothing is drawn, inside portals too.
    pub background: EmbColor,
    /// The colour of the haze that your shaders lay over the world, so that rims get it too, and tints spare it.
    pub haze_color: EmbColor,
    /// It covers a surface by `1 - exp(-haze_density * d)`, where `d` is the whole way from the eye.
    pub haze_density: f32,
    /// How many portals a ray may pass (8).
    pub portal_depth: u8,
    /// Over how many of the last levels the picture fades into the end colour.
    pub portal_fade: u8,
    /// How many of the highest stencil bits stay yours. Each halves how deep portals and masks can go.
    pub reserved_stencil_bits: u8,
    /// Whether your shaders will use `emb_get_lamp_binding`.
    pub lamps: bool,
    /// How many views there may be (256), the camera's own included. The largest on screen open first.
    pub max_views: u32,
    /// How many beams there may be (256).
    pub max_beams: u32,
    /// The most texels in the shadow atlas (4096 * 4096), at four bytes each.
    pub max_shadow_texels: u32,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbFrameDesc {}

impl EmbFrameDesc {
    /// Calls `draw` with the frame, while its world and its canvas are locked.
    pub(crate) unsafe fn locked<R>(
        &self,
        draw: impl FnOnce(&Frame<'_>, Option<&NamedWorld>) -> Result<R>,
    ) -> Result<R> {
        let (portals, lights) = (PortalLimits::default(), LightLimits::default());
        let portals = portals
            .depth(or_default(self.portal_depth, portals.depth))
            .views(or_default(self.max_views, portals.views))
            .fade(self.portal_fade);
        let lights = lights
            .beams(or_default(self.max_beams, lights.beams))
            .shadow_texels(or_default(self.max_shadow_texels, lights.shadow_texels));
        self.world.read_if_given(|named| {
            self.canvas.read_if_given(|canvas| {
                let frame = match named {
                    // SAFETY: the caller's promise.
                    Some(named) => Frame::new(unsafe { camera(self.camera) }?).world(&named.world),
                    None => Frame::default(),
                };
                let frame = frame
                    .background(self.background.into())
                    .haze((self.haze_density != 0.0).then(|| Haze::new(self.haze_color.into(), self.haze_density)))
                    .portal_limits(portals)
                    .light_limits(lights)
                    .reserve_stencil_bits(self.reserved_stencil_bits)
                    .host_lighting(self.lamps);
                draw(&canvas.map_or(frame, |sized| frame.ui(&sized.canvas)), named)
            })
        })
    }
}

/// The first level and layer of a single-sampled image of yours. It receives premultiplied alpha.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbTargetDesc {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// The image.
    pub image: VkImage,
    /// Any that the device can blend in.
    pub format: VkFormat,
    /// Its size.
    pub extent: VkExtent2D,
    /// What it was made with (colour attachment alone). `keep` can need `VK_IMAGE_USAGE_TRANSFER_SRC_BIT`.
    pub usage: VkImageUsageFlags,
    /// Its layout before.
    pub entry_layout: VkImageLayout,
    /// The layout to leave it in.
    pub exit_layout: VkImageLayout,
    /// Whether it may be viewed both as sRGB and as UNORM, which saves a copy.
    pub mutable_format: bool,
    /// Draws over what it holds, rather than over the frame's background.
    pub keep: bool,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbTargetDesc {}

/// Records a whole frame in render passes of Embrasure's own, with its own depth, stencil and MSAA images: the way to
/// lay a canvas over a finished picture. `commands` is recording, outside any pass. It waits for all earlier work on
/// the target, and leaves it visible to all later work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_render(
    renderer: EmbRenderer,
    commands: VkCommandBuffer,
    frame: *const EmbFrameDesc,
    target: *const EmbTargetDesc,
) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        let (commands, frame, desc) = (present("the VkCommandBuffer", commands)?, read(frame)?, read(target)?);
        let image = present("the target's VkImage", desc.image)?;
        let target = Target::image(image, desc.format, desc.extent.into(), desc.entry_layout, desc.exit_layout)
            .usage(or_default(desc.usage, VkImageUsageFlags::COLOR_ATTACHMENT))
            .mutable_format(desc.mutable_format)
            .keep(desc.keep);
        renderer
            .with(|adopted| frame.locked(|frame, _| Ok(adopted.renderer.render(commands, frame, &target).map(drop)?)))
    })
}
