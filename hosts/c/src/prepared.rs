//! Drawing inside a host's own pass.

use std::collections::HashMap;
use std::ffi::c_void;
use std::sync::{Mutex, MutexGuard, TryLockError};

use embrasure::host::{LampBinding, Phase, Prepared, PreparedFog, View};

use crate::device::{Adopted, EmbRenderer, present};
use crate::error::{EmbResult, Result, guard, invalid};
use crate::handles::{Handle, handle};
use crate::pointers::{fill, put};
use crate::views::{EmbView, NamedView};
use crate::vulkan::*;
use crate::world::NamedWorld;

/// What is ready to be drawn inside your pass. It lasts until `emb_frame_submitted` or the next `emb_begin_frame`.
///
/// Drawing leaves the bound pipeline, sets, buffers and dynamic state undefined. Where it needs the stencil, it first
/// zeroes the bits that the frame does not reserve.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct EmbPrepared {
    id: u64,
}
handle!(EmbPrepared, Ready);

pub(crate) struct Ready {
    /// Locked while a callback runs, which is why all that a callback may ask for is kept beside it.
    drawing: Mutex<Drawing>,
    views: Vec<NamedView>,
    view_records: Option<VkDescriptorBufferInfo>,
    pub lamps: HashMap<u32, LampBinding>,
}

enum Drawing {
    Frame(Box<Prepared>),
    Fog(Box<PreparedFog>),
}

impl Ready {
    pub fn of_frame(made: Prepared, world: Option<&NamedWorld>, with_lamps: bool) -> Self {
        let lit = made.views().iter().filter(|_| with_lamps);
        Self {
            views: made.views().iter().filter_map(|view| Some(NamedView::new(view, world?))).collect(),
            view_records: made.view_records(),
            lamps: lit.filter_map(|view| Some((view.space.0, made.lamps(view.space)?))).collect(),
            drawing: Mutex::new(Drawing::Frame(Box::new(made))),
        }
    }

    pub fn of_fog(made: PreparedFog) -> Self {
        let drawing = Mutex::new(Drawing::Fog(Box::new(made)));
        Self { drawing, views: Vec::new(), view_records: None, lamps: HashMap::new() }
    }

    fn drawing(&self) -> Result<MutexGuard<'_, Drawing>> {
        match self.drawing.try_lock() {
            Ok(drawing) => Ok(drawing),
            // Drawing changes nothing in it.
            Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => Err(invalid("an EmbPrepared is being drawn; let that call return first")),
        }
    }

    pub fn check_idle(&self) -> Result {
        self.drawing().map(drop)
    }

    pub fn issue(self, renderer: EmbRenderer, adopted: &mut Adopted) -> EmbPrepared {
        *adopted.prepared.push_mut(EmbPrepared::issue_under(renderer.id(), self))
    }
}

/// Says how many views there are, so that you can cull for each before anything is drawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_count_views(prepared: EmbPrepared, count: *mut u32) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe { put(count, || Ok(prepared.get()?.views.len() as u32)) })
}

/// Gives one of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_get_view(prepared: EmbPrepared, index: u32, view: *mut EmbView) -> EmbResult {
    let find = || {
        let views = &prepared.get()?.views;
        let missing = || invalid(format!("there is no view {index}, as there are {}", views.len()));
        views.get(index as usize).map(NamedView::for_c).ok_or_else(missing)
    };
    // SAFETY: the caller's promise.
    guard(|| unsafe { fill(view, find) })
}

/// Gives the storage buffer with which `embrasure/v1/views.glsl` rebuilds what a pixel shows while the portals are
/// open. Only a world from `emb_prepare_passes` has one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_get_view_records(
    prepared: EmbPrepared,
    records: *mut VkDescriptorBufferInfo,
) -> EmbResult {
    let missing = || invalid("only a world that was given to emb_prepare_passes has view records");
    // SAFETY: the caller's promise.
    guard(|| unsafe { put(records, || prepared.get()?.view_records.ok_or_else(missing)) })
}

/// What you are asked to draw in a view. Draw nothing in a phase that you do not know.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EmbPhase {
    /// Its opaque objects, with depth written, before its portals open.
    Opaque = 0,
    /// Its sky, wherever the depth is still the far one.
    Sky = 1,
    /// Its blended objects, back to front.
    Blended = 2,
}

/// Draws your scene in one view. Viewport and scissor are set; bind all else, and apply the view's stencil state. It
/// stays in the subpass, and neither throws nor jumps out.
pub type EmbDrawView = Option<
    unsafe extern "C" fn(user_data: *mut c_void, commands: VkCommandBuffer, view: *const EmbView, phase: EmbPhase),
>;

fn draw(
    prepared: EmbPrepared,
    commands: VkCommandBuffer,
    record: impl FnOnce(&Ready, &Drawing) -> Result,
) -> EmbResult {
    guard(|| {
        let (ready, _) = (prepared.get()?, present("the VkCommandBuffer", commands)?);
        record(&ready, &*ready.drawing()?)
    })
}

impl Drawing {
    fn frame(&self) -> Result<&Prepared> {
        match self {
            Self::Frame(frame) => Ok(frame),
            Self::Fog(_) => Err(invalid("this EmbPrepared came from emb_prepare_fog; draw it with emb_draw_fog")),
        }
    }
}

/// A caller's callback, as the library takes one.
unsafe fn calling(
    ready: &Ready,
    commands: VkCommandBuffer,
    draw_view: EmbDrawView,
    user_data: *mut c_void,
) -> Result<impl FnMut(&View, Phase)> {
    let draw_view = draw_view.ok_or_else(|| invalid("draw_view is null"))?;
    Ok(move |view: &View, phase| {
        let phase = match phase {
            Phase::Opaque => EmbPhase::Opaque,
            Phase::Sky => EmbPhase::Sky,
            Phase::Blended => EmbPhase::Blended,
            _ => return,
        };
        // SAFETY: the caller's promise.
        unsafe { draw_view(user_data, commands, &ready.views[view.index].as_in_pass(view), phase) };
    })
}

/// Draws the portals, and calls `draw_view` for each view and phase, so that your scene shows through them. `commands`
/// is recording inside the pass that this was prepared for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_draw_world(
    prepared: EmbPrepared,
    commands: VkCommandBuffer,
    draw_view: EmbDrawView,
    user_data: *mut c_void,
) -> EmbResult {
    draw(prepared, commands, |ready, drawing| {
        // SAFETY: the caller's promise.
        unsafe { drawing.frame()?.draw_world_with(commands, calling(ready, commands, draw_view, user_data)?) };
        Ok(())
    })
}

/// As `emb_draw_world`, inside the `pass` at this place among those given to `emb_prepare_passes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_draw_pass(
    prepared: EmbPrepared,
    commands: VkCommandBuffer,
    pass: usize,
    draw_view: EmbDrawView,
    user_data: *mut c_void,
) -> EmbResult {
    // SAFETY: the caller's promise.
    draw(prepared, commands, |ready, drawing| unsafe {
        Ok(drawing.frame()?.draw_pass(commands, pass, calling(ready, commands, draw_view, user_data)?)?)
    })
}

/// Draws the frame's canvas, inside the pass that this was prepared for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_draw_canvas(prepared: EmbPrepared, commands: VkCommandBuffer) -> EmbResult {
    // SAFETY: the caller's promise.
    draw(prepared, commands, |_, drawing| drawing.frame().map(|frame| unsafe { frame.draw_ui(commands) }))
}

/// Draws what `emb_prepare_fog` made, inside the pass that it was prepared for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_draw_fog(prepared: EmbPrepared, commands: VkCommandBuffer) -> EmbResult {
    draw(prepared, commands, |_, drawing| {
        let Drawing::Fog(fog) = drawing else {
            return Err(invalid("this EmbPrepared has no fog; make one with emb_prepare_fog"));
        };
        // SAFETY: the caller's promise.
        unsafe { fog.draw(commands) };
        Ok(())
    })
}
