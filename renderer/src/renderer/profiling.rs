//! The renderer's side of the profiler.

use ash::vk;

use super::Renderer;
use crate::error::Result;
use crate::gpu::{ProfileDetail, ScopeMark};
use crate::timing::FrameProfile;

/// A scope that [`Renderer::begin_scope`] has begun. A frame in which one is never ended has no profile.
#[must_use = "give it to Renderer::end_scope"]
#[derive(Debug)]
pub struct HostScope(ScopeMark);

impl Renderer {
    /// Switches the profiler on or off, from the next frame. Debug labels are written either way.
    pub fn set_profiling(&mut self, on: bool) {
        self.resources.context.timeline.set_enabled(on);
    }

    /// Sets how finely the profiler divides the world's passes.
    pub fn set_profile_detail(&mut self, detail: ProfileDetail) {
        self.resources.context.timeline.set_detail(detail);
    }

    /// The profiles of the frames that have completed since the last call, oldest first. It never waits.
    pub fn take_profiles(&mut self) -> Vec<FrameProfile> {
        let context = &self.resources.context;
        self.profiler.resolve(context.timeline.take_finished(), &context.gpu.facts)
    }

    /// Times and labels whatever `record` records, as a scope of the host's own. Scopes nest.
    ///
    /// # Safety
    /// `commands` is recording, and `inside_pass` says truly whether it is inside a render pass, as it is again when
    /// `record` returns. A scope inside a pass is timed only if this frame has already called Embrasure outside one.
    pub unsafe fn scope<T>(
        &mut self,
        commands: vk::CommandBuffer,
        name: &str,
        inside_pass: bool,
        record: impl FnOnce(&mut Self) -> T,
    ) -> Result<T> {
        self.check_on(&self.gpu)?;
        // SAFETY: the caller's promise.
        let encoder = unsafe { self.resources.context.encoder(commands) }?;
        // SAFETY: as above.
        let HostScope(mark) = unsafe { self.begin_scope(commands, name, inside_pass) }?;
        let result = record(self);
        encoder.end_scope(mark);
        Ok(result)
    }

    /// Begins a scope of the host's own, inside whichever this thread has begun and not ended.
    ///
    /// # Safety
    /// `commands` is recording, and `inside_pass` says truly whether it is inside a render pass. If no other call has
    /// yet been made outside a pass in this frame, `commands` runs before the frame's other command buffers.
    pub unsafe fn begin_scope(&self, commands: vk::CommandBuffer, name: &str, inside_pass: bool) -> Result<HostScope> {
        self.check_on(&self.gpu)?;
        // SAFETY: the caller's promise.
        let encoder = unsafe { self.resources.context.encoder(commands) }?;
        if !inside_pass {
            encoder.arm_timeline()?;
        }
        Ok(HostScope(encoder.begin_scope(name, inside_pass)))
    }

    /// Ends a scope.
    ///
    /// # Safety
    /// `commands` is recording in the frame in which this renderer began the scope, and runs after that beginning. It is
    /// inside a render pass only if the beginning was. A scope that began in a secondary command buffer ends there.
    pub unsafe fn end_scope(&self, commands: vk::CommandBuffer, scope: HostScope) -> Result<()> {
        self.check_on(&self.gpu)?;
        // SAFETY: the caller's promise.
        unsafe { self.resources.context.encoder(commands) }?.end_scope(scope.0);
        Ok(())
    }
}
