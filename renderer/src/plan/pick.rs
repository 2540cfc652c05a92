//! Finding what a ray hits, through portals and mirrors.

use std::ops::Range;

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};

use crate::assets::MeshEntry;
use crate::bounds::Bounds;
use crate::error::Result;
use crate::resources::Resources;
use crate::scene::Segment;
use crate::scene::{Object, ObjectId, Ray, Space, World, WorldCanvas, WorldCanvasId};
use crate::ui;

/// What a ray hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Picked {
    /// An object.
    Object(ObjectId),
    /// A draw on a world canvas.
    Canvas(WorldCanvasId, ui::Hit),
}

/// Where a ray ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// What it hit.
    pub what: Picked,
    /// Where.
    pub position: Vec3,
    /// The surface's unit normal, on the side that the ray came from.
    pub normal: Vec3,
    /// The space that the position is in.
    pub space: Space,
    /// How many portals and mirrors the ray had passed.
    pub level: u8,
}

/// The nearest hit so far along one segment.
struct Search {
    origin: DVec3,
    direction: DVec3,
    span: Range<f64>,
    found: Option<(Picked, DVec3)>,
}

impl Resources {
    /// The first object or world canvas that a ray meets through at most `depth` portals and mirrors: what a picture
    /// shows at the ray's pixel. It tests the triangles as they were given, whatever a texture, a shader or fog hides.
    pub fn pick(&self, world: &World, ray: Ray, depth: u8) -> Result<Option<Pick>> {
        for (level, segment) in (0..=depth).zip(world.trace(ray, f32::INFINITY, depth)?) {
            let Segment { ray: Ray { origin, direction, space }, length, margins, .. } = segment;
            let span = margins[0].into()..f64::from(length - margins[1]);
            let mut search = Search { origin: origin.as_dvec3(), direction: direction.as_dvec3(), span, found: None };
            for (id, object) in world.objects().filter(|(_, object)| object.shown_in.includes(level)) {
                self.search_object(world, id, object, space, &mut search)?;
            }
            for (id, canvas) in world.canvases.iter().filter(|(_, canvas)| canvas.space == space) {
                search.canvas(id, canvas);
            }
            if let Some((what, normal)) = search.found {
                let position = search.at(search.span.end).as_vec3();
                let normal = (normal * -normal.dot(search.direction).signum()).normalize().as_vec3();
                return Ok(Some(Pick { what, position, normal, space, level }));
            }
        }
        Ok(None)
    }

    fn search_object(
        &self,
        world: &World,
        id: ObjectId,
        object: &Object,
        space: Space,
        search: &mut Search,
    ) -> Result<()> {
        let mesh = self.assets.meshes.get(object.mesh)?;
        let double_sided = object
            .material
            .map(|material| self.assets.materials.get(material))
            .transpose()?
            .is_some_and(|material| material.double_sided);
        let split =
            object.travels.then(|| world.split(object.body(mesh.bounds), object.transform, object.space)).flatten();
        let pieces = match split {
            Some(split) => [split.near, split.far].map(|piece| Some((piece.transform, piece.plane, piece.space))),
            None => [Some((object.transform, Vec4::W, object.space)), None],
        };
        for (transform, plane, _) in pieces.into_iter().flatten().filter(|piece| piece.2 == space) {
            search.mesh(id, mesh, object.place_mesh(transform).as_daffine3(), plane, double_sided);
        }
        Ok(())
    }
}

impl Search {
    fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    fn mesh(&mut self, id: ObjectId, mesh: &MeshEntry, placed: DAffine3, kept: Vec4, double_sided: bool) {
        let Bounds { min, max } = mesh.bounds.transformed(placed.as_affine3a());
        let slack = f64::from(min.abs().max(max.abs()).max_element()) * 1e-6;
        let [low, high] =
            [min.as_dvec3() - slack, max.as_dvec3() + slack].map(|corner| (corner - self.origin) / self.direction);
        if low.min(high).max_element().max(self.span.start) > low.max(high).min_element().min(self.span.end) {
            return;
        }
        let handedness = placed.matrix3.determinant().signum();
        for triangle in mesh.indices.as_chunks::<3>().0 {
            let [a, b, c] =
                triangle.map(|index| placed.transform_point3(mesh.positions[index as usize].as_dvec3()) - self.origin);
            // The ray passes on one side of all three edges, and which side tells the front from the back.
            let sides = DVec3::from_array([a.cross(b), b.cross(c), c.cross(a)].map(|edge| edge.dot(self.direction)))
                * handedness;
            if sides.max_element() <= 0.0 || (double_sided && sides.min_element() >= 0.0) {
                let normal = (b - a).cross(c - a);
                let distance = normal.dot(a) / normal.dot(self.direction);
                if self.span.contains(&distance) && kept.as_dvec4().dot(self.at(distance).extend(1.0)) >= 0.0 {
                    (self.span.end, self.found) = (distance, Some((Picked::Object(id), normal)));
                }
            }
        }
    }

    fn canvas(&mut self, id: WorldCanvasId, canvas: &WorldCanvas) {
        let placed = canvas.world_from_canvas();
        let distance = placed.z_axis.dot(placed.translation - self.origin) / placed.z_axis.dot(self.direction);
        let point = placed.inverse().transform_point3(self.at(distance)).truncate().as_vec2();
        let inside = point.cmpge(Vec2::ZERO).all() && point.cmplt(canvas.size.as_vec2()).all();
        if let Some(hit) = (self.span.contains(&distance) && inside).then(|| canvas.canvas.hit_test(point)).flatten() {
            (self.span.end, self.found) = (distance, Some((Picked::Canvas(id, hit), placed.z_axis)));
        }
    }
}
