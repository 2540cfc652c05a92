//! An SVG as calls to a canvas.

use std::sync::Arc;

use glam::{Affine2, Vec2};
use rustc_hash::FxHashMap;

use crate::color::Color;
use crate::ui::canvas::Canvas;
use crate::ui::for_svg::PatternTile;
use crate::ui::group::{Group, GroupEffect};
use crate::ui::{Paint, Rect, Shape, SoftMask};

/// In pixels. A pattern's tile is drawn copy by copy beyond it, or if too many are in view, magnified.
const LARGEST_TILE: f32 = 4094.0;
const MOST_COPIES: f32 = 9.0;

pub(super) enum SvgCall {
    Fill(Shape, Paint),
    FillWithPattern(Shape, Color, Arc<SvgPattern>),
    Run(SvgProgram),
    Push(SvgScope),
    Pop,
}

pub(super) enum SvgScope {
    Transform(Affine2),
    Viewport(Rect),
    Clip(Shape),
    SoftMask(SoftMask, SvgProgram),
    Group(Group),
    Effect(GroupEffect),
    HardEdges,
}

pub(super) struct SvgPattern {
    /// Of the content.
    pub size: Vec2,
    /// From the content's units to those of the shape that is filled.
    pub placement: Affine2,
    pub content: SvgProgram,
}

#[derive(Clone)]
pub(super) struct SvgProgram {
    calls: Arc<[SvgCall]>,
    /// Its calls and path segments, with all that it runs counted at each use.
    pub weight: usize,
}

/// Collects a program.
#[derive(Default)]
pub(super) struct SvgCalls {
    calls: Vec<SvgCall>,
    pub weight: usize,
}

impl SvgCalls {
    pub fn add(&mut self, call: SvgCall) {
        let inner = match &call {
            SvgCall::Run(program) | SvgCall::Push(SvgScope::SoftMask(_, program)) => program.weight,
            SvgCall::FillWithPattern(.., pattern) => pattern.content.weight,
            _ => 0,
        };
        self.weight = self.weight.saturating_add(inner).saturating_add(1);
        self.calls.push(call);
    }

    pub fn finish(self) -> SvgProgram {
        SvgProgram { calls: self.calls.into(), weight: self.weight }
    }
}

impl FromIterator<SvgCall> for SvgProgram {
    fn from_iter<I: IntoIterator<Item = SvgCall>>(each: I) -> Self {
        let mut calls = SvgCalls::default();
        each.into_iter().for_each(|call| calls.add(call));
        calls.finish()
    }
}

#[derive(Default)]
struct KnownTiles {
    /// Those that the canvas already holds, by pattern and size.
    held: FxHashMap<(*const SvgPattern, [u32; 2]), PatternTile>,
    /// Whether a tile is being drawn copy by copy. Patterns in it are not, or the copies would multiply.
    copying: bool,
}

impl SvgProgram {
    #[must_use]
    pub fn within(self, scope: SvgScope) -> Self {
        Self::from_iter([SvgCall::Push(scope), SvgCall::Run(self), SvgCall::Pop])
    }

    pub fn record(&self, canvas: &mut Canvas) {
        self.run(canvas, &mut KnownTiles::default());
    }

    fn run(&self, canvas: &mut Canvas, tiles: &mut KnownTiles) {
        for call in self.calls.iter() {
            match call {
                SvgCall::Fill(shape, paint) => canvas.fill(shape, paint.clone()),
                SvgCall::FillWithPattern(shape, tint, pattern) => pattern.fill(canvas, shape, *tint, tiles),
                SvgCall::Run(program) => program.run(canvas, tiles),
                SvgCall::Push(SvgScope::Transform(transform)) => canvas.push_transform(*transform),
                SvgCall::Push(SvgScope::Viewport(area)) => canvas.push_viewport(*area),
                SvgCall::Push(SvgScope::Clip(shape)) => canvas.push_mask(shape),
                SvgCall::Push(SvgScope::SoftMask(mode, source)) => {
                    canvas.push_soft_mask(*mode, |canvas| source.run(canvas, tiles))
                }
                SvgCall::Push(SvgScope::Group(group)) => canvas.push_group(*group),
                SvgCall::Push(SvgScope::Effect(effect)) => canvas.push_effect(effect.clone()),
                SvgCall::Push(SvgScope::HardEdges) => {
                    canvas.push_transform(Affine2::IDENTITY);
                    canvas.set_smoothing(false);
                }
                SvgCall::Pop => canvas.pop(),
            }
        }
    }
}

impl SvgPattern {
    fn fill(&self, canvas: &mut Canvas, shape: &Shape, tint: Color, tiles: &mut KnownTiles) {
        let to_pixels = canvas.transform() * self.placement;
        let scale = Vec2::new(to_pixels.x_axis.length(), to_pixels.y_axis.length());
        let pixels = (self.size * scale).round().max(Vec2::ONE).min(Vec2::splat(LARGEST_TILE));
        if pixels.max_element() == LARGEST_TILE && !tiles.copying && self.fill_with_copies(canvas, shape, tint, tiles) {
            return;
        }
        let key = (std::ptr::from_ref(self), pixels.as_uvec2().to_array());
        let tile = tiles.held.get(&key).copied().unwrap_or_else(|| {
            let fit = Affine2::from_scale(pixels / self.size);
            canvas.pattern_tile(pixels, |canvas| canvas.transformed(fit, |canvas| self.content.run(canvas, tiles)))
        });
        tiles.held.insert(key, tile);
        canvas.fill(shape, Paint::new(tint).pattern(tile, (self.placement * Affine2::from_scale(self.size)).inverse()));
    }

    /// Returns whether few enough were in view.
    fn fill_with_copies(&self, canvas: &mut Canvas, shape: &Shape, tint: Color, tiles: &mut KnownTiles) -> bool {
        canvas.push_mask(shape);
        canvas.push_transform(self.placement);
        let Rect { min, max } = canvas.visible_rect();
        let first = (min / self.size).floor();
        let count = (max / self.size).ceil() - first;
        let few = count.element_product() <= MOST_COPIES;
        if few {
            tiles.copying = true;
            canvas.push_group(Group::new().opacity(tint.alpha()));
            for index in (0..count.element_product() as u8).map(f32::from) {
                let corner = (first + Vec2::new(index % count.x, (index / count.x).floor())) * self.size;
                canvas.transformed(Affine2::from_translation(corner), |canvas| {
                    canvas.clipped(Rect { min: Vec2::ZERO, max: self.size }, |canvas| self.content.run(canvas, tiles));
                });
            }
            canvas.pop();
            tiles.copying = false;
        }
        canvas.pop();
        canvas.pop();
        few
    }
}
