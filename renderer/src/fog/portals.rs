//! A world's portals as links for sight.

use embrasure_vision::{LayerId, LinkId, Opening, SightLink, Vision};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::handle::Handle;
use crate::scene::{Link, Outline, Portal, Space, World};

/// Links from this id up stand for portals.
const FIRST_ID: u64 = 1 << 63;

/// The most that a portal may lean and count as upright.
const MOST_LEAN: f32 = 15f32.to_radians();

/// Makes a [`Vision`]'s links follow a world's upright portals and mirrors, so that sight goes where the picture does.
///
/// `layer_of` says which layer a portal is on, from its space and its centre, or `None` to leave it out. Call this
/// whenever portals may have changed, or on every tick: only viewers near a change are cast again. It owns the link ids
/// from 2⁶³ up, and leaves the others alone.
///
/// A portal counts at its full width. One that is closed, that leans by more than 15°, or that turns what passes on its
/// side or its head is not there for sight. Eyes come out as high above the ground before the exit as they went in.
///
/// It fails, and changes nothing, if a layer is missing or a limit of the `Vision` is passed.
pub fn link_portals(
    world: &World,
    vision: &mut Vision,
    layer_of: impl Fn(Space, Vec3) -> Option<LayerId>,
) -> embrasure_vision::Result<()> {
    let mut links = Vec::new();
    for (id, portal) in world.portals() {
        let exit = match portal.link {
            Link::To(exit) => world.portal(exit).ok(),
            Link::Mirror => Some(portal),
            Link::Closed | Link::ExitOnly => None,
        };
        let Some(exit) = exit.filter(|exit| is_upright(portal, exit)) else { continue };
        let [Some(near), Some(far)] = [portal, exit].map(|end| layer_of(end.space, end.pose.position)) else {
            continue;
        };
        for back in [false, true].into_iter().filter(|back| !back || portal.two_sided) {
            let id = LinkId(FIRST_ID + 2 * u64::from(id.raw().slot()) + u64::from(back));
            links.extend(link_of((portal, near), (exit, far), back, vision).map(|link| (id, link)));
        }
    }
    vision.replace_links(LinkId(FIRST_ID).., links)
}

/// Whether both ends stand upright, and up is still up beyond them. Both may be rolled alike.
fn is_upright(entry: &Portal, exit: &Portal) -> bool {
    let [near, far] = [entry, exit].map(|portal| portal.pose.rotation.normalize());
    let up = near.inverse() * Vec3::Y;
    let turn = if entry.link == Link::Mirror { Vec3::new(1.0, 1.0, -1.0) } else { Vec3::new(-1.0, 1.0, -1.0) };
    [near, far].iter().all(|rotation| (*rotation * Vec3::Z).y.abs() <= MOST_LEAN.sin())
        && (far * (up * turn)).y >= (2.0 * MOST_LEAN).cos()
}

fn link_of(
    (entry, near): (&Portal, LayerId),
    (exit, far): (&Portal, LayerId),
    back: bool,
    vision: &Vision,
) -> Option<SightLink> {
    let rotation = entry.pose.rotation.normalize();
    let front = if back { Vec3::NEG_Z } else { Vec3::Z };
    let rightwards = (rotation.inverse() * Vec3::Y.cross(rotation * front)).xy().normalize();
    let [left, right] = extent(&entry.outline, rightwards).map(|along| (rightwards * along).extend(0.0));
    let opening = |portal: &Portal, ends: [Vec3; 2], layer| {
        let [left, right] = ends.map(|end| portal.pose.transform_point(end).xz());
        (left != right).then(|| Opening::line(left, right).on(layer))
    };
    let entrance = opening(entry, [left, right], near)?;
    if entry.link == Link::Mirror {
        return Some(SightLink::mirror(entrance).open_behind());
    }
    let way_out = opening(exit, [right, left].map(|end| end.with_x(-end.x)), far)?;
    let level_before = |portal: &Portal, layer| {
        let map = vision.layer(layer).ok()?.map();
        let step = (portal.pose.rotation.normalize() * front).xz() * Vec2::from(map.grid().cell_size());
        Some(map.level(map.grid().cell_at(portal.pose.position.xz() + step)?).cast_signed())
    };
    let rise = level_before(exit, far).zip(level_before(entry, near)).map_or(0, |(far, near)| far - near);
    Some(SightLink::between(entrance, way_out).one_way().open_behind().rising(rise))
}

/// How far an outline goes against a direction of unit length, and along it.
fn extent(outline: &Outline, direction: Vec2) -> [f32; 2] {
    let either_way = |reach: f32| [-reach, reach];
    match outline {
        Outline::Rect(size) => either_way(direction.abs().dot(*size) / 2.0),
        Outline::Ellipse(size) => either_way((direction * *size).length() / 2.0),
        Outline::Polygon(points) => (points.iter().map(|point| point.dot(direction)))
            .fold([f32::MAX, f32::MIN], |[least, most], along| [least.min(along), most.max(along)]),
    }
}
