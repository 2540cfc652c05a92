//! The lights and cameras on nodes. Each looks along its node's -Z.

use std::f32::consts::PI;

use glam::Vec3;

use super::files::File;
use super::json::{JsonNode, find};
use crate::color::Color;
use crate::scene::model::Node;
use crate::scene::{Camera, Lamp, Sun};

/// A lamp with no range ends where it would light white to less than this.
const FAINTEST: f32 = 1.0 / 512.0;

pub(super) fn fit(file: &File, source: &JsonNode, node: &mut Node) -> Result<(), String> {
    if let Some(index) = source.extensions.light.light {
        let light = find(&file.root.extensions.lights.lights, "light", index)?;
        let [red, green, blue] = light.color;
        // In glTF it takes π lux to show a white surface as white, and here an intensity of 1.
        let (color, intensity) = (Color::linear(red, green, blue, 1.0), light.intensity / PI);
        let range = light.range.filter(|&range| range > 0.0).unwrap_or_else(|| (intensity.abs() / FAINTEST).sqrt());
        let (lamp, outer) =
            (Lamp::new(Vec3::ZERO, color, intensity, range), light.spot.outer_cone_angle.clamp(0.0, PI));
        match light.kind.as_str() {
            "point" => node.lamp = Some(lamp),
            "spot" => node.lamp = Some(lamp.spot(Vec3::NEG_Z, light.spot.inner_cone_angle.clamp(0.0, outer), outer)),
            "directional" => node.sun = Some(Sun::new(Vec3::NEG_Z).color(color, intensity)),
            other => file.warn(format!("a light of the type {other:?} is left out")),
        }
    }
    if let Some(index) = source.camera {
        let camera = find(&file.root.cameras, "camera", index)?;
        let lens = match (&camera.perspective, &camera.orthographic) {
            (Some(lens), _) if 0.0 < lens.yfov && lens.yfov < PI => Some((Camera::perspective(lens.yfov), lens.znear)),
            (None, Some(lens)) if lens.ymag != 0.0 => Some((Camera::orthographic(2.0 * lens.ymag.abs()), lens.znear)),
            _ => None,
        };
        node.camera = lens.map(|(camera, near)| if near > 0.0 { camera.near(near) } else { camera });
        if node.camera.is_none() {
            file.warn(format!("camera {index}, which sees nothing, is left out"));
        }
    }
    Ok(())
}
