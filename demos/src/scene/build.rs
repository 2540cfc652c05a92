//! Turns a checked scene file into what the renderer draws.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, anyhow};
use embrasure::glam::{Affine3A, Vec2};
use embrasure::{
    AlphaMode, Billboard, Camera, Color, Link, Material, MaterialData, Mesh, MeshData, Object, Outline, Panorama,
    PlacedModel, Portal, PortalId, PortalLimits, Pose, Resources, ShownIn, Sky, Space, World,
};

use super::air::{SkyEntry, read_panorama};
use super::{
    BillboardEntry, CameraEntry, ObjectEntry, ObjectShape, PortalEntry, PortalShape, SceneFile, ShownInEntry, ui,
};
use crate::stage::{Playing, Stage, load_whole_model};

/// The sides of a sphere or a cylinder.
const SEGMENTS: u32 = 48;

struct Builder<'a> {
    scene: &'a SceneFile,
    stage: &'a mut Stage,
    resources: &'a mut Resources,
    spaces: HashMap<Option<&'a str>, Space>,
    shapes: HashMap<ObjectShape, Mesh>,
    /// By the bits of metallic and roughness, the emissive colour, and whether it is additive.
    finishes: HashMap<([u32; 2], [u8; 4], bool), Material>,
    panoramas: HashMap<&'a Path, Panorama>,
    /// Places in the stage's models.
    models: HashMap<&'a Path, usize>,
}

/// Fills an empty stage.
pub(crate) fn build(scene: &SceneFile, stage: &mut Stage, resources: &mut Resources) -> Result<()> {
    let limits = scene.portal_limits;
    let byte = |number: u32| u8::try_from(number).unwrap_or(u8::MAX);
    stage.limits = PortalLimits::default()
        .depth(byte(limits.depth))
        .views(limits.views)
        .min_pixels(limits.min_pixels)
        .fade(byte(limits.fade));
    stage.background = scene.background.0;
    (stage.haze, stage.tone_curve, stage.exposure) =
        (scene.haze.map(Into::into), scene.tone_curve.into(), scene.exposure);
    stage.canvas = (!scene.ui.is_empty()).then(|| ui::build_canvas(&scene.ui, &scene.source)).transpose()?;
    stage.reserved_stencil_bits = ui::reserved_stencil_bits(&scene.ui);

    let (spaces, (shapes, finishes, panoramas, models)) = ([(None, Space::default())].into(), Default::default());
    let mut builder = Builder { scene, stage, resources, spaces, shapes, finishes, panoramas, models };
    builder.stage.camera = scene.camera.as_ref().map(|entry| builder.camera(entry));
    builder.portals()?;
    builder.fog()?;
    scene.objects.iter().enumerate().try_for_each(|(place, entry)| builder.object(place, entry))?;
    builder.lights()
}

fn pose(position: [f32; 3], degrees: [f32; 3]) -> Pose {
    let [yaw, pitch, roll] = degrees.map(|angle| (angle % 360.0).to_radians());
    Pose::at(position.into()).turned(yaw, pitch, roll)
}

fn space_named<'a>(spaces: &mut HashMap<Option<&'a str>, Space>, name: Option<&'a str>) -> Space {
    let next = Space(spaces.len() as u32);
    *spaces.entry(name).or_insert(next)
}

impl<'a> Builder<'a> {
    fn space(&mut self, name: &'a Option<String>) -> Space {
        space_named(&mut self.spaces, name.as_deref())
    }

    fn camera(&mut self, entry: &'a CameraEntry) -> Camera {
        let lens = entry
            .ortho_height
            .map_or_else(|| Camera::perspective(entry.fov_y_degrees().to_radians()), Camera::orthographic);
        lens.look_at(entry.position.into(), entry.look_at.into(), entry.up.into())
            .near(entry.near)
            .in_space(self.space(&entry.space))
    }

    fn fog(&mut self) -> Result<()> {
        let Self { scene, stage, resources, spaces, .. } = self;
        let space_named = |name| space_named(spaces, Some(name));
        scene.fog.as_ref().map_or(Ok(()), |fog| fog.create(scene, space_named, resources, &mut stage.fogs))
    }

    fn portals(&mut self) -> Result<()> {
        let spaces: Vec<Space> = self.scene.portals.iter().map(|entry| self.space(&entry.space)).collect();
        let ids = add_portals(self.scene, &spaces, &mut self.stage.world)?;
        let name =
            |(place, entry): (usize, &PortalEntry)| entry.name.clone().unwrap_or_else(|| format!("portals[{place}]"));
        self.stage.portal_names = ids.into_iter().zip(self.scene.portals.iter().enumerate().map(name)).collect();
        Ok(())
    }

    fn object(&mut self, place: usize, entry: &'a ObjectEntry) -> Result<()> {
        let source = &self.scene.source;
        let blame = |key: &str, error: anyhow::Error| source.error(&format!("objects[{place}]{key}"), error);
        let model = entry.model.as_ref().map(|path| self.model(path)).transpose().map_err(|it| blame(".model", it))?;
        let parts = match model {
            Some(model) => self.stage.models[model].objects().collect(),
            None => {
                let shape = self.shape(entry.shape.unwrap_or(ObjectShape::Box))?;
                let object = Object::new(shape).material(self.finish(entry)?);
                vec![match entry.billboard {
                    Some(BillboardEntry::Facing) => object.billboard(Billboard::Facing),
                    Some(BillboardEntry::Upright) => object.billboard(Billboard::Upright),
                    None => object,
                }]
            }
        };
        if self.stage.world.objects().size_hint().0 + parts.len() > World::MAX_OBJECTS {
            let limit = World::MAX_OBJECTS;
            return Err(blame("", anyhow!("with its models' parts, the scene passes the limit of {limit} objects")));
        }
        let transform = Affine3A::from(pose(entry.position, entry.rotation)) * Affine3A::from_scale(entry.scale.into());
        let space = self.space(&entry.space);
        let shown_in = match entry.shown_in {
            ShownInEntry::All => ShownIn::All,
            ShownInEntry::Main => ShownIn::Main,
            ShownInEntry::Nested => ShownIn::Nested,
            ShownInEntry::Held => ShownIn::Held,
        };
        // Objects and placed models have these builders in common.
        macro_rules! dressed {
            ($thing:expr) => {{
                let placed = $thing.at(transform).in_space(space).pivot(entry.pivot.into()).travels(entry.travels);
                let colored = placed.color(entry.color.0).unlit(entry.unlit);
                colored.shown_in(shown_in).fog(entry.fog.into()).casts_shadow(entry.casts_shadow)
            }};
        }
        let Stage { models, world, playing, .. } = &mut *self.stage;
        let Some(model) = model.filter(|_| entry.animation.is_some() || entry.lamps > 0.0) else {
            parts.into_iter().for_each(|part| _ = world.add(dressed!(part)));
            return Ok(());
        };
        let (mut placed, mut moment) = (dressed!(PlacedModel::new(&models[model])).lamps(entry.lamps), None);
        if let Some(animation) = &entry.animation {
            let clip = animation.clip.find(&models[model]).map_err(|error| blame(".animation.clip", error))?;
            let played = &models[model].clips()[clip];
            placed.posture.sample(played, animation.time)?;
            moment = Some((clip, animation.time.clamp(0.0, played.duration()).into()));
        }
        let id = world.add_model(placed).map_err(|error| blame("", error.into()))?;
        playing.extend(moment.map(|(clip, seconds)| Playing { id, model, clip, seconds }));
        Ok(())
    }

    /// Its place in the stage's models.
    fn model(&mut self, path: &'a Path) -> Result<usize> {
        if !self.models.contains_key(path) {
            let is_posed = |entry: &ObjectEntry| entry.animation.is_some() && entry.model.as_deref() == Some(path);
            let (file, resources) = (self.scene.source.resolve(path), &mut *self.resources);
            self.stage.models.push(match self.scene.objects.iter().any(is_posed) {
                true => load_whole_model(&file, resources)?,
                false => resources.load_gltf(file)?,
            });
            self.models.insert(path, self.stage.models.len() - 1);
        }
        Ok(self.models[path])
    }

    fn shape(&mut self, shape: ObjectShape) -> Result<Mesh> {
        if !self.shapes.contains_key(&shape) {
            let mesh = self.resources.create_mesh(&match shape {
                ObjectShape::Box => MeshData::cube(),
                ObjectShape::Sphere => MeshData::sphere(SEGMENTS),
                ObjectShape::Cylinder => MeshData::cylinder(SEGMENTS),
                ObjectShape::Plane => MeshData::plane(),
                ObjectShape::Quad => {
                    let mut quad = MeshData::default();
                    quad.append(&MeshData::plane(), Affine3A::from_rotation_x(std::f32::consts::FRAC_PI_2));
                    quad
                }
            })?;
            self.stage.meshes.push(mesh);
            self.shapes.insert(shape, mesh);
        }
        Ok(self.shapes[&shape])
    }

    fn finish(&mut self, entry: &ObjectEntry) -> Result<Material> {
        let emissive = entry.emissive.map_or(Color::BLACK, |color| color.0);
        let key = ([entry.metallic, entry.roughness].map(f32::to_bits), emissive.to_rgba8(), entry.additive);
        if !self.finishes.contains_key(&key) {
            let data = MaterialData::default().finish(entry.metallic, entry.roughness).emissive(emissive, 1.0);
            let alpha = if entry.additive { AlphaMode::Add } else { AlphaMode::Opaque };
            let material = self.resources.create_material(&data.alpha(alpha))?;
            self.stage.materials.push(material);
            self.finishes.insert(key, material);
        }
        Ok(self.finishes[&key])
    }

    fn sky(&mut self, key: &str, entry: &'a SkyEntry) -> Result<Sky> {
        let (source, path) = (&self.scene.source, entry.panorama.as_deref());
        if let Some(&known) = path.and_then(|path| self.panoramas.get(path)) {
            return Ok(entry.sky(known));
        }
        let data = match entry.gradient {
            Some(gradient) => Ok(gradient.into()),
            None => read_panorama(&source.resolve(path.unwrap_or(Path::new("")))),
        };
        let panorama = data.and_then(|data| Ok(self.resources.create_panorama(&data)?));
        let panorama = panorama.map_err(|error| source.error(&format!("{key}.panorama"), format_args!("{error:#}")))?;
        self.stage.panoramas.push(panorama);
        self.panoramas.extend(path.map(|path| (path, panorama)));
        Ok(entry.sky(panorama))
    }

    /// Every space has the scene's sun and ambient light, and its own lamps and sky.
    fn lights(&mut self) -> Result<()> {
        let SceneFile { lights, source, sky, skies, .. } = self.scene;
        for (key, entries, are_spots) in [("points", &lights.points, false), ("spots", &lights.spots, true)] {
            for (place, entry) in entries.iter().enumerate() {
                let lamp = entry.lamp(self.space(&entry.space), are_spots);
                self.stage
                    .world
                    .add_lamp(lamp)
                    .map_err(|error| source.error(&format!("lights.{key}[{place}]"), error))?;
            }
        }
        if let Some(name) = skies.keys().find(|name| !self.spaces.contains_key(&Some(name.as_str()))) {
            return Err(source.error(&format!("skies.{name}"), format_args!("nothing is in a space called {name:?}")));
        }
        let common = sky.as_ref().map(|entry| self.sky("sky", entry)).transpose()?;
        for (name, space) in self.spaces.clone() {
            let mut lighting = lights.lighting();
            lighting.sky = match name.and_then(|name| skies.get_key_value(name)) {
                Some((name, own)) => own.as_ref().map(|entry| self.sky(&format!("skies.{name}"), entry)).transpose()?,
                None => common,
            };
            self.stage.world.set_lighting(space, lighting).map_err(|error| source.error("lights", error))?;
        }
        Ok(())
    }
}

/// `spaces` has each portal's space.
pub(super) fn add_portals(scene: &SceneFile, spaces: &[Space], world: &mut World) -> Result<Vec<PortalId>> {
    let mut ids = Vec::new();
    for (place, (entry, &space)) in scene.portals.iter().zip(spaces).enumerate() {
        let added = world.add_portal(portal(entry).in_space(space));
        ids.push(added.map_err(|error| scene.source.error(&format!("portals[{place}]"), error))?);
    }
    let named: HashMap<_, _> =
        scene.portals.iter().zip(&ids).filter_map(|(entry, &id)| Some((entry.name.as_ref()?, id))).collect();
    for (entry, &id) in scene.portals.iter().zip(&ids) {
        if let Some(&exit) = entry.to.as_ref().and_then(|name| named.get(name)) {
            world.set_link(id, Link::To(exit))?;
        }
    }
    Ok(ids)
}

fn portal(entry: &PortalEntry) -> Portal {
    let size = entry.size.map_or(Vec2::ONE, Vec2::from);
    let outline = match (&entry.outline, entry.shape.unwrap_or_default()) {
        (Some(points), _) => Outline::Polygon(points.iter().copied().map(Vec2::from).collect()),
        (None, PortalShape::Rect) => Outline::Rect(size),
        (None, PortalShape::Ellipse) => Outline::Ellipse(size),
    };
    let mut portal =
        Portal::new(pose(entry.position, entry.rotation).scaled(entry.scale), outline).two_sided(entry.two_sided);
    portal.relief = entry.relief;
    portal.link = if entry.mirror { Link::Mirror } else { Link::ExitOnly };
    portal.fog = entry.fog.map_or(portal.fog, Into::into);
    portal.end_color = entry.end_color.map(|color| color.0);
    portal.rim = entry.rim.filter(|rim| rim.width > 0.0).map(|rim| (rim.width, rim.color.0));
    if let Some(tint) = entry.tint { portal.tint(tint.0) } else { portal }
}
