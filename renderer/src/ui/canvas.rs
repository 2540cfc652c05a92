//! Records draws and masks.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::fault::CanvasFault;
use super::group::{BlendMode, GroupEffect};
use super::mask::{Clip, Mask};
use super::material::{Callback, CallbackInfo};
use super::paint::{Blend, Paint};
use super::recording::{CanvasRecording, Draw, DrawContent, EDGE, Fade, MaskNode};
use super::rect::{self, Rect};
use super::shape::{Shape, ShapeKind};
use super::vector::style::PathStyle;
use crate::color::Color;
use crate::error::{Error, Result, check_finite, check_limit, check_positive};
use crate::extent::Extent;

/// In segments. Merging the overlaps of a longer stroke on the CPU can take quadratic time.
const LONGEST_MERGED_STROKE: usize = 256;

/// A list of things to paint under nested masks, in order. Build it afresh each frame, or keep it.
///
/// Each `push_*` lasts until its [`pop`](Self::pop); the methods that take a closure do both. Recording needs no GPU
/// and returns no errors: the first fault is kept, and fails [`check`](Self::check) and any frame given this canvas.
///
/// ```
/// use embrasure::ui::{Canvas, Paint, Rect, Shape};
/// use embrasure::{Color, glam::Vec2};
///
/// let corner = Rect::new(0.0, 0.0, 100.0, 100.0);
/// let mut canvas = Canvas::new();
/// canvas.masked(Shape::ellipse(corner), |canvas| canvas.fill(corner, Paint::new(Color::WHITE).id(7)));
///
/// assert_eq!(canvas.hit_test(Vec2::new(50.0, 50.0)).map(|hit| hit.id), Some(7));
/// assert_eq!(canvas.hit_test(Vec2::new(5.0, 5.0)), None);
/// ```
#[derive(Clone, Debug)]
pub struct Canvas {
    pub(crate) recording: CanvasRecording,
    pub(super) batching: bool,
    pub(super) state: RecordingState,
    pub(super) pushed: Vec<RecordingState>,
    pub(super) open: Vec<OpenGroup>,
    fault: Option<Error>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct RecordingState {
    pub transform: Affine2,
    pub mask: Option<usize>,
    pub group: Option<u32>,
    /// In pixels: what can show of the group, or of the canvas.
    pub visible: Rect,
    /// The group and the pixels that an escape leads to.
    pub outermost: (Option<u32>, Rect),
    /// Of all the groups that an escape leaves.
    pub opacity: f32,
    pub layer: i32,
    pub smooth: bool,
    pub open_groups: usize,
    pub mask_depth: usize,
    pub clip_depth: usize,
}

/// A group that is still being recorded.
#[derive(Clone, Copy, Debug)]
pub(super) struct OpenGroup {
    pub group: usize,
    /// The draw that shows it, and the pixels that this may touch.
    pub picture: Option<(usize, Rect)>,
    pub first_draw: usize,
    pub first_mask: usize,
}

impl Default for Canvas {
    fn default() -> Self {
        Self::new()
    }
}

impl Canvas {
    /// How deep masks nest. Clips nest as deep again.
    pub const MAX_DEPTH: usize = 255;

    /// How deep groups and soft masks nest.
    pub const MAX_GROUP_DEPTH: usize = 512;

    /// An empty canvas whose units are pixels, from the top left of whatever it is drawn to.
    pub fn new() -> Self {
        Self::showing(Rect::EVERYTHING)
    }

    /// An empty canvas of `extent` pixels, with `scale` pixels to a unit: the display's scale factor.
    pub fn sized(extent: Extent, scale: f32) -> Self {
        let mut canvas = Self::showing(Rect { min: Vec2::ZERO, max: extent.as_vec2() });
        if canvas.accept(check_positive("a canvas's display scale", scale)) {
            canvas.state.transform = Affine2::from_scale(Vec2::splat(scale));
        }
        canvas
    }

    fn showing(visible: Rect) -> Self {
        let (transform, mask, group, layer, open_groups, mask_depth, clip_depth) = Default::default();
        let (outermost, opacity, smooth) = ((None, visible), 1.0, true);
        let state = RecordingState {
            transform,
            mask,
            group,
            visible,
            outermost,
            opacity,
            layer,
            smooth,
            open_groups,
            mask_depth,
            clip_depth,
        };
        Self {
            recording: CanvasRecording::default(),
            batching: true,
            state,
            pushed: Vec::new(),
            open: Vec::new(),
            fault: None,
        }
    }

    /// Empties it for the next frame, keeping its extent, its scale and its memory.
    pub fn clear(&mut self) {
        self.state = self.pushed.first().copied().unwrap_or(self.state);
        self.recording.draws.clear();
        self.recording.masks.clear();
        self.recording.groups.clear();
        self.open.clear();
        self.pushed.clear();
        self.fault = None;
    }

    /// Switches off the merging and reordering of draws, so that a GPU debugger shows them one by one.
    pub fn set_batching(&mut self, batching: bool) {
        self.batching = batching;
    }

    /// With `false`, the paths that follow are triangles, and as masks take a stencil level: only MSAA then smooths their
    /// edges, and those that abut leave no seam. It lasts until the pop that ends the current push.
    pub fn set_smoothing(&mut self, smooth: bool) {
        self.state.smooth = smooth;
    }

    /// Paints a shape, an image, a text or a mesh.
    pub fn fill(&mut self, shape: impl Into<Shape>, paint: impl Into<Paint>) {
        self.fill_with(shape.into(), paint.into(), DrawContent::Paint);
    }

    pub(super) fn fill_with(&mut self, shape: Shape, paint: Paint, content: DrawContent) {
        let (shape, transform) = shape.unwrapped(self.state.transform);
        let smooth = self.state.smooth && !paint.is_all_or_nothing();
        if !needs_mask_to_fill(&shape, &paint, smooth) {
            return self.add_draw(shape, paint, transform, content);
        }
        let cover = match rect::inverse(&transform).filter(|_| smooth && !shape.bounds().is_empty()) {
            Some(inverse) => shape.bounds().grown((inverse.x_axis.abs() + inverse.y_axis.abs()) * 2.0 * EDGE),
            None => shape.bounds(),
        };
        self.push().transform = transform;
        self.masked(shape, |canvas| {
            canvas.add_draw(cover.intersection(Rect::EVERYTHING).into(), paint, transform, content)
        });
        self.pop();
    }

    /// Lets the caller record its own Vulkan commands at this place in the order, to draw within `rect`.
    ///
    /// Every enclosing mask but an upright rectangle then takes a stencil level too, so that the callback can keep to
    /// it. A group, or a canvas that stands in the world, cannot have callbacks.
    pub fn callback(&mut self, rect: Rect, record: impl Fn(&CallbackInfo) + Send + Sync + 'static) {
        self.add_draw(
            rect.into(),
            Color::WHITE.into(),
            self.state.transform,
            DrawContent::Callback(Callback(Arc::new(record))),
        );
    }

    /// Shows what follows only where the mask and all outer masks allow.
    pub fn push_mask(&mut self, mask: impl Into<Mask>) {
        let mut mask = mask.into();
        if let Some(paint) = mask.shown.take() {
            self.fill(&mask.shape, *paint);
        }
        self.push().mask_depth += 1;
        if self.accept(check_limit("the depth of nested masks", self.state.mask_depth, Self::MAX_DEPTH)) {
            self.add_mask(mask, self.state.transform, None);
        }
    }

    /// Shows what follows only inside a rectangle, and within all outer masks.
    pub fn push_clip(&mut self, clip: impl Into<Clip>) {
        self.push().clip_depth += 1;
        if self.accept(check_limit("the depth of nested clips", self.state.clip_depth, Self::MAX_DEPTH)) {
            self.add_mask(clip.into().into_mask(), self.state.transform, None);
        }
    }

    /// Transforms what follows, before the outer transforms.
    pub fn push_transform(&mut self, transform: Affine2) {
        let combined = self.push().transform * transform;
        if self.accept(check_finite("a canvas transform", combined.is_finite())) {
            self.state.transform = combined;
        }
    }

    /// Frees what follows from every outer mask and clip. It keeps its transform and its place in the order.
    /// It leaves the groups around it too, to be drawn after them, and keeps only their opacity.
    pub fn push_escape(&mut self) {
        let state = self.push();
        (state.mask, state.mask_depth, state.clip_depth) = (None, 0, 0);
        (state.group, state.visible) = state.outermost;
        let opacity = std::mem::replace(&mut state.opacity, 1.0);
        if opacity < 1.0 {
            self.open_group(GroupEffect::None, opacity, BlendMode::Normal);
        }
    }

    /// Paints and hits what follows `raise` layers above the current one, or below it if negative.
    /// Within a layer, the order is that of recording.
    pub fn push_layer(&mut self, raise: i32) {
        let state = self.push();
        state.layer = state.layer.saturating_add(raise);
    }

    /// Undoes the latest push of any kind.
    pub fn pop(&mut self) {
        match self.pushed.pop() {
            Some(state) => {
                self.state = state;
                while self.open.len() > state.open_groups
                    && let Some(group) = self.open.pop()
                {
                    self.close_group(group);
                }
            }
            None => {
                _ = self.accept(Err(Error::invalid(
                    "a canvas",
                    format_args!("has a pop with no push, after {} draws", self.recording.draws.len()),
                )))
            }
        }
    }

    /// Records `content` between [`push_mask`](Self::push_mask) and its pop.
    pub fn masked<T>(&mut self, mask: impl Into<Mask>, content: impl FnOnce(&mut Self) -> T) -> T {
        self.push_mask(mask);
        self.then_pop(content)
    }

    /// Records `content` between [`push_clip`](Self::push_clip) and its pop.
    pub fn clipped<T>(&mut self, clip: impl Into<Clip>, content: impl FnOnce(&mut Self) -> T) -> T {
        self.push_clip(clip);
        self.then_pop(content)
    }

    /// Records `content` between [`push_transform`](Self::push_transform) and its pop.
    pub fn transformed<T>(&mut self, transform: Affine2, content: impl FnOnce(&mut Self) -> T) -> T {
        self.push_transform(transform);
        self.then_pop(content)
    }

    /// Records `content` between [`push_escape`](Self::push_escape) and its pop.
    pub fn escaped<T>(&mut self, content: impl FnOnce(&mut Self) -> T) -> T {
        self.push_escape();
        self.then_pop(content)
    }

    /// Records `content` between [`push_layer`](Self::push_layer) and its pop.
    pub fn layered<T>(&mut self, raise: i32, content: impl FnOnce(&mut Self) -> T) -> T {
        self.push_layer(raise);
        self.then_pop(content)
    }

    /// From the current units to pixels.
    pub fn transform(&self) -> Affine2 {
        self.state.transform
    }

    /// In the current units, a rectangle outside which nothing drawn now would show, so that a long list can skip
    /// its other rows. It takes in the masks, the clips and the extent given to [`sized`](Self::sized).
    pub fn visible_rect(&self) -> Rect {
        let to_local = rect::inverse(&self.state.transform);
        let visible = to_local.map(|to_local| self.visible_pixels().transformed(&to_local));
        visible.map(|rect| rect.intersection(Rect::EVERYTHING)).filter(|rect| !rect.is_empty()).unwrap_or_default()
    }

    /// The first fault so far, for a caller that wants to know which call made it.
    pub fn fault(&self) -> Option<&Error> {
        self.fault.as_ref()
    }

    /// Reports the first fault in what was recorded.
    ///
    /// # Errors
    /// An unmatched push or pop, nesting past [`MAX_DEPTH`](Self::MAX_DEPTH), or an invalid shape, paint or transform.
    pub fn check(&self) -> Result<()> {
        match &self.fault {
            Some(fault) => Err(fault.clone()),
            None if self.pushed.is_empty() => Ok(()),
            None => Err(Error::invalid(
                "a canvas",
                format_args!("has a push with no pop; it ends {} deep", self.pushed.len()),
            )),
        }
    }

    pub(super) fn visible_pixels(&self) -> Rect {
        self.state.mask.map_or(self.state.visible, |mask| self.recording.masks[mask].bounds)
    }

    pub(super) fn push(&mut self) -> &mut RecordingState {
        self.pushed.push(self.state);
        &mut self.state
    }

    pub(super) fn then_pop<T>(&mut self, content: impl FnOnce(&mut Self) -> T) -> T {
        let result = content(self);
        self.pop();
        result
    }

    /// Keeps the first fault.
    pub(super) fn accept(&mut self, outcome: Result<()>) -> bool {
        outcome.map_err(|fault| _ = self.fault.get_or_insert(fault)).is_ok()
    }

    /// The pixels that a shape may touch, if it may stray `reach` units.
    fn measure(&mut self, shape: &Shape, transform: &Affine2, reach: f32, smooth: bool) -> Rect {
        let bounds = shape.bounds().inset(-reach).transformed(transform);
        let fault = match shape.0 {
            ShapeKind::Invalid(fault) => fault,
            // `EVERYTHING` is a fair thing to fill at any scale, so only an overflow is a fault here.
            _ if !reach.is_finite() => &CanvasFault("a material's reach", "is not finite"),
            _ if !bounds.size().is_finite() => &CanvasFault("a shape", "is not finite under the canvas's transform"),
            ShapeKind::Rounded(rounded) if !rounded.is_crisp(transform) => return bounds.inset(-EDGE),
            ShapeKind::Path(..) | ShapeKind::Compound(_) if smooth && !bounds.is_empty() => return bounds.inset(-EDGE),
            _ => return bounds,
        };
        self.accept(Err(fault.into()));
        Rect::NOTHING
    }

    fn add_draw(&mut self, shape: Shape, paint: Paint, transform: Affine2, content: DrawContent) {
        if let Some(fault) = paint.fault() {
            self.accept(Err(fault.into()));
        }
        let RecordingState { mask, group, layer, smooth, .. } = self.state;
        let reach = paint.material.as_ref().map_or(0.0, |material| material.reach.abs());
        let bounds = self.measure(&shape, &transform, reach, smooth).intersection(self.visible_pixels());
        if !bounds.is_empty() {
            self.recording.draws.push(Draw { shape, paint, content, transform, mask, group, layer, smooth, bounds });
        }
    }

    pub(super) fn add_mask(&mut self, mask: Mask, transform: Affine2, fade: Option<Arc<Fade>>) {
        let (shape, transform) = mask.shape.unwrapped(transform);
        let (smooth, mask) = (self.state.smooth && shape.has_outline(), Mask { shape, ..mask });
        let own = self.measure(&mask.shape, &transform, 0.0, smooth);
        let finite = rect::is_sane(mask.softness) && mask.alpha_cutoff.is_finite();
        self.accept(check_finite("a mask's softness or alpha cutoff", finite));
        if !mask.is_rounded() && mask.softness != Vec2::ZERO {
            let why = "must be a rectangle, rounded rectangle or ellipse; for another shape, blur it in a soft mask";
            self.accept(Err(Error::invalid("a feathered mask", why)));
        }
        let bounds = if mask.inverted { self.visible_pixels() } else { own.intersection(self.visible_pixels()) };
        let (depth, group) = (self.state.mask_depth + self.state.clip_depth, self.state.group);
        let parent = self.state.mask.replace(self.recording.masks.len());
        self.recording.masks.push(MaskNode { mask, fade, transform, parent, group, smooth, bounds, depth });
    }
}

/// Whether the shape's parts overlap, so that only a mask lets the paint cover each point once.
fn needs_mask_to_fill(shape: &Shape, paint: &Paint, smooth: bool) -> bool {
    match &shape.0 {
        ShapeKind::Compound(_) => true,
        ShapeKind::Path(path, PathStyle::Stroke(_)) if !smooth && path.segment_count() > LONGEST_MERGED_STROKE => {
            let shows_overlaps = paint.color.alpha() < 1.0 || paint.blend == Blend::Additive || paint.shading.is_some();
            shows_overlaps && paint.stencil.is_none() && paint.material.is_none()
        }
        _ => false,
    }
}
