//! Records groups, soft masks and backdrops.
//!
//! A group's picture is a draw in the group around it. Where no two of its draws overlap, fading or masking each of them
//! gives the same picture, so the group is dissolved as it ends, and never takes a layer.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4};

use super::canvas::{Canvas, OpenGroup};
use super::gradient::UnitGradient;
use super::group::{BlendMode, Group, GroupEffect};
use super::mask::{Mask, SoftMask};
use super::paint::Blend;
use super::recording::{Draw, DrawContent, Fade, FadeSource, GroupNode};
use super::rect::Rect;
use super::shading::{Shading, ShadingSource};
use super::shape::{Shape, ShapeKind};
use crate::color::Color;
use crate::error::{Error, check_finite, check_limit};
use crate::stencil::ColorMask;

/// A larger group is not searched for overlaps.
const MOST_DISSOLVED: usize = 64;
/// In pixels. Any more looks the same on any target.
const WIDEST_BLUR: f32 = 4096.0;

impl Canvas {
    /// Joins what follows into one picture. Layers pushed inside it order its draws only among themselves.
    pub fn push_group(&mut self, group: Group) {
        let Group { opacity, blend, blur, shadow } = group;
        self.push();
        self.accept(check_finite("a group's opacity", !opacity.is_nan()));
        let blur = (blur != 0.0).then_some(GroupEffect::Blur { sigma: Vec2::splat(blur), linear_light: false });
        let Some((offset, sigma, color)) = shadow else {
            return self.open_group(blur.unwrap_or_default(), opacity, blend);
        };
        if opacity < 1.0 || blend != BlendMode::Normal {
            self.open_group(GroupEffect::None, opacity, blend);
        }
        let shadow = GroupEffect::Shadow { offset, sigma: Vec2::splat(sigma), color };
        [shadow].into_iter().chain(blur).for_each(|effect| self.open_group(effect, 1.0, BlendMode::Normal));
    }

    /// Records `content` between [`push_group`](Self::push_group) and its pop.
    pub fn grouped<T>(&mut self, group: Group, content: impl FnOnce(&mut Self) -> T) -> T {
        self.push_group(group);
        self.then_pop(content)
    }

    /// Shows what follows, as one group, by the alpha or luminance of whatever `source` draws, which is not shown.
    pub fn push_soft_mask(&mut self, mode: SoftMask, source: impl FnOnce(&mut Self)) {
        let (first_draw, first_mask) = (self.recording.draws.len(), self.recording.masks.len());
        let group = self.record_apart(self.visible_pixels(), self.state.transform, source);
        self.push().mask_depth += 1;
        if !self.accept(check_limit("the depth of nested masks", self.state.mask_depth, Self::MAX_DEPTH)) {
            return;
        }
        let direct = match &self.recording.draws[first_draw..] {
            [only]
                if !mode.inverted
                    && (self.recording.masks.len(), self.recording.groups.len()) == (first_mask, group + 1) =>
            {
                as_mask(only)
            }
            _ => None,
        };
        let (shape, transform, source) = if let Some(direct) = direct {
            self.recording.draws.pop();
            self.recording.groups.truncate(group);
            direct
        } else {
            let bounds =
                if mode.inverted { Rect::EVERYTHING } else { self.recording.groups[group].bounds.rounded_out() };
            (bounds.into(), Affine2::IDENTITY, FadeSource::Group(group))
        };
        self.add_mask(Mask::new(shape), transform, Some(Arc::new(Fade { mode, source })));
        self.open_group(GroupEffect::None, 1.0, BlendMode::Normal);
    }

    /// Records `content` between [`push_soft_mask`](Self::push_soft_mask) and its pop.
    ///
    /// ```
    /// # use embrasure::{Color, glam::Vec2, ui::{Canvas, Gradient, Rect, SoftMask}};
    /// let list = Rect::new(0.0, 0.0, 200.0, 300.0);
    /// let fade = Gradient::linear(Vec2::Y * 240.0, Vec2::Y * 300.0, [(0.0, Color::WHITE), (1.0, Color::TRANSPARENT)]);
    /// Canvas::new().soft_masked(
    ///     SoftMask::alpha(),
    ///     |source| source.fill(list, &fade),
    ///     |content| content.fill(list, Color::hex(0x3fe0c5)),
    /// );
    /// ```
    pub fn soft_masked<T>(
        &mut self,
        mode: SoftMask,
        source: impl FnOnce(&mut Self),
        content: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.push_soft_mask(mode, source);
        self.then_pop(content)
    }

    /// Blurs all that was drawn before, the world too, inside a shape: frosted glass. `sigma` is in the current units.
    ///
    /// In a host's pass the picture cannot be read, so preparing this fails. In the world, it blurs only its own canvas.
    pub fn blur_backdrop(&mut self, shape: impl Into<Shape>, sigma: f32) {
        let sigma = self.sigma_in_pixels(Vec2::splat(sigma));
        if sigma != Vec2::ZERO {
            self.fill_with(shape.into(), Color::WHITE.into(), DrawContent::Backdrop(sigma));
        }
    }

    /// Records a group that no draw shows, and that nothing can escape from.
    pub(super) fn record_apart(&mut self, visible: Rect, transform: Affine2, content: impl FnOnce(&mut Self)) -> usize {
        let (group, depth) = (self.recording.groups.len(), self.pushed.len());
        self.push().transform = transform;
        self.begin_group(GroupEffect::None, BlendMode::Normal, None, visible);
        (self.state.outermost, self.state.opacity) = ((self.state.group, visible), 1.0);
        content(self);
        if self.pushed.len() != depth + 1 {
            self.accept(Err(Error::invalid("the source of a soft mask", "must pop exactly what it pushes")));
        }
        self.pop();
        group
    }

    fn sigma_in_pixels(&mut self, sigma: Vec2) -> Vec2 {
        let matrix = self.state.transform.matrix2;
        let (across, down) = (matrix.x_axis * sigma.x, matrix.y_axis * sigma.y);
        // An easing curve that overshoots takes a blur a little below zero.
        let blurs = self.accept(check_finite("a blur's sigma", sigma.is_finite())) && sigma.min_element() >= 0.0;
        if blurs {
            Vec2::new(across.x.hypot(down.x), across.y.hypot(down.y)).min(Vec2::splat(WIDEST_BLUR))
        } else {
            Vec2::ZERO
        }
    }

    pub(super) fn open_group(&mut self, mut effect: GroupEffect, opacity: f32, blend: BlendMode) {
        if let GroupEffect::Blur { sigma, .. } | GroupEffect::Shadow { sigma, .. } = &mut effect {
            *sigma = self.sigma_in_pixels(*sigma);
        }
        if let GroupEffect::Shadow { offset, color, .. } = &mut effect {
            *offset = self.state.transform.transform_vector2(*offset);
            self.accept(check_finite("a shadow's offset or colour", offset.is_finite() && color.is_finite()));
        }
        let (visible, picture) = (self.visible_pixels(), self.recording.draws.len());
        self.recording.draws.push(Draw {
            content: DrawContent::Group(self.recording.groups.len()),
            group: self.state.group,
            layer: self.state.layer,
            ..Draw::over(Rect::NOTHING, Color::WHITE.with_alpha(opacity).into(), self.state.mask)
        });
        self.state.opacity *= opacity;
        let gathered = effect.gather(visible);
        self.begin_group(effect, blend, Some((picture, visible)), gathered);
    }

    fn begin_group(&mut self, effect: GroupEffect, blend: BlendMode, picture: Option<(usize, Rect)>, visible: Rect) {
        let (group, first_draw, first_mask) =
            (self.recording.groups.len(), self.recording.draws.len(), self.recording.masks.len());
        self.recording.groups.push(GroupNode { effect, blend, bounds: Rect::NOTHING, sees_backdrop: false });
        self.open.push(OpenGroup { group, picture, first_draw, first_mask });
        self.accept(check_limit("the depth of nested groups and soft masks", self.open.len(), Self::MAX_GROUP_DEPTH));
        let state = &mut self.state;
        (state.group, state.mask, state.visible, state.open_groups) =
            (Some(group as u32), None, visible, self.open.len());
    }

    pub(super) fn close_group(&mut self, OpenGroup { group, picture, first_draw, first_mask }: OpenGroup) {
        let recording = &self.recording;
        let is_member = |draw: &Draw| draw.group == Some(group as u32) && !draw.bounds.is_empty();
        let members = || recording.draws[first_draw..].iter().filter(|draw| is_member(draw));
        let bounds = members().fold(Rect::NOTHING, |bounds, draw| bounds.union(draw.bounds));
        let sees_backdrop = members().any(|draw| match draw.content {
            DrawContent::Group(inner) => recording.groups[inner].sees_backdrop,
            ref content => matches!(content, DrawContent::Backdrop(_)),
        });
        let dissolves =
            picture.is_some_and(|(picture, _)| self.can_dissolve(group, &recording.draws[picture], members()));
        if members().any(Draw::is_callback) {
            self.accept(Err(Error::invalid("a canvas callback", "cannot be in a group or under a soft mask")));
        }
        let recording = &mut self.recording;
        let node = &mut recording.groups[group];
        (node.bounds, node.sees_backdrop) = (bounds, sees_backdrop);
        let Some((picture, visible)) = picture else { return };
        let shown = node.effect.spread(bounds).rounded_out().intersection(Rect::EVERYTHING);
        let Draw { mask, group: outer, layer, ref paint, .. } = recording.draws[picture];
        if let Some(node) = mask.map(|mask| &mut recording.masks[mask]).filter(|node| node.fade.is_some()) {
            node.bounds = node.bounds.intersection(shown);
        }
        if !dissolves {
            let draw = &mut recording.draws[picture];
            return (draw.shape, draw.bounds) = (shown.into(), shown.intersection(visible));
        }
        let opacity = paint.color.alpha();
        recording.draws[picture].content = DrawContent::Paint;
        for draw in recording.draws[first_draw..].iter_mut().filter(|draw| draw.group == Some(group as u32)) {
            (draw.group, draw.layer, draw.mask) = (outer, layer, draw.mask.or(mask));
            draw.paint.color = draw.paint.color.with_alpha(draw.paint.color.alpha().min(1.0) * opacity);
        }
        for node in recording.masks[first_mask..].iter_mut().filter(|node| node.group == Some(group as u32)) {
            (node.group, node.parent) = (outer, node.parent.or(mask));
        }
        if group + 1 == recording.groups.len() {
            recording.groups.pop();
        }
    }

    fn can_dissolve<'a>(&self, group: usize, picture: &Draw, members: impl Iterator<Item = &'a Draw> + Clone) -> bool {
        let recording = &self.recording;
        let faded = |draw: &Draw| recording.outward(draw.mask).any(|(_, node)| node.fade.is_some());
        let is_one_coat = |draw: &Draw| match draw.content {
            DrawContent::Group(inner) => {
                let GroupNode { effect, blend, .. } = &recording.groups[inner];
                !blend.reads_backdrop() && !matches!(effect, GroupEffect::Shadow { .. })
            }
            _ => is_plain(draw) && !matches!(draw.shape.0, ShapeKind::Triangles(_)),
        };
        let apart = |(index, draw): (usize, &Draw)| {
            !members.clone().take(index).any(|other| other.bounds.overlaps(draw.bounds))
        };
        matches!(recording.groups[group], GroupNode { effect: GroupEffect::None, blend: BlendMode::Normal, .. })
            && members.clone().nth(MOST_DISSOLVED).is_none()
            && members.clone().all(is_one_coat)
            && members.clone().enumerate().all(apart)
            && !(faded(picture) && members.clone().any(faded))
    }
}

/// Whether scaling its alpha is the same as fading it.
fn is_plain(draw: &Draw) -> bool {
    !draw.is_all_or_nothing() && draw.paint.alpha_cutoff <= 0.0 && draw.paint.color_mask == ColorMask::ALL
}

/// A soft mask's one draw as a shape and a shading, which the shader can apply with no layer.
fn as_mask(draw: &Draw) -> Option<(Shape, Affine2, FadeSource)> {
    if !(is_plain(draw) && matches!(draw.content, DrawContent::Paint) && draw.paint.blend == Blend::Normal) {
        return None;
    }
    let (shape, shading) = match (&draw.shape.0, &draw.paint.shading) {
        (_, Some(shading)) if matches!(shading.source, ShadingSource::Pattern { .. }) => return None,
        (ShapeKind::Rounded(_) | ShapeKind::Path(..), Some(shading)) => (draw.shape.clone(), shading.clone()),
        (ShapeKind::Rounded(_) | ShapeKind::Path(..), None) => {
            let source = ShadingSource::Gradient(UnitGradient::even(Vec4::ONE));
            (draw.shape.clone(), Arc::new(Shading { source, from_local: Affine2::IDENTITY }))
        }
        (ShapeKind::Sprite(sprite), None) if sprite.is_whole() => {
            let source = ShadingSource::Image { image: sprite.image.clone(), tiled: false };
            (sprite.rect.into(), Arc::new(Shading { source, from_local: sprite.rect.to_unit() }))
        }
        _ => return None,
    };
    Some((shape, draw.transform, FadeSource::Shading(shading, draw.paint.premultiplied())))
}
