//! Recording a canvas.

use std::mem::MaybeUninit;
use std::sync::RwLock;

use embrasure::glam::Affine2;
use embrasure::ui::{Canvas, Clip, Group, Mask, SoftMask};

use crate::error::{EmbResult, Result, guard, invalid};
use crate::handles::{Handle, Shared, handle};
use crate::pointers::{Choice, Growing, choice, or_default, put, read, value};
use crate::shapes::{self, EmbPaint, EmbShape};
use crate::values::{EmbColor, EmbRect, EmbVec2};
use crate::vulkan::*;

/// A list of things to paint under nested masks. It needs no GPU. Each push lasts until its `emb_pop`.
///
/// A shape or a number that it refuses fails that call, each later one and any frame, until `emb_begin_canvas`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct EmbCanvas {
    id: u64,
}
handle!(EmbCanvas, RwLock<SizedCanvas>);

#[derive(Default)]
pub(crate) struct SizedCanvas {
    pub canvas: Canvas,
    size: Option<(VkExtent2D, f32)>,
}

/// Records what `describe` returns, unless that fails.
fn record<T>(canvas: EmbCanvas, describe: impl FnOnce() -> Result<T>, add: impl FnOnce(&mut Canvas, T)) -> EmbResult {
    guard(|| {
        canvas.change(|SizedCanvas { canvas, .. }| {
            add(canvas, describe()?);
            canvas.fault().map_or(Ok(()), |fault| Err(fault.clone().into()))
        })
    })
}

/// Makes an empty canvas, whose units are pixels from the top left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_create_canvas(canvas: *mut EmbCanvas) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe { put(canvas, || Ok(EmbCanvas::issue(RwLock::default()))) })
}

/// Destroys it.
#[unsafe(no_mangle)]
pub extern "C" fn emb_destroy_canvas(canvas: EmbCanvas) -> EmbResult {
    guard(|| canvas.revoke().map(drop))
}

/// Empties it for a frame of `extent` pixels, with `scale` pixels to a unit (1).
#[unsafe(no_mangle)]
pub extern "C" fn emb_begin_canvas(canvas: EmbCanvas, extent: VkExtent2D, scale: f32) -> EmbResult {
    guard(|| {
        canvas.change(|SizedCanvas { canvas, size }| {
            // Clearing keeps its memory. It forgets a fault too, so a size that is one must not be remembered.
            match size.take() == Some((extent, scale)) {
                true => canvas.clear(),
                false => *canvas = Canvas::sized(extent.into(), or_default(scale, 1.0)),
            }
            canvas.check()?;
            *size = Some((extent, scale));
            Ok(())
        })
    })
}

/// Paints a shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_fill(canvas: EmbCanvas, shape: *const EmbShape, paint: *const EmbPaint) -> EmbResult {
    // SAFETY: the caller's promise.
    let describe = || unsafe { Ok((shapes::shape(shape)?, shapes::paint(paint)?)) };
    record(canvas, describe, |canvas, (shape, paint)| canvas.fill(shape, paint))
}

/// How a mask lets its content through.
#[repr(u32)]
#[derive(Clone, Copy, PartialEq)]
pub enum EmbMaskMode {
    /// Inside its shape. An image or a text is cut at an alpha of a half, and takes a stencil level.
    Shape = 0,
    /// By the alpha of its shape in its paint.
    Alpha = 1,
    /// By that alpha times the luminance, as in SVG.
    Luminance = 2,
}
// SAFETY: its variants count from zero.
unsafe impl Choice for EmbMaskMode {
    const COUNT: u32 = 3;
}

/// A mask.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbMaskDesc {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// How it lets its content through.
    pub mode: MaybeUninit<EmbMaskMode>,
    /// Its shape, which is not painted.
    pub shape: *const EmbShape,
    /// The paint whose alpha or luminance counts.
    pub paint: *const EmbPaint,
    /// Fades the edge of a rectangle or an ellipse over this distance, in `EMB_MASK_MODE_SHAPE`.
    pub feather: f32,
    /// Shows what it would hide, and hides what it would show.
    pub inverted: bool,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbMaskDesc {}

/// Shows what follows only where this mask and all outer ones allow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_push_mask(canvas: EmbCanvas, mask: *const EmbMaskDesc) -> EmbResult {
    // SAFETY: the caller's promise.
    let describe = || unsafe {
        let desc = read(mask)?;
        let mode = choice(desc.mode)?;
        if mode != EmbMaskMode::Shape && desc.feather != 0.0 {
            return Err(invalid("only a mask in EMB_MASK_MODE_SHAPE can have a feather"));
        }
        Ok((desc, mode, shapes::shape(desc.shape)?, shapes::paint(desc.paint)?))
    };
    record(canvas, describe, |canvas, (desc, mode, shape, paint)| {
        if mode == EmbMaskMode::Shape {
            let mask = if desc.feather == 0.0 { Mask::new(shape) } else { Mask::new(shape).feather(desc.feather) };
            return canvas.push_mask(if desc.inverted { mask.inverted() } else { mask });
        }
        let soft = if mode == EmbMaskMode::Alpha { SoftMask::alpha() } else { SoftMask::luminance() };
        canvas.push_soft_mask(if desc.inverted { soft.inverted() } else { soft }, |source| source.fill(shape, paint));
    })
}

/// Shows what follows only inside a rectangle, fading out over `softness` inside its edges.
#[unsafe(no_mangle)]
pub extern "C" fn emb_push_clip(canvas: EmbCanvas, rect: EmbRect, softness: EmbVec2) -> EmbResult {
    record(canvas, || Ok(Clip::new(rect.into()).softness(softness.into())), Canvas::push_clip)
}

/// Transforms what follows, before the outer transforms, by the six numbers of SVG's `matrix(a, b, c, d, e, f)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_push_transform(canvas: EmbCanvas, matrix: *const f32) -> EmbResult {
    // SAFETY: the caller's promise.
    let describe = || unsafe { value("matrix", matrix.cast::<[f32; 6]>()) };
    record(canvas, describe, |canvas, matrix| canvas.push_transform(Affine2::from_cols_array(&matrix)))
}

/// What is done to several draws as one picture.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbGroupDesc {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// Fades it, from 0 up to 1: one minus its opacity.
    pub transparency: f32,
    /// Blurs it by this sigma.
    pub blur: f32,
    /// The colour of its shadow (it has none).
    pub shadow_color: EmbColor,
    /// How far that is moved.
    pub shadow_offset: EmbVec2,
    /// The sigma by which that is blurred.
    pub shadow_blur: f32,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbGroupDesc {}

/// Joins what follows into one picture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_push_group(canvas: EmbCanvas, group: *const EmbGroupDesc) -> EmbResult {
    // SAFETY: the caller's promise.
    record(
        canvas,
        || unsafe { read(group) },
        |canvas, desc| {
            let group = Group::new().opacity(1.0 - desc.transparency).blur(desc.blur);
            let shadowed = group.drop_shadow(desc.shadow_offset.into(), desc.shadow_blur, desc.shadow_color.into());
            canvas.push_group(if desc.shadow_color.a == 0.0 { group } else { shadowed });
        },
    )
}

/// Undoes the latest push of any kind.
#[unsafe(no_mangle)]
pub extern "C" fn emb_pop(canvas: EmbCanvas) -> EmbResult {
    record(canvas, || Ok(()), |canvas, ()| canvas.pop())
}

/// Gives the id of the topmost draw that has one at `pixel`, or 0. It follows the true shape of draws and masks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_hit_test(canvas: EmbCanvas, pixel: EmbVec2, id: *mut u64) -> EmbResult {
    let test = |sized: &SizedCanvas| Ok(sized.canvas.hit_test(pixel.into()).map_or(0, |hit| hit.id));
    // SAFETY: the caller's promise.
    guard(|| unsafe { put(id, || canvas.read(test)) })
}
