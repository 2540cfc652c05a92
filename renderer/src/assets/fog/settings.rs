//! A fog's grid, its place in the world, and how soft it is.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::error::{Error, Result, check_finite, check_limit, check_not_negative, check_positive};
use crate::extent::Extent;

/// Automatic upscaling stops at this many texels.
const AUTOMATIC_TEXELS: usize = 1024 * 1024;

/// How to make a [`Fog`](super::Fog).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FogSettings {
    pub(crate) cells: Extent,
    pub(crate) origin: Vec2,
    pub(crate) cell_size: Vec2,
    pub(crate) sigma: f32,
    upscale: Option<u32>,
    pub(crate) fade_seconds: f32,
    pub(crate) contained: bool,
}

impl FogSettings {
    /// The most cells along either side.
    pub const MAX_SIDE: u32 = 8192;
    /// The largest sigma of the blur, in cells.
    pub const MAX_BLUR: f32 = 16.0;

    /// Columns along X by rows along Z, a unit each from the world's origin, with a blur of 1.5 and no fade.
    pub fn new(cells: Extent) -> Self {
        let (origin, cell_size) = (Vec2::ZERO, Vec2::ONE);
        Self { cells, origin, cell_size, sigma: 1.5, upscale: None, fade_seconds: 0.0, contained: false }
    }

    /// Sets the grid's corner of least X and Z, and the size of a cell.
    #[must_use]
    pub fn placed(self, origin: impl Into<Vec2>, cell_size: impl Into<Vec2>) -> Self {
        Self { origin: origin.into(), cell_size: cell_size.into(), ..self }
    }

    /// Sets the Gaussian blur's sigma, in cells. With 0 the cells are only blended bilinearly.
    #[must_use]
    pub fn blur(self, sigma: f32) -> Self {
        Self { sigma, ..self }
    }

    /// Sets the texels along each side of a cell: 1, 2 or 4. By default it is 1 with no blur or a sigma of 4 or more,
    /// and otherwise as many as help, up to a million texels in all.
    #[must_use]
    pub fn upscale(self, upscale: u32) -> Self {
        Self { upscale: Some(upscale), ..self }
    }

    /// Sets the seconds in which a cell goes from one state to another. Time passes only in
    /// [`advance_fog`](crate::Resources::advance_fog).
    #[must_use]
    pub fn fade(self, seconds: f32) -> Self {
        Self { fade_seconds: seconds, ..self }
    }

    /// Says whether the blur is kept from lightening a cell, so that nothing shows through a wall. The edge of sight
    /// then fades on its seen side alone.
    #[must_use]
    pub fn contain(self, contained: bool) -> Self {
        Self { contained, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.cells.area() == 0 {
            return Err(Error::ZeroExtent("a fog"));
        }
        let longest = self.cells.width.max(self.cells.height);
        check_limit("a fog's longest side in cells", longest as usize, Self::MAX_SIDE as usize)?;
        check_finite("a fog's origin", self.origin.is_finite())?;
        check_positive("a fog cell's size along X", self.cell_size.x)?;
        check_positive("a fog cell's size along Z", self.cell_size.y)?;
        check_finite("a fog's size", self.size().is_finite() && self.size().recip().is_finite())?;
        if !(0.0..=Self::MAX_BLUR).contains(&self.sigma) {
            let why = format!("must be 0 to {} cells, not {}", Self::MAX_BLUR, self.sigma);
            return Err(Error::invalid("a fog's blur", why));
        }
        if let Some(upscale) = self.upscale.filter(|upscale| !matches!(upscale, 1 | 2 | 4)) {
            return Err(Error::invalid("a fog's upscale", format_args!("must be 1, 2 or 4, not {upscale}")));
        }
        check_not_negative("a fog's fade", self.fade_seconds)
    }

    pub(crate) fn texels_per_cell(&self, max_side: u32) -> u32 {
        // From four texels a sigma, bilinear filtering follows the Gaussian to within a byte.
        let helps = |upscale: u32| self.sigma > 0.0 && self.sigma * (upscale as f32) < 8.0;
        let fits = |upscale: u32| {
            self.cells.area() * upscale.pow(2) as usize <= AUTOMATIC_TEXELS
                && self.cells.width.max(self.cells.height) * upscale <= max_side
        };
        self.upscale.or([4, 2].into_iter().find(|&upscale| helps(upscale) && fits(upscale))).unwrap_or(1)
    }

    pub(crate) fn size(&self) -> Vec2 {
        self.cells.as_vec2() * self.cell_size
    }

    pub(crate) fn cell_at(&self, position: Vec3) -> Option<UVec2> {
        let cell = (position.xz().as_dvec2() - self.origin.as_dvec2()) / self.cell_size.as_dvec2();
        let inside =
            (0.0..self.cells.width.into()).contains(&cell.x) && (0.0..self.cells.height.into()).contains(&cell.y);
        inside.then(|| cell.as_uvec2())
    }
}
