//! Records frames into wgpu's command buffers, and submits them to its queue.

use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use embrasure::ash::vk;
use embrasure::profile::{FrameProfile, FrameStats, ProfileDetail};
use embrasure::{Frame, Options, Resources, Sampler, Texture, host};
use wgpu::hal::api::Vulkan;

use crate::device;
use crate::error::{Error, Result, checked, destroyed};
use crate::imports::Imports;
use crate::target::{ROLE, RawTraits, Target};

/// Embrasure on a wgpu device. It is `Send` and `Sync`, keeps the device alive, and waits for its frames when dropped.
pub struct Renderer {
    /// Never locked: the mutex only makes it `Sync`.
    core: ManuallyDrop<Mutex<host::Renderer>>,
    imports: Imports,
    next_frame: u64,
    /// Every submitted frame whose number is below this has finished.
    finished_below: Arc<AtomicU64>,
    last_submission: Option<wgpu::SubmissionIndex>,
    queue: wgpu::Queue,
    device: wgpu::Device,
}

fn open(core: &mut Mutex<host::Renderer>) -> &mut host::Renderer {
    core.get_mut().unwrap_or_else(PoisonError::into_inner)
}

impl Renderer {
    /// Adopts a device that came from [`request_device`](crate::request_device), or that was opened with
    /// [`enable_features`](crate::enable_features).
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, options: &Options) -> Result<Self> {
        Ok(Self {
            // SAFETY: `drop` waits for the device.
            core: ManuallyDrop::new(Mutex::new(unsafe { device::adopt(device, queue, options) }?)),
            imports: Imports::default(),
            next_frame: 0,
            finished_below: Arc::default(),
            last_submission: None,
            queue: queue.clone(),
            device: device.clone(),
        })
    }

    /// Its meshes, materials, textures, shaders and fogs.
    pub fn resources(&mut self) -> &mut Resources {
        open(&mut self.core).resources()
    }

    /// Lets materials and canvases show the first layer of a wgpu texture, as it is when each frame is submitted. It is
    /// kept alive until the handle goes to [`Resources::destroy_texture`].
    ///
    /// It is 2D and single-sampled, has `TEXTURE_BINDING` usage, and holds colours with straight alpha: sRGB-encoded in
    /// 8-bit RGBA or BGRA, or linear in `Rgba16Float`. Do not call its `destroy` while another thread is in
    /// [`Self::render`]; at any other time that only makes frames fail.
    pub fn import_texture(&mut self, texture: &wgpu::Texture, sampler: Sampler) -> Result<Texture> {
        // Resources that were swapped for another renderer's must not be given a view of this device.
        self.begin_frame()?;
        self.imports.add(&self.device, open(&mut self.core).resources(), texture, sampler)
    }

    /// Draws a frame and submits it, so it comes after all that the queue has been given, and before all that it will
    /// be. It never waits. On an error nothing is submitted.
    pub fn render<'a>(&mut self, frame: &Frame<'_>, target: impl Into<Target<'a>>) -> Result<FrameStats> {
        let target = target.into();
        self.begin_frame()?;
        if self.imports.hold(target.texture) {
            let why = "is imported too, so the frame might read it; use render_to_texture for that".into();
            return Err(Error::Texture { role: ROLE, why });
        }
        let (traits, device) = (target.check()?, self.device.clone());
        self.submit(Some((target, traits)), |core, commands| {
            let mutable = target.has_twin_format(&device);
            // SAFETY: the buffer is recording outside any pass. The claim that runs before it has shown the texture to
            // be this device's, and puts it in the layout described. The guard keeps it from being destroyed meanwhile.
            unsafe {
                let image = target.texture.as_hal::<Vulkan>().ok_or_else(|| destroyed(ROLE))?;
                Ok(core.render(
                    commands,
                    frame,
                    &target.describe(image.raw_handle(), traits).mutable_format(mutable),
                )?)
            }
        })
    }

    /// As [`Self::render`], to a texture from [`Resources::create_render_texture`].
    pub fn render_to_texture(&mut self, texture: Texture, frame: &Frame<'_>) -> Result<FrameStats> {
        self.begin_frame()?;
        self.submit(None, |core, commands| {
            // SAFETY: the buffer is recording outside any pass.
            Ok(unsafe { core.render(commands, frame, &host::Target::texture(texture)) }?)
        })
    }

    /// Switches the profiler on or off, from the next frame.
    pub fn set_profiling(&mut self, on: bool) {
        open(&mut self.core).set_profiling(on);
    }

    /// Sets how finely the profiler divides the world's passes.
    pub fn set_profile_detail(&mut self, detail: ProfileDetail) {
        open(&mut self.core).set_profile_detail(detail);
    }

    /// The profiles of the frames that had finished when the latest began, oldest first, each given once.
    pub fn take_profiles(&mut self) -> Vec<FrameProfile> {
        open(&mut self.core).take_profiles()
    }

    fn begin_frame(&mut self) -> Result<()> {
        let (core, finished) = (open(&mut self.core), self.finished_below.load(Ordering::Acquire).checked_sub(1));
        // SAFETY: the queue has said that those frames have finished, and `submit` marks only what it has submitted.
        unsafe { core.begin_frame(self.next_frame, finished) }?;
        self.next_frame += 1;
        self.imports.sweep(core.resources());
        Ok(())
    }

    fn submit(
        &mut self,
        target: Option<(Target<'_>, RawTraits)>,
        record: impl FnOnce(&mut host::Renderer, vk::CommandBuffer) -> Result<FrameStats>,
    ) -> Result<FrameStats> {
        let (core, device) = (open(&mut self.core), &self.device);
        let encoder = || device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("embrasure") });
        self.imports.check_alive()?;
        // One encoder cannot hold both wgpu's commands and raw ones.
        let (claims, mut raw) = checked(device, || {
            let mut claims = encoder();
            self.imports.claim(&mut claims);
            target.inspect(|(target, traits)| target.claim(&mut claims, *traits));
            (claims.finish(), encoder())
        })?;
        // SAFETY: the buffer is only recorded into.
        let stats = unsafe {
            raw.as_hal_mut::<Vulkan, _, _>(|raw| record(core, raw.ok_or(embrasure::Error::DeviceLost)?.raw_handle()))
        }?;
        let commands = checked(device, || raw.finish())?;
        // wgpu submits both or neither.
        self.last_submission = Some(checked(device, || self.queue.submit([claims, commands]))?);
        core.frame_submitted();

        let (finished_below, next) = (self.finished_below.clone(), self.next_frame);
        self.queue.on_submitted_work_done(move || _ = finished_below.fetch_max(next, Ordering::Release));
        Ok(stats)
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        let wait = |index| self.device.poll(wgpu::PollType::Wait { submission_index: Some(index), timeout: None });
        // If the wait fails a frame may still be running, so nothing is freed.
        if self.last_submission.take().is_none_or(|index| wait(index).is_ok()) {
            // SAFETY: it is not used again.
            unsafe { ManuallyDrop::drop(&mut self.core) };
        }
    }
}
