//! Finding what a ray hits, through portals and mirrors.

use std::cell::Cell;

use glam::{DAffine3, DVec3, DVec4, Vec2, Vec3};

use super::index::WorldIndex;
use super::index::item::Item;
use crate::assets::Assets;
use crate::bounds::Bounds;
use crate::error::Result;
use crate::scene::fog::FogResponse;
use crate::scene::{ObjectId, PortalId, Ray, Segment, ShownIn, Space, World, WorldCanvas, WorldCanvasId};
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
    start: f64,
    /// Shrinks with each hit, while the tree is being searched.
    end: Cell<f64>,
    found: Cell<Option<(Picked, DVec3)>>,
}

/// The first thing that `wanted` accepts along a ray through at most `depth` portals and mirrors. With each comes
/// what fog goes by.
pub(crate) fn pick(
    (world, index): (&World, &WorldIndex),
    assets: &Assets,
    (ray, depth): (Ray, u8),
    mut wanted: impl FnMut(Picked, (FogResponse, Space, Vec3)) -> bool,
) -> Result<Option<Pick>> {
    let mut travelled = 0.0;
    for (level, segment) in (0..=depth).zip(world.trace(ray, f32::INFINITY, depth)?) {
        let Segment { ray: Ray { origin, direction, space }, length, margins, scale, .. } = segment;
        let (origin, direction, end) = (origin.as_dvec3(), direction.as_dvec3(), f64::from(length - margins[1]));
        let search = Search { origin, direction, start: margins[0].into(), end: end.into(), found: None.into() };
        // Where the ray would have started, had it come straight.
        let eye = origin - direction * travelled * f64::from(scale);
        travelled += f64::from(length / scale);
        let mut test = |item: &Item, search: &Search| -> Result<()> {
            let (key, what) = (&index.keys[item.key as usize], Picked::Object(index.object_of(item)));
            let there = item.shown_in.includes(level) && item.shown_in != ShownIn::Occluder;
            // A portal clears the wall in its relief, at both ends.
            let cleared =
                !item.travels && segment.reliefs.iter().flatten().any(|&plane| item.volume.span(plane)[1] <= 0.0);
            if there
                && !cleared
                && search.may_hit(item.volume.bounds())
                && wanted(what, (item.fog, item.space, item.anchor))
            {
                let (mesh, material) = (assets.meshes.get(key.mesh)?, assets.material_or_default(key.material)?);
                let placed = index.instances.all[item.place as usize].placed().as_daffine3();
                let placed = key.billboard.map_or(placed, |billboard| billboard.turn(placed, eye));
                let positions = mesh.positions_with(index.deformation(item))?;
                search.mesh(what, (&positions, &mesh.indices), placed, index.cuts(item), material.data.double_sided);
            }
            Ok(())
        };
        let (objects, is_held) = (index.space(space), |item: &&Item| item.shown_in == ShownIn::Held);
        // What is held shows over everything, however far it reaches.
        let beyond = search.end.replace(f64::INFINITY);
        objects.loose.iter().filter(is_held).try_for_each(|item| test(item, &search))?;
        if search.found.get().is_none() {
            search.end.set(beyond);
            let on_the_way = objects.tree.search(|node| {
                search.may_hit(Bounds {
                    min: (node.center - node.half_size).into(),
                    max: (node.center + node.half_size).into(),
                })
            });
            on_the_way
                .flatten()
                .chain(&objects.loose)
                .filter(|item| !is_held(item))
                .try_for_each(|item| test(item, &search))?;
            for (id, canvas) in world.canvases.iter().filter(|(_, canvas)| canvas.space == space) {
                search.canvas(id, canvas, |what| wanted(what, (canvas.fog, space, canvas.pose.position)));
            }
        }
        if let Some((what, normal)) = search.found.get() {
            let position = search.at(search.end.get()).as_vec3();
            let normal = (normal * -normal.dot(search.direction).signum()).normalize().as_vec3();
            return Ok(Some(Pick { what, position, normal, space, level }));
        }
    }
    Ok(None)
}

impl Search {
    fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    fn reaches(&self, distance: f64) -> bool {
        (self.start..self.end.get()).contains(&distance)
    }

    fn may_hit(&self, Bounds { min, max }: Bounds) -> bool {
        let slack = f64::from(min.abs().max(max.abs()).max_element()) * 1e-6;
        let [low, high] =
            [min.as_dvec3() - slack, max.as_dvec3() + slack].map(|corner| (corner - self.origin) / self.direction);
        low.min(high).max_element().max(self.start) <= low.max(high).min_element().min(self.end.get())
    }

    fn hit(&self, distance: f64, what: Picked, normal: DVec3) {
        self.end.set(distance);
        self.found.set(Some((what, normal)));
    }

    fn mesh(
        &self,
        what: Picked,
        (positions, indices): (&[Vec3], &[u32]),
        placed: DAffine3,
        cuts: &[(PortalId, DVec4)],
        double_sided: bool,
    ) {
        let handedness = placed.matrix3.determinant().signum();
        for triangle in indices.as_chunks::<3>().0 {
            let [a, b, c] =
                triangle.map(|index| placed.transform_point3(positions[index as usize].as_dvec3()) - self.origin);
            // The ray passes on one side of all three edges, and which side tells the front from the back.
            let sides = DVec3::from_array([a.cross(b), b.cross(c), c.cross(a)].map(|edge| edge.dot(self.direction)))
                * handedness;
            if sides.max_element() <= 0.0 || (double_sided && sides.min_element() >= 0.0) {
                let normal = (b - a).cross(c - a);
                let distance = normal.dot(a) / normal.dot(self.direction);
                // Of two level faces the picture shows that of the object added first.
                let ties = distance == self.end.get()
                    && matches!((what, self.found.get()), (Picked::Object(a), Some((Picked::Object(b), _))) if a < b);
                let kept = || cuts.iter().all(|(_, plane)| plane.dot(self.at(distance).extend(1.0)) >= 0.0);
                if (self.reaches(distance) || ties) && kept() {
                    self.hit(distance, what, normal);
                }
            }
        }
    }

    fn canvas(&self, id: WorldCanvasId, canvas: &WorldCanvas, wanted: impl FnOnce(Picked) -> bool) {
        let placed = canvas.world_from_canvas();
        let distance = placed.z_axis.dot(placed.translation - self.origin) / placed.z_axis.dot(self.direction);
        let point = placed.inverse().transform_point3(self.at(distance)).truncate().as_vec2();
        let inside = point.cmpge(Vec2::ZERO).all() && point.cmplt(canvas.size.as_vec2()).all();
        if let Some(hit) = (self.reaches(distance) && inside).then(|| canvas.canvas.hit_test(point)).flatten()
            && wanted(Picked::Canvas(id, hit))
        {
            self.hit(distance, Picked::Canvas(id, hit), placed.z_axis);
        }
    }
}
