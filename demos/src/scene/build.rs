//! Turns a checked scene file into what the renderer draws.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use embrasure::glam::{Affine3A, Vec2};
use embrasure::{
    Camera, Color, Link, Material, MaterialData, Mesh, MeshData, Object, Outline, Portal, PortalLimits, Pose,
    Resources, ShownIn, Space, World,
};

use super::{CameraEntry, ObjectEntry, ObjectShape, PortalEntry, PortalShape, SceneFile, ShownInEntry, ui};
use crate::stage::Stage;

/// The sides of a sphere or a cylinder.
const SEGMENTS: u32 = 48;

struct Builder<'a> {
    scene: &'a SceneFile,
    stage: &'a mut Stage,
    resources: &'a mut Resources,
    spaces: HashMap<Option<&'a str>, Space>,
    shapes: HashMap<ObjectShape, Mesh>,
    /// By the bits of metallic and roughness, and the emissive colour.
    finishes: HashMap<([u32; 2], [u8; 4]), Material>,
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
    stage.canvas = (!scene.ui.is_empty()).then(|| ui::build_canvas(&scene.ui, &scene.source)).transpose()?;
    stage.reserved_stencil_bits = ui::reserved_stencil_bits(&scene.ui);

    let (spaces, shapes, finishes, models) =
        ([(None, Space::default())].into(), HashMap::new(), HashMap::new(), HashMap::new());
    let mut builder = Builder { scene, stage, resources, spaces, shapes, finishes, models };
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
        add_portals(self.scene, &spaces, &mut self.stage.world)
    }

    fn object(&mut self, place: usize, entry: &'a ObjectEntry) -> Result<()> {
        let source = &self.scene.source;
        let parts: Vec<_> = match &entry.model {
            Some(path) => self.model(path).map_err(|error| source.error(&format!("objects[{place}].model"), error))?,
            None => {
                vec![Object::new(self.shape(entry.shape.unwrap_or(ObjectShape::Box))?).material(self.finish(entry)?)]
            }
        };
        if self.stage.world.objects().size_hint().0 + parts.len() > World::MAX_OBJECTS {
            let why = format!("with its models' parts, the scene passes the limit of {} objects", World::MAX_OBJECTS);
            return Err(source.error(&format!("objects[{place}]"), why));
        }
        let (transform, space) = (Affine3A::from(pose(entry.position, entry.rotation)), self.space(&entry.space));
        let shown_in = match entry.shown_in {
            ShownInEntry::All => ShownIn::All,
            ShownInEntry::Main => ShownIn::Main,
            ShownInEntry::Nested => ShownIn::Nested,
            ShownInEntry::Held => ShownIn::Held,
        };
        for part in parts {
            let object = part
                .at(transform)
                .stretched(entry.scale.into())
                .in_space(space)
                .color(entry.color.0)
                .pivot(entry.pivot.into())
                .unlit(entry.unlit);
            self.stage.world.add(
                object.travels(entry.travels).shown_in(shown_in).fog(entry.fog.into()).casts_shadow(entry.casts_shadow),
            );
        }
        Ok(())
    }

    fn model(&mut self, path: &'a Path) -> embrasure::Result<Vec<Object>> {
        if !self.models.contains_key(path) {
            self.stage.models.push(self.resources.load_gltf(self.scene.source.resolve(path))?);
            self.models.insert(path, self.stage.models.len() - 1);
        }
        Ok(self.stage.models[self.models[path]].objects().collect())
    }

    fn shape(&mut self, shape: ObjectShape) -> Result<Mesh> {
        if !self.shapes.contains_key(&shape) {
            let mesh = self.resources.create_mesh(&match shape {
                ObjectShape::Box => MeshData::cube(),
                ObjectShape::Sphere => MeshData::sphere(SEGMENTS),
                ObjectShape::Cylinder => MeshData::cylinder(SEGMENTS),
                ObjectShape::Plane => MeshData::plane(),
            })?;
            self.stage.meshes.push(mesh);
            self.shapes.insert(shape, mesh);
        }
        Ok(self.shapes[&shape])
    }

    fn finish(&mut self, entry: &ObjectEntry) -> Result<Material> {
        let emissive = entry.emissive.map_or(Color::BLACK, |color| color.0);
        let key = ([entry.metallic, entry.roughness].map(f32::to_bits), emissive.to_rgba8());
        if !self.finishes.contains_key(&key) {
            let material = self.resources.create_material(
                &MaterialData::default().finish(entry.metallic, entry.roughness).emissive(emissive, 1.0),
            )?;
            self.stage.materials.push(material);
            self.finishes.insert(key, material);
        }
        Ok(self.finishes[&key])
    }

    /// Every space has the scene's sun and ambient light, and its own lamps.
    fn lights(&mut self) -> Result<()> {
        let SceneFile { lights, source, .. } = self.scene;
        for (key, entries, are_spots) in [("points", &lights.points, false), ("spots", &lights.spots, true)] {
            for (place, entry) in entries.iter().enumerate() {
                let lamp = entry.lamp(self.space(&entry.space), are_spots);
                self.stage
                    .world
                    .add_lamp(lamp)
                    .map_err(|error| source.error(&format!("lights.{key}[{place}]"), error))?;
            }
        }
        let mut spaces = self.spaces.values();
        spaces
            .try_for_each(|&space| self.stage.world.set_lighting(space, lights.lighting()))
            .map_err(|error| source.error("lights", error))
    }
}

/// `spaces` has each portal's space.
pub(super) fn add_portals(scene: &SceneFile, spaces: &[Space], world: &mut World) -> Result<()> {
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
    Ok(())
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
    portal
}
