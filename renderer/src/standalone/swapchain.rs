//! One set of a window's images.

use std::sync::Arc;

use ash::{khr, vk};

use super::device::Device;
use super::frames::IN_FLIGHT;
use super::surface::WindowSurface;
use crate::error::{Doing, Error, Result};
use crate::extent::Extent;
use crate::gpu::{Gpu, Owned, color_views, device_list};
use crate::renderer::Target;

pub(super) struct Swapchain {
    calls: khr::swapchain::Device,
    raw: vk::SwapchainKHR,
    /// Each with its own semaphore: only acquiring an image again shows that its last present is over.
    pub images: Vec<(Target, Owned<vk::Semaphore>)>,
    /// One for each frame in flight, the next to use first.
    acquired: Vec<Owned<vk::Semaphore>>,
    /// An image that was acquired for a frame which then failed.
    held: Option<u32>,
    /// The size that the caller asked for, which a window system may overrule.
    pub requested: Extent,
    pub outdated: bool,
    /// The compositor turns the picture, and may call every frame suboptimal for that.
    always_suboptimal: bool,
    device: Arc<Device>,
}

/// An image to draw to.
pub(super) struct Acquired {
    pub target: Target,
    pub wait: [vk::SemaphoreSubmitInfo<'static>; 1],
    pub signal: [vk::SemaphoreSubmitInfo<'static>; 1],
}

impl Swapchain {
    /// None while the window has no area. The `old` one stays on show until this has presented.
    pub fn new(
        device: &Arc<Device>,
        gpu: &Gpu,
        (surface, old): (&WindowSurface, Option<Self>),
        requested: Extent,
        vsync: bool,
    ) -> Result<Option<Self>> {
        let (abilities, formats, modes) = surface.abilities(device.adapter.raw)?;
        let [least, most] = [abilities.min_image_extent, abilities.max_image_extent];
        // Wayland leaves the size to the swapchain.
        let extent = match abilities.current_extent.width {
            u32::MAX => Extent::new(
                requested.width.min(most.width).max(least.width),
                requested.height.min(most.height).max(least.height),
            ),
            _ => abilities.current_extent.into(),
        };
        if extent.area() == 0 {
            return Ok(None);
        }
        let usable = formats.iter().filter(|format| format.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR);
        let usable = usable.filter_map(|format| Some((format.format, color_views(format.format)?)));
        let unsupported = Error::UnsupportedFormat {
            format: formats.first().map(|format| format.format).unwrap_or_default(),
            role: "a window's format, and the window offers no 8-bit sRGB one",
        };
        let (format, views) = usable.min_by_key(|&(format, [srgb, _])| format != srgb).ok_or(unsupported)?;
        let usage =
            vk::ImageUsageFlags::COLOR_ATTACHMENT | abilities.supported_usage_flags & vk::ImageUsageFlags::TRANSFER_DST;
        let unsynced = [vk::PresentModeKHR::MAILBOX, vk::PresentModeKHR::IMMEDIATE]
            .into_iter()
            .find(|mode| !vsync && modes.contains(mode));
        // Opaque is the lowest bit, and there is always one.
        let alphas = abilities.supported_composite_alpha.as_raw();
        let transform = unturned(&abilities);
        let mut list = vk::ImageFormatListCreateInfo::default().view_formats(&views);
        let mut info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count(
                (abilities.min_image_count + 1).min(abilities.max_image_count.wrapping_sub(1).saturating_add(1)),
            )
            .image_format(format)
            .image_extent(extent.into())
            .image_array_layers(1)
            .image_usage(usage)
            .pre_transform(transform)
            .old_swapchain(old.as_ref().map_or(vk::SwapchainKHR::null(), |old| old.raw))
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alphas & alphas.wrapping_neg()))
            .present_mode(unsynced.unwrap_or(vk::PresentModeKHR::FIFO))
            .clipped(true);
        if device.mutable_swapchain {
            info = info.flags(vk::SwapchainCreateFlagsKHR::MUTABLE_FORMAT).push_next(&mut list);
        }
        let calls = device_list::searching(|| khr::swapchain::Device::new(&device.instance.raw, &device.raw));
        // SAFETY: every value is one that the surface offers, and its only other swapchain is the old one.
        let raw = match device_list::searching(|| unsafe { calls.create_swapchain(&info, None) }) {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => return Ok(None),
            created => created.doing("creating the swapchain")?,
        };
        gpu.name(raw, "window");
        let mut chain = Self {
            calls,
            raw,
            images: Vec::new(),
            acquired: Vec::new(),
            held: None,
            requested,
            outdated: false,
            always_suboptimal: transform != abilities.current_transform,
            device: device.clone(),
        };
        // SAFETY: the default is a binary semaphore.
        let semaphore = |name| gpu.own(name, unsafe { gpu.device.create_semaphore(&Default::default(), None) });
        // SAFETY: the swapchain was just made.
        for image in unsafe { chain.calls.get_swapchain_images(raw) }.doing("listing the swapchain's images")? {
            gpu.name(image, "window image");
            let target =
                Target::image(image, format, extent, vk::ImageLayout::UNDEFINED, vk::ImageLayout::PRESENT_SRC_KHR);
            chain
                .images
                .push((target.usage(usage).mutable_format(device.mutable_swapchain), semaphore("image drawn")?));
        }
        chain.acquired = (0..IN_FLIGHT).map(|_| semaphore("image acquired")).collect::<Result<_>>()?;
        Ok(Some(chain))
    }

    /// None if the swapchain no longer fits its window, or a hidden window has no image to give. Call it once there
    /// is room for a frame, which means that the next semaphore's last wait is over.
    pub fn acquire(&mut self) -> Result<Option<Acquired>> {
        const PATIENCE_NANOSECONDS: u64 = 200_000_000;
        let semaphore = self.acquired[0].raw();
        if self.held.is_none() {
            // SAFETY: the semaphore is unsignalled and unused; a failed acquire leaves it so.
            match unsafe { self.calls.acquire_next_image(self.raw, PATIENCE_NANOSECONDS, semaphore, vk::Fence::null()) }
            {
                Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => {}
                Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.outdated = true,
                acquired => {
                    (self.held, self.outdated) = acquired
                        .map(|(index, suboptimal)| (Some(index), suboptimal && !self.always_suboptimal))
                        .doing("acquiring a window's image")?
                }
            }
        }
        Ok(self.held.map(|index| {
            let (target, drawn) = &self.images[index as usize];
            // Uploads, fog and shadows need not wait for the image.
            let writes = vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT | vk::PipelineStageFlags2::ALL_TRANSFER;
            Acquired {
                target: *target,
                wait: at(semaphore, writes),
                signal: at(drawn.raw(), vk::PipelineStageFlags2::ALL_COMMANDS),
            }
        }))
    }

    /// Shows the acquired image, once its frame has been submitted.
    pub fn present(&mut self) -> Result<()> {
        let Some(index) = self.held.take() else { return Ok(()) };
        self.acquired.rotate_left(1);
        let (drawn, chains, indices) = ([self.images[index as usize].1.raw()], [self.raw], [index]);
        let info = vk::PresentInfoKHR::default().wait_semaphores(&drawn).swapchains(&chains).image_indices(&indices);
        // SAFETY: the image was acquired, and a submitted frame signals the semaphore.
        self.outdated |= match unsafe { self.calls.queue_present(self.device.queue, &info) } {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => true,
            suboptimal => suboptimal.doing("presenting")? && !self.always_suboptimal,
        };
        Ok(())
    }
}

/// Frames are drawn upright, so on a turned display the window system has to turn them, if it can.
fn unturned(abilities: &vk::SurfaceCapabilitiesKHR) -> vk::SurfaceTransformFlagsKHR {
    let upright = vk::SurfaceTransformFlagsKHR::IDENTITY;
    if abilities.supported_transforms.contains(upright) { upright } else { abilities.current_transform }
}

fn at(semaphore: vk::Semaphore, stages: vk::PipelineStageFlags2) -> [vk::SemaphoreSubmitInfo<'static>; 1] {
    [vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(stages)]
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        // SAFETY: a held image's semaphore is waited for, and then nothing is using the swapchain. If either call
        // fails the device is lost, and everything may be destroyed.
        unsafe {
            if self.held.is_some() {
                let wait = at(self.acquired[0].raw(), vk::PipelineStageFlags2::ALL_COMMANDS);
                let _ = self.device.raw.queue_submit2(
                    self.device.queue,
                    &[vk::SubmitInfo2::default().wait_semaphore_infos(&wait)],
                    vk::Fence::null(),
                );
            }
            let _ = self.device.wait_idle();
            self.calls.destroy_swapchain(self.raw, None);
        }
    }
}

#[cfg(test)]
mod tests {
    use vk::SurfaceTransformFlagsKHR as Transform;

    use super::*;

    #[test]
    fn a_turned_display_is_not_promised_a_turned_picture() {
        let turned = vk::SurfaceCapabilitiesKHR::default().current_transform(Transform::ROTATE_90);
        assert_eq!(
            unturned(&turned.supported_transforms(Transform::ROTATE_90 | Transform::IDENTITY)),
            Transform::IDENTITY
        );
        assert_eq!(unturned(&turned.supported_transforms(Transform::ROTATE_90)), Transform::ROTATE_90);
    }
}
