//! What SVG needs of a canvas beyond its public methods.

use glam::{Affine2, Vec2};

use super::canvas::Canvas;
use super::group::{BlendMode, GroupEffect};
use super::image::Image;
use super::mask::Mask;
use super::paint::Paint;
use super::rect::{self, Rect};
use super::shading::{Shading, ShadingSource};

/// Draws that a canvas holds for repeating.
#[derive(Clone, Copy)]
pub(crate) struct PatternTile(usize);

impl Canvas {
    /// Pushes a group with one effect, whose lengths are in the current units.
    pub(crate) fn push_effect(&mut self, effect: GroupEffect) {
        self.push();
        self.open_group(effect, 1.0, BlendMode::Normal);
    }

    /// Pushes a clip that, while it is upright, keeps every pixel that it touches. It costs nothing, and leaves whole the
    /// smooth edge of a shape that fills it.
    pub(crate) fn push_viewport(&mut self, area: Rect) {
        const ROUNDING: f32 = 0.01;
        if !rect::keeps_axes(&self.state.transform) {
            return self.push_clip(area);
        }
        let pixels = area.transformed(&self.push().transform).inset(ROUNDING).rounded_out();
        self.add_mask(Mask::new(pixels.intersection(Rect::EVERYTHING)), Affine2::IDENTITY, None);
    }

    /// Records what `content` draws within `size` pixels.
    pub(crate) fn pattern_tile(&mut self, size: Vec2, content: impl FnOnce(&mut Self)) -> PatternTile {
        let tile = Rect { min: Vec2::ZERO, max: size };
        let group = self.record_apart(tile, Affine2::IDENTITY, content);
        self.recording.groups[group].bounds = tile;
        PatternTile(group)
    }
}

impl Paint {
    /// Each copy of the tile is a unit square under `from_local`.
    #[must_use]
    pub(crate) fn pattern(self, PatternTile(group): PatternTile, from_local: Affine2) -> Self {
        self.shaded(Shading { source: ShadingSource::Pattern { group }, from_local })
    }

    /// Unlike a sprite, a path with this paint has a smooth edge.
    #[must_use]
    pub(crate) fn stretched(self, image: Image, area: Rect) -> Self {
        self.shaded(Shading { source: ShadingSource::Image { image, tiled: false }, from_local: area.to_unit() })
    }
}
