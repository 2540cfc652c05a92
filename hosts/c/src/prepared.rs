//! Drawing inside a host's own pass.

use std::collections::HashMap;
use std::ffi::c_void;
use std::sync::{Mutex, MutexGuard, TryLockError};

use embrasure::host::{HostDepth, LampBinding, PassLayout, Phase, Prepared, PreparedFog};

use crate::device::{Adopted, EmbRenderer, msaa, present};
use crate::error::{EmbResult, Result, guard, invalid};
use crate::fog::{EmbFogOverlay, overlay};
use crate::frame::{EmbCamera, EmbFrameDesc, camera};
use crate::handles::{Exclusive, Handle, handle};
use crate::pointers::{Growing, fill, or_default, put, read, slice};
use crate::views::{EmbView, NamedView};
use crate::vulkan::*;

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
    pub lamps: HashMap<u32, LampBinding>,
}

enum Drawing {
    Frame(Box<Prepared>),
    Fog(Box<PreparedFog>),
}

impl Ready {
    fn drawing(&self) -> Result<MutexGuard<'_, Drawing>> {
        match self.drawing.try_lock() {
            Ok(drawing) => Ok(drawing),
            // Drawing changes nothing in it.
            Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => {
                Err(invalid("an EmbPrepared is being drawn; let emb_draw_world return first"))
            }
        }
    }

    pub fn check_idle(&self) -> Result {
        self.drawing().map(drop)
    }

    fn issue(self, renderer: EmbRenderer, adopted: &mut Adopted) -> EmbPrepared {
        *adopted.prepared.push_mut(EmbPrepared::issue_under(renderer.id(), self))
    }
}

/// A render pass of yours, or dynamic rendering. Embrasure writes the first colour attachment alone.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbPassDesc {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// The format of each colour attachment.
    pub color_formats: *const VkFormat,
    /// How many there are.
    pub color_count: usize,
    /// The depth-stencil attachment's (none). A world needs depth, and an open portal a stencil.
    pub depth_stencil_format: VkFormat,
    /// The attachments' sample count (1).
    pub samples: u32,
    /// The render pass (dynamic rendering).
    pub render_pass: VkRenderPass,
    /// Its subpass.
    pub subpass: u32,
    /// The part of the attachments to draw in.
    pub area: VkRect2D,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbPassDesc {}

unsafe fn described(pass: *const EmbPassDesc) -> Result<(PassLayout, VkRect2D)> {
    // SAFETY: the caller's promise.
    let pass = unsafe { read(pass) }?;
    // SAFETY: as above.
    let layout = PassLayout::new(unsafe { slice("color_formats", pass.color_formats, pass.color_count) }?)
        .depth_stencil(pass.depth_stencil_format)
        .msaa(msaa(or_default(pass.samples, 1))?)
        .render_pass(pass.render_pass, pass.subpass);
    Ok((layout, pass.area))
}

/// Plans a frame for `pass`, and records its uploads, compute work and shadows. `commands` is recording, outside any
/// pass, and runs before that one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_prepare(
    renderer: EmbRenderer,
    commands: VkCommandBuffer,
    frame: *const EmbFrameDesc,
    pass: *const EmbPassDesc,
    prepared: *mut EmbPrepared,
) -> EmbResult {
    // SAFETY: the caller's promise.
    let prepare = |adopted: &mut Adopted| unsafe {
        let (commands, desc) = (present("the VkCommandBuffer", commands)?, read(frame)?);
        let (layout, area) = described(pass)?;
        let ready = desc.locked(|frame, world| {
            let made = adopted.renderer.prepare(commands, frame, layout, area)?;
            let views = made.views().iter().filter_map(|view| Some(NamedView::new(view, world?))).collect();
            let lit = made.views().iter().filter(|_| desc.lamps);
            let lamps = lit.filter_map(|view| Some((view.space.0, made.lamps(view.space)?))).collect();
            Ok(Ready { views, lamps, drawing: Mutex::new(Drawing::Frame(Box::new(made))) })
        })?;
        Ok(ready.issue(renderer, adopted))
    };
    // SAFETY: the caller's promise.
    guard(|| unsafe { put(prepared, || renderer.with(prepare)) })
}

/// As `emb_prepare`, for fog over whatever you drew through `camera`, with no change to your shaders. It is drawn in a
/// later pass, which does not write that depth. `depth` is a view of the depth aspect alone, with as many samples as
/// the pass, and is then in `depth_layout`. A portal is fogged as the surface that it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_prepare_fog(
    renderer: EmbRenderer,
    commands: VkCommandBuffer,
    fog: *const EmbFogOverlay,
    camera: *const EmbCamera,
    depth: VkImageView,
    depth_layout: VkImageLayout,
    pass: *const EmbPassDesc,
    prepared: *mut EmbPrepared,
) -> EmbResult {
    // SAFETY: the caller's promise.
    let prepare = |adopted: &mut Adopted| unsafe {
        let (commands, (_, fog)) = (present("the VkCommandBuffer", commands)?, overlay(fog)?);
        let depth = HostDepth::new(present("the depth's VkImageView", depth)?, depth_layout);
        let (layout, area) = described(pass)?;
        let made = adopted.renderer.prepare_fog(commands, &fog, &self::camera(camera)?, depth, layout, area)?;
        let drawing = Mutex::new(Drawing::Fog(Box::new(made)));
        Ok(Ready { drawing, views: Vec::new(), lamps: HashMap::new() }.issue(renderer, adopted))
    };
    // SAFETY: the caller's promise.
    guard(|| unsafe { put(prepared, || renderer.with(prepare)) })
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
        let draw_view = draw_view.ok_or_else(|| invalid("draw_view is null"))?;
        // SAFETY: the caller's promise.
        unsafe {
            drawing.frame()?.draw_world_with(commands, |view, phase| {
                let phase = match phase {
                    Phase::Opaque => EmbPhase::Opaque,
                    Phase::Sky => EmbPhase::Sky,
                    Phase::Blended => EmbPhase::Blended,
                    _ => return,
                };
                draw_view(user_data, commands, &ready.views[view.index].for_c(), phase);
            });
        }
        Ok(())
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
