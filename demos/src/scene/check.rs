//! The rules that a scene's types cannot state. Every number is already known to be finite.

use std::collections::HashMap;
use std::fmt::Display;

use anyhow::Result;
use embrasure::glam::{DVec3, Vec3};
use embrasure::{Extent, PortalLimits};

use super::{CameraEntry, ObjectEntry, PortalEntry, PortalLimitsEntry, SceneFile};

const MAX_DEPTH: u32 = 255;
const MAX_STOPS: f32 = 64.0;

/// A broken rule, with its key relative to the entry being checked.
pub(super) struct Fault {
    key: String,
    message: String,
}

pub(super) type Verdict = Result<(), Fault>;

pub(super) fn fault(key: impl Display, message: impl Display) -> Verdict {
    Err(Fault { key: key.to_string(), message: message.to_string() })
}

pub(super) fn require(holds: bool, key: &str, message: &str) -> Verdict {
    if holds { Ok(()) } else { fault(key, message) }
}

pub(super) fn between<T: PartialOrd + Display>(key: &str, value: T, least: T, most: T) -> Verdict {
    if least <= value && value <= most {
        Ok(())
    } else {
        fault(key, format_args!("must be {least} to {most}, not {value}"))
    }
}

pub(super) fn positive(key: &str, values: impl IntoIterator<Item = f32>) -> Verdict {
    let wrong = values.into_iter().find(|value| *value <= 0.0);
    wrong.map_or(Ok(()), |value| fault(key, format_args!("must be above 0, not {value}")))
}

pub(super) fn not_negative(key: &str, value: impl Into<Option<f32>>) -> Verdict {
    let wrong = value.into().filter(|value| *value < 0.0);
    wrong.map_or(Ok(()), |value| fault(key, format_args!("must be 0 or more, not {value}")))
}

pub(super) fn inside(key: impl Display, verdict: Verdict) -> Verdict {
    verdict.map_err(|fault| Fault { key: format!("{key}.{}", fault.key), ..fault })
}

pub(super) fn each<T>(key: &str, entries: &[T], check: impl Fn(&T) -> Verdict) -> Verdict {
    entries.iter().enumerate().try_for_each(|(index, entry)| inside(format_args!("{key}[{index}]"), check(entry)))
}

pub(super) fn check(scene: &SceneFile) -> Result<()> {
    check_all(scene).map_err(|Fault { key, message }| scene.source.error(&key, message))
}

fn check_all(scene: &SceneFile) -> Verdict {
    between("version", scene.version, super::VERSION, super::VERSION)?;
    scene.size.iter().try_for_each(|&side| between("size", side, 1, Extent::MAX_SIDE))?;
    inside("camera", scene.camera.as_ref().map_or(Ok(()), camera))?;
    scene.skies().try_for_each(|(key, sky)| inside(key, sky.check()))?;
    not_negative("haze.density", scene.haze.map(|haze| haze.density))?;
    between("exposure", scene.exposure, -MAX_STOPS, MAX_STOPS)?;
    each("objects", &scene.objects, object)?;
    inside("lights", scene.lights.check())?;
    each("portals", &scene.portals, portal)?;
    links(&scene.portals)?;
    inside("portal_limits", portal_limits(&scene.portal_limits))?;
    inside("fog", scene.fog.as_ref().map_or(Ok(()), |fog| fog.check()))
}

fn camera(camera: &CameraEntry) -> Verdict {
    let [position, look_at, up] = [camera.position, camera.look_at, camera.up].map(|v| Vec3::from(v).as_dvec3());
    require(look_at != position, "look_at", "is the camera's own position, so it gives no direction")?;
    require(up != DVec3::ZERO, "up", "must not be zero")?;
    let sideways = (look_at - position).normalize().cross(up.normalize());
    // Looking straight down is common, and then the top of the picture is towards -Z.
    require(up == DVec3::Y || sideways.length() > 1e-6, "up", "is along the line from position to look_at")?;
    positive("near", [camera.near])?;
    positive("ortho_height", camera.ortho_height)?;
    require(camera.fov_y.is_none() || camera.ortho_height.is_none(), "ortho_height", "cannot be given with fov_y")?;
    let degrees = camera.fov_y_degrees();
    require(0.0 < degrees && degrees < 180.0, "fov_y", "must be above 0 and below 180 degrees")
}

fn object(object: &ObjectEntry) -> Verdict {
    require(object.shape.is_some() || object.model.is_some(), "", "needs a shape or a model")?;
    require(object.shape.is_none() || object.model.is_none(), "model", "cannot be given with shape")?;
    require(!object.scale.contains(&0.0), "scale", "must not be 0")?;
    let for_models = [("animation", object.animation.is_some()), ("lamps", object.lamps != 0.0)];
    let for_shapes = [("additive", object.additive), ("billboard", object.billboard.is_some())];
    let (misplaced, why) =
        if object.model.is_some() { (for_shapes, "is for a shape") } else { (for_models, "is for a model") };
    misplaced.into_iter().try_for_each(|(key, given)| require(!given, key, why))?;
    not_negative("lamps", object.lamps)?;
    between("metallic", object.metallic, 0.0, 1.0)?;
    between("roughness", object.roughness, 0.0, 1.0)
}

fn portal(portal: &PortalEntry) -> Verdict {
    positive("scale", [portal.scale])?;
    match (&portal.outline, portal.size, portal.shape) {
        (None, Some(size), _) => positive("size", size)?,
        (None, None, _) => fault("", "needs a size or an outline")?,
        (Some(outline), None, None) => require(outline.len() >= 3, "outline", "needs at least three points")?,
        (Some(_), ..) => fault("outline", "cannot be given with size or shape")?,
    }
    not_negative("relief", portal.relief)?;
    not_negative("rim.width", portal.rim.map(|rim| rim.width))?;
    require(!portal.mirror || portal.to.is_none(), "to", "cannot be given with mirror")
}

fn links(portals: &[PortalEntry]) -> Verdict {
    let mut named = HashMap::new();
    for (index, name) in portals.iter().enumerate().filter_map(|(index, portal)| Some((index, portal.name.as_ref()?))) {
        if let Some(first) = named.insert(name, index) {
            fault(
                format_args!("portals[{index}].name"),
                format_args!("{name:?} is also the name of portals[{first}]"),
            )?;
        }
    }
    each("portals", portals, |portal| match (&portal.to, &portal.name) {
        (Some(exit), name) if !named.contains_key(exit) => {
            let entry = name.as_ref().map_or("this portal".into(), |name| format!("portal {name:?}"));
            fault("to", format_args!("{entry} leads to {exit:?}, which does not exist"))
        }
        _ => Ok(()),
    })
}

fn portal_limits(limits: &PortalLimitsEntry) -> Verdict {
    between("depth", limits.depth, 0, MAX_DEPTH)?;
    between("views", limits.views, 1, PortalLimits::MAX_VIEWS)?;
    between("fade", limits.fade, 0, MAX_DEPTH)?;
    not_negative("min_pixels", limits.min_pixels)
}
