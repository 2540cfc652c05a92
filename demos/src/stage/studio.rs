//! Shows a model that comes with no scene: framed, on a plain background, in the light of a photographer's studio.

use std::f32::consts::{PI, TAU};
use std::path::Path;

use anyhow::Result;
use embrasure::glam::{Vec3, vec2, vec3};
use embrasure::model::Posture;
use embrasure::{
    Bounds, Camera, Color, Extent, Lighting, PanoramaData, PlacedModel, Resources, Sky, Space, Sun, ToneCurve,
};

use super::{Playing, Stage};

/// Where the key light is: above, to the left of the camera.
const KEY: Vec3 = vec3(-0.35, 0.55, 0.75);
/// The most light that a model's own lamps, and its own sun, may each add to the studio's.
const OWN_LIGHT: f32 = 0.6;

impl Stage {
    pub(super) fn show_model(&mut self, path: &Path, size: Extent, resources: &mut Resources) -> Result<()> {
        self.models.push(super::load_whole_model(path, resources)?);
        let model = &self.models[0];
        let (posture, unit) = (model.posture(), Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE });
        let bounds = Some(model.bounds()).filter(|bounds| bounds.size().max_element() > 0.0).unwrap_or(unit);
        let id = self.world.add_model(PlacedModel::new(model).lamps(lamp_strength(&posture, bounds)))?;
        self.playing.extend((!model.clips().is_empty()).then_some(Playing { id, model: 0, clip: 0, seconds: 0.0 }));
        (self.camera, self.background, self.tone_curve) =
            (Some(framing(bounds, size)), Color::hex(0x4c5460), ToneCurve::PbrNeutral);

        self.panoramas.push(resources.create_panorama(&studio())?);
        let own_sun = posture.suns().next().map(|sun| sun.color(sun.color, sun.intensity.min(OWN_LIGHT)));
        let sun = own_sun.unwrap_or(Sun::new(-KEY).color(Color::WHITE, 0.3));
        let lighting = Lighting::default().sun(sun).sky(Sky::new(self.panoramas[0]).shown(false));
        Ok(self.world.set_lighting(Space::default(), lighting)?)
    }
}

/// From the +Z side, a little from above and from the right so that the depth shows. What is long in that
/// direction, as an animal is, is seen more from the side.
fn framing(bounds: Bounds, size: Extent) -> Camera {
    const FOV_Y: f32 = 0.6;
    const MARGIN: f32 = 1.1;
    let (center, half) = (bounds.center(), bounds.size() / 2.0);
    let eye = if half.z > 2.0 * half.x { vec3(1.0, 0.33, 0.7) } else { vec3(0.35, 0.33, 1.0) };
    let camera = Camera::perspective(FOV_Y).look_at(eye, Vec3::ZERO, Vec3::Y);
    let turn = camera.pose().rotation;
    let slopes = size.as_vec2() / size.height as f32 * (FOV_Y / 2.0).tan() / MARGIN;
    let corners = (0..8).map(|corner| {
        turn.inverse() * (half * Vec3::from_array([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 })))
    });
    let distance =
        corners.map(|corner| corner.z + (corner.truncate().abs() / slopes).max_element()).fold(0.0, f32::max);
    camera.look_at(center + turn * Vec3::Z * distance, center, Vec3::Y).near(distance / 100.0)
}

/// Exporters give lamps in candelas, at hundreds of times what shows as white, and expect an exposure to match.
fn lamp_strength(posture: &Posture, bounds: Bounds) -> f32 {
    let nearest = bounds.size().length() / 4.0;
    let at_middle =
        posture.lamps().map(|lamp| lamp.intensity / lamp.position.distance(bounds.center()).max(nearest).powi(2));
    OWN_LIGHT / at_middle.sum::<f32>().max(OWN_LIGHT)
}

/// A grey room with a paler ceiling and three soft lights, which give metal something to reflect.
fn studio() -> PanoramaData {
    const SIZE: Extent = Extent::new(256, 128);
    // Each light's direction, its angular radius, and its brightness.
    let lights = [(KEY, 0.36, 3.2), (vec3(0.9, 0.15, 0.35), 0.3, 1.6), (vec3(0.25, 0.6, -0.8), 0.4, 2.2)];
    let pixels = (0..SIZE.height).flat_map(|y| (0..SIZE.width).map(move |x| vec2(x as f32, y as f32) + 0.5));
    let radiance = pixels.map(|pixel| pixel / SIZE.as_vec2()).flat_map(|uv| {
        let ((z, x), (level, y)) = (((uv.x - 0.5) * TAU).sin_cos(), (uv.y * PI).sin_cos());
        let glow = |(toward, radius, brightness): (Vec3, f32, f32)| {
            brightness * ((radius - toward.angle_between(vec3(x * level, y, z * level))) / 0.08 + 0.5).clamp(0.0, 1.0)
        };
        [0.42 + 0.1 * (y * 6.0).tanh() + 0.08 * y + lights.map(glow).iter().sum::<f32>(); 3]
    });
    PanoramaData::linear(SIZE, radiance.collect())
}
