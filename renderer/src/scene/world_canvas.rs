//! Canvases that stand in the world.

use glam::{DAffine3, DVec3};

use super::fog::FogResponse;
use super::{Pose, Space};
use crate::extent::Extent;
use crate::handle::handle;
use crate::ui::Canvas;

handle!(
    /// A canvas in a [`World`](crate::World).
    WorldCanvasId,
    "world canvas"
);

/// A canvas in its own XY plane, about the origin, that reads from +Z. It is depth-tested, unlit, and sorted with the
/// blended objects.
#[derive(Clone)]
#[non_exhaustive]
pub struct WorldCanvas {
    /// What it shows.
    pub canvas: Canvas,
    /// Its size in canvas units. Whatever reaches outside is cut.
    pub size: Extent,
    /// Where it stands. The scale is the length of one canvas unit in the world.
    pub pose: Pose,
    /// The space that it is in.
    pub space: Space,
    /// What fog of war does to it; nothing by default.
    pub fog: FogResponse,
}

impl WorldCanvas {
    /// A canvas in the default space.
    pub fn new(canvas: Canvas, size: Extent, pose: Pose) -> Self {
        Self { canvas, size, pose, space: Space::default(), fog: FogResponse::Exempt }
    }

    /// Puts it in another space.
    #[must_use]
    pub fn in_space(self, space: Space) -> Self {
        Self { space, ..self }
    }

    /// Sets what fog of war does to it.
    #[must_use]
    pub fn fog(self, fog: FogResponse) -> Self {
        Self { fog, ..self }
    }

    /// From canvas units, which run right and down from the top left, to the world.
    pub(crate) fn world_from_canvas(&self) -> DAffine3 {
        let middle = self.size.as_vec2().as_dvec2().extend(0.0) / 2.0;
        self.pose.to_f64() * DAffine3::from_scale(DVec3::new(1.0, -1.0, 1.0)) * DAffine3::from_translation(-middle)
    }
}
