//! Frames in flight: a command buffer and a fence for each.

use ash::vk;

use super::device::Device;
use crate::error::{Doing, Result};
use crate::gpu::{Gpu, Owned};
use crate::renderer::Renderer;

pub(super) const IN_FLIGHT: usize = 2;

struct FrameSlot {
    pool: Owned<vk::CommandPool>,
    commands: vk::CommandBuffer,
    fence: Owned<vk::Fence>,
    /// The frame that will signal the fence.
    pending: Option<u64>,
}

impl FrameSlot {
    fn new(gpu: &Gpu, queue_family: u32) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default()
            .queue_family_index(queue_family)
            .flags(vk::CommandPoolCreateFlags::TRANSIENT);
        // SAFETY: the family is the device's own, and the buffer comes from the pool just made.
        unsafe {
            let pool = gpu.own("frame commands", gpu.device.create_command_pool(&info, None))?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool.raw()).command_buffer_count(1);
            let commands = gpu.device.allocate_command_buffers(&info).doing("a command buffer")?[0];
            gpu.name(commands, "frame commands");
            Ok(Self {
                pool,
                commands,
                fence: gpu.own("frame done", gpu.device.create_fence(&Default::default(), None))?,
                pending: None,
            })
        }
    }
}

/// The semaphores that a frame waits for and signals.
#[derive(Default)]
pub(super) struct Signals<'a> {
    pub wait: &'a [vk::SemaphoreSubmitInfo<'a>],
    pub signal: &'a [vk::SemaphoreSubmitInfo<'a>],
}

pub(super) struct Frames {
    pub gpu: Gpu,
    /// The oldest first.
    slots: Vec<FrameSlot>,
    next: u64,
    completed: Option<u64>,
}

impl Frames {
    pub fn new(gpu: &Gpu, queue_family: u32) -> Result<Self> {
        Ok(Self {
            gpu: gpu.clone(),
            slots: (0..IN_FLIGHT).map(|_| FrameSlot::new(gpu, queue_family)).collect::<Result<_>>()?,
            next: 0,
            completed: None,
        })
    }

    /// Waits until there is room for one more frame.
    pub fn wait_for_slot(&mut self, device: &Device) -> Result<()> {
        let slot = &mut self.slots[0];
        if slot.pending.is_some() {
            // SAFETY: the fence was submitted, and is reset only once it has signalled.
            unsafe {
                device.raw.wait_for_fences(&[slot.fence.raw()], true, u64::MAX).doing("waiting for a frame")?;
                device.raw.reset_fences(&[slot.fence.raw()]).doing("resetting a fence")?;
            }
            self.completed = self.completed.max(slot.pending.take());
        }
        Ok(())
    }

    /// Waits for every frame, and lets the renderer free and read back what they used.
    pub fn drain(&mut self, device: &Device, renderer: &mut Renderer) -> Result<()> {
        device.wait_idle()?;
        renderer.check_on(&self.gpu)?;
        self.completed = self.next.checked_sub(1);
        // SAFETY: the device is idle.
        unsafe { renderer.begin_frame(self.next, self.completed) }?;
        renderer.resources().context.frame_submitted();
        Ok(())
    }

    /// Records and submits one frame. If `record` fails the frame is abandoned.
    pub fn submit<T>(
        &mut self,
        device: &Device,
        renderer: &mut Renderer,
        signals: Signals<'_>,
        record: impl FnOnce(&mut Renderer, vk::CommandBuffer) -> Result<T>,
    ) -> Result<T> {
        renderer.check_on(&self.gpu)?;
        self.wait_for_slot(device)?;
        let (slot, frame) = (&mut self.slots[0], self.next);
        self.next += 1;
        let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the slot's last frame is complete, as the fences have shown every frame up to `completed` to be.
        unsafe {
            renderer.begin_frame(frame, self.completed)?;
            device.raw.reset_command_pool(slot.pool.raw(), Default::default()).doing("resetting a command pool")?;
            device.raw.begin_command_buffer(slot.commands, &once).doing("beginning a command buffer")?;
        }
        let result =
            match record(renderer, slot.commands).and_then(|result| renderer.check_on(&self.gpu).map(|()| result)) {
                Ok(result) => result,
                // No fence will report this frame, and the next may be refused too, so what it took is given back now.
                Err(error) => return self.drain(device, renderer).and(Err(error)),
            };
        let commands = [vk::CommandBufferSubmitInfo::default().command_buffer(slot.commands)];
        let batch = vk::SubmitInfo2::default().command_buffer_infos(&commands);
        let batch = batch.wait_semaphore_infos(signals.wait).signal_semaphore_infos(signals.signal);
        // SAFETY: the buffer is recording, and the fence is unsignalled.
        unsafe {
            device.raw.end_command_buffer(slot.commands).doing("ending a command buffer")?;
            device.raw.queue_submit2(device.queue, &[batch], slot.fence.raw()).doing("submitting a frame")?;
        }
        slot.pending = Some(frame);
        self.slots.rotate_left(1);
        renderer.resources().context.frame_submitted();
        Ok(result)
    }
}
