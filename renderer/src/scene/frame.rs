//! The description of one picture.

use super::fog::{self, FogMode, FogOverlay};
use super::{Camera, Haze, LightLimits, ToneCurve, World};
use crate::color::Color;
use crate::error::{Error, Result, check_finite, check_limit};
use crate::stencil::StencilBits;
use crate::ui::Canvas;

/// Any more exposure would overflow a float.
const MAX_STOPS: f32 = 64.0;

/// When to stop looking through portals. One that a limit keeps closed shows its end colour.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PortalLimits {
    /// How many portals a ray may pass (8).
    pub depth: u8,
    /// How many views there may be (256), the camera's own included. The largest on screen are opened first.
    pub views: u32,
    /// The screen area in pixels under which a portal stays closed (16).
    pub min_pixels: f32,
    /// Over how many of the last levels the picture fades into the end colour (0).
    pub fade: u8,
}

impl Default for PortalLimits {
    fn default() -> Self {
        Self { depth: 8, views: 256, min_pixels: 16.0, fade: 0 }
    }
}

impl PortalLimits {
    /// The largest view budget.
    pub const MAX_VIEWS: u32 = 65_536;

    /// Sets how many portals a ray may pass.
    #[must_use]
    pub fn depth(self, depth: u8) -> Self {
        Self { depth, ..self }
    }

    /// Sets the view budget.
    #[must_use]
    pub fn views(self, views: u32) -> Self {
        Self { views, ..self }
    }

    /// Sets the smallest screen area that opens.
    #[must_use]
    pub fn min_pixels(self, min_pixels: f32) -> Self {
        Self { min_pixels, ..self }
    }

    /// Sets how many levels fade.
    #[must_use]
    pub fn fade(self, fade: u8) -> Self {
        Self { fade, ..self }
    }

    /// These, where the stencil counts up to `highest`: in levels, or if `by_id` in views.
    pub(crate) fn within(self, highest: u8, by_id: bool) -> Self {
        let views = if by_id { self.views.min(u32::from(highest) + 1) } else { self.views };
        Self { depth: self.depth.min(highest), views, ..self }
    }
}

/// What to draw: a world through a camera, fog over it and a canvas on top. Each part is optional.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub(crate) camera: Option<Camera>,
    pub(crate) world: Option<&'a World>,
    /// Stands in for `fogs`, since a single one is taken by value.
    only_fog: Option<FogOverlay>,
    fogs: &'a [FogOverlay],
    pub(crate) ui: Option<&'a Canvas>,
    pub(crate) background: Color,
    pub(crate) limits: PortalLimits,
    pub(crate) reserved_bits: u8,
    pub(crate) level_tint: f32,
    pub(crate) show_masks: bool,
    pub(crate) frustum_only: bool,
    pub(crate) occlusion: bool,
    pub(crate) light_limits: LightLimits,
    pub(crate) redraw_shadows: bool,
    pub(crate) host_lighting: bool,
    pub(crate) haze: Option<Haze>,
    tone_curve: ToneCurve,
    exposure: f32,
}

impl Default for Frame<'_> {
    /// A frame with no camera, which shows only its background and its canvas.
    fn default() -> Self {
        Self {
            camera: None,
            world: None,
            only_fog: None,
            fogs: &[],
            ui: None,
            background: Color::BLACK,
            limits: PortalLimits::default(),
            reserved_bits: 0,
            level_tint: 0.0,
            show_masks: false,
            frustum_only: false,
            occlusion: true,
            light_limits: LightLimits::default(),
            redraw_shadows: false,
            host_lighting: false,
            haze: None,
            tone_curve: ToneCurve::Clip,
            exposure: 0.0,
        }
    }
}

impl<'a> Frame<'a> {
    /// A frame seen by `camera`. For one with only a canvas, start from [`Frame::default`].
    pub fn new(camera: Camera) -> Self {
        Self { camera: Some(camera), ..Self::default() }
    }

    /// Sets what the camera sees.
    #[must_use]
    pub fn world(self, world: &'a World) -> Self {
        Self { world: Some(world), ..self }
    }

    /// Lays fog of war over the world.
    #[must_use]
    pub fn fog(self, fog: FogOverlay) -> Self {
        Self { only_fog: Some(fog), ..self }
    }

    /// Lays a fog over each space and band of height, in place of a single one. A point gets the first that holds it;
    /// see [`FogOverlay::in_space`] and [`FogOverlay::between`].
    #[must_use]
    pub fn fogs(self, fogs: &'a [FogOverlay]) -> Self {
        Self { only_fog: None, fogs, ..self }
    }

    /// Draws a canvas over everything.
    #[must_use]
    pub fn ui(self, canvas: &'a Canvas) -> Self {
        Self { ui: Some(canvas), ..self }
    }

    /// Sets the colour where nothing is drawn (black), inside portals too. It is never fogged.
    #[must_use]
    pub fn background(self, background: Color) -> Self {
        Self { background, ..self }
    }

    /// Lays haze over the world, or none.
    #[must_use]
    pub fn haze(self, haze: impl Into<Option<Haze>>) -> Self {
        Self { haze: haze.into(), ..self }
    }

    /// Sets how the world's light comes to fit the screen. With any curve but the default, or any exposure, the world
    /// and its background are drawn in floats first. The screen's canvas is never tone mapped, nor is a frame with no world.
    #[must_use]
    pub fn tone_curve(self, tone_curve: ToneCurve) -> Self {
        Self { tone_curve, ..self }
    }

    /// Brightens the world by so many stops (0), each of which doubles its light, before the tone curve.
    #[must_use]
    pub fn exposure(self, stops: f32) -> Self {
        Self { exposure: stops, ..self }
    }

    /// Sets when to stop looking through portals.
    #[must_use]
    pub fn portal_limits(self, limits: PortalLimits) -> Self {
        Self { limits, ..self }
    }

    /// Keeps the `count` highest stencil bits for raw stencil state or for the host. Portals and masks count in the
    /// rest, so each bit halves how deep they can go.
    #[must_use]
    pub fn reserve_stencil_bits(self, count: u8) -> Self {
        Self { reserved_bits: count, ..self }
    }

    /// Mixes a colour for each portal level into the world, by `opacity` from 0 to 1.
    #[must_use]
    pub fn tint_levels(self, opacity: f32) -> Self {
        Self { level_tint: opacity, ..self }
    }

    /// Colours each pixel by its portal level and mask depth, in place of the picture.
    #[must_use]
    pub fn show_stencil(self, show: bool) -> Self {
        Self { show_masks: show, ..self }
    }

    /// Draws every object in a view's frustum, even one that can colour none of the standard samples. A host needs
    /// this only if it moves the sample locations.
    #[must_use]
    pub fn cull_to_frustum_only(self, frustum_only: bool) -> Self {
        Self { frustum_only, ..self }
    }

    /// Says whether portals and objects that opaque ones hide are left out (they are). It changes no pixel, unless
    /// hidden portals would use up the view budget.
    #[must_use]
    pub fn occlusion(self, occlusion: bool) -> Self {
        Self { occlusion, ..self }
    }

    /// Sets what may be spent on the shadows of lamps, and on light through portals.
    #[must_use]
    pub fn light_limits(self, light_limits: LightLimits) -> Self {
        Self { light_limits, ..self }
    }

    /// Draws every shadow in view again, even one that still holds: the worst case, for profiling.
    #[must_use]
    pub fn redraw_shadows(self, redraw_shadows: bool) -> Self {
        Self { redraw_shadows, ..self }
    }

    /// Says that a host lights surfaces of its own with [`Prepared::lamps`](crate::host::Prepared::lamps). Lamps and
    /// beams are then prepared wherever a view reaches, not only where it shows one of the world's objects.
    #[must_use]
    pub fn host_lighting(self, host_lighting: bool) -> Self {
        Self { host_lighting, ..self }
    }

    pub(crate) fn overlays(&self) -> &[FogOverlay] {
        self.only_fog.as_ref().map_or(self.fogs, std::slice::from_ref)
    }

    pub(crate) fn has_screen_fog(&self) -> bool {
        self.overlays().first().is_some_and(|fog| fog.mode == FogMode::Screen)
    }

    /// The curve, and what the light is first multiplied by.
    pub(crate) fn tone(&self) -> (ToneCurve, f32) {
        if self.show_masks { (ToneCurve::Clip, 1.0) } else { (self.tone_curve, self.exposure.exp2()) }
    }

    pub(crate) fn is_tone_mapped(&self) -> bool {
        self.tone() != (ToneCurve::Clip, 1.0)
    }

    /// How much of each level's colour is mixed in.
    pub(crate) fn tint(&self) -> f32 {
        if self.show_masks { 1.0 } else { self.level_tint }
    }

    pub(crate) fn stencil_bits(&self) -> StencilBits {
        StencilBits::below_reserved(self.reserved_bits)
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.camera.as_ref().map_or(Ok(()), Camera::check)?;
        fog::check(self.overlays())?;
        check_finite("the background", self.background.is_finite())?;
        self.haze.as_ref().map_or(Ok(()), Haze::check)?;
        if !(-MAX_STOPS..=MAX_STOPS).contains(&self.exposure) {
            let why = format!("must be within {MAX_STOPS} stops of 0, not {}", self.exposure);
            return Err(Error::invalid("the exposure", why));
        }
        check_finite("the level tint", self.level_tint.is_finite())?;
        check_finite("the portal limit min_pixels", self.limits.min_pixels.is_finite())?;
        check_limit("the number of reserved stencil bits", self.reserved_bits.into(), 8)?;
        check_limit("the view budget", self.limits.views as usize, PortalLimits::MAX_VIEWS as usize)?;
        if self.limits.views == 0 {
            return Err(Error::invalid("the view budget", "must be at least 1, since it counts the camera's own view"));
        }
        Ok(())
    }
}
