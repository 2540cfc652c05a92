//! A world's portals as links for sight, judged by the renderer's own rays.

use std::collections::BTreeSet;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

use embrasure::fog::link_portals;
use embrasure::glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use embrasure::{Link, Outline, Portal, Pose, Ray, Space, World};
use embrasure_vision::{
    Cell, CellSide, Grid, LayerId, LinkId, Map, Opening, SightLink, Team, Viewer, ViewerId, Vision,
};
use fastrand::Rng;

const TEAM: Team = Team(0);

fn two_spaces() -> Vision {
    let map = Map::new(Grid::new(40, 40).unwrap().placed([-20.0; 2], [1.0; 2]).unwrap());
    let mut vision = Vision::new(map.clone());
    vision.add_layer(map).unwrap();
    vision
}

fn follow(world: &World, vision: &mut Vision) -> usize {
    link_portals(world, vision, |space, _| Some(LayerId(space.0 as u8))).unwrap();
    vision.update().viewers_cast
}

#[test]
fn sight_goes_where_rays_do_to_within_a_cell() {
    let mut beyond = 0;
    for seed in 0..40 {
        let (mut rng, mut world, mut vision) = (Rng::with_seed(seed), World::new(), two_spaces());
        let roll = [0.0, 0.0, FRAC_PI_2, PI][seed as usize % 4];
        let mut portal = |space, roll| {
            let pose =
                Pose::at(vec3(rng.f32() * 16.0 - 8.0, 0.0, rng.f32() * 16.0 - 8.0)).turned(rng.f32() * TAU, 0.0, roll);
            let lopsided =
                Outline::Polygon([(-1.0, -2.0), (4.0, -2.0), (4.0, 3.0), (-1.0, 3.0)].map(Vec2::from).into());
            let outline =
                rng.choice([Outline::Rect(vec2(5.0, 3.0)), Outline::Ellipse(vec2(6.0, 4.0)), lopsided]).unwrap();
            Portal::new(pose.scaled(0.7 + rng.f32()), outline).in_space(Space(space)).two_sided(rng.bool())
        };
        world.link(portal(0, roll), portal(1, -roll)).unwrap();
        world.add_portal(portal(1, 0.0).link(Link::Mirror)).unwrap();
        vision.set_viewer(ViewerId(0), Viewer::new(TEAM, [10.5, 0.5], 1000.0)).unwrap();
        vision.set_link_depth(20);
        follow(&world, &mut vision);

        let (grid, mut crossed) = (*vision.map().grid(), BTreeSet::new());
        for step in 0..3000 {
            let heading = Vec2::from_angle(step as f32 / 3000.0 * TAU);
            let ray = Ray::new(vec3(10.5, 0.0, 0.5), vec3(heading.x, 0.0, heading.y));
            for segment in world.trace(ray, 1000.0, 20).unwrap() {
                let points = (0..240).map(|step| step as f32 / 4.0).take_while(|along| *along < segment.length);
                let cells =
                    points.filter_map(|along| grid.cell_at((segment.ray.origin + segment.ray.direction * along).xz()));
                crossed.extend(cells.map(|cell| (segment.ray.space.0, cell)));
            }
        }
        for layer in vision.layers() {
            let (space, sight) = (u32::from(layer.id().0), layer.sight(TEAM));
            let about = |cell: Cell| {
                (0..9).map(move |near| {
                    Cell::new((cell.column + near % 3).wrapping_sub(1), (cell.row + near / 3).wrapping_sub(1))
                })
            };
            for cell in grid.cells() {
                let crossings = about(cell).filter(|near| crossed.contains(&(space, *near))).count();
                let is_seen = sight.sees(grid.center_of(cell));
                assert!(!is_seen || crossings > 0, "seed {seed}: no ray comes near {cell:?} of space {space}");
                assert!(
                    crossings < 9 || about(cell).any(|near| sight.sees(grid.center_of(near))),
                    "seed {seed}: {cell:?} of space {space}"
                );
            }
            beyond += sight.visible_count() * space as usize;
        }
    }
    assert!(beyond > 1000, "only {beyond} cells were seen beyond the portals");
}

#[test]
fn links_follow_portals_that_move_close_and_lie_down_and_the_games_own_stay() {
    let (mut world, mut vision) = (World::new(), two_spaces());
    let own = SightLink::mirror(Opening::edges(Cell::new(0, 0), CellSide::North, 1));
    vision.set_link(LinkId(1), own).unwrap();
    for (id, position) in [(0, [0.5, 3.5]), (1, [15.5, 15.5])] {
        vision.set_viewer(ViewerId(id), Viewer::new(TEAM, position, 8.0)).unwrap();
    }
    let door = Portal::rect(Vec3::ZERO, Vec2::splat(2.0));
    let (entry, exit) = world.link(door.clone(), door.in_space(Space(1))).unwrap();
    let sees_beyond =
        |vision: &Vision, position: [f32; 2]| vision.layer(LayerId(1)).unwrap().sight(TEAM).sees(position);
    assert_eq!((follow(&world, &mut vision), follow(&world, &mut vision)), (2, 0));
    assert!(sees_beyond(&vision, [-0.5, 3.5]));

    world.move_portal(exit, Pose::at(Vec3::X * 10.0)).unwrap();
    assert_eq!(follow(&world, &mut vision), 1);
    assert!(sees_beyond(&vision, [9.5, 3.5]) && !sees_beyond(&vision, [-0.5, 3.5]));

    assert!(link_portals(&world, &mut vision, |_, _| Some(LayerId(2))).is_err());
    assert_eq!(vision.links().len(), 3, "a refusal changes nothing");
    for (pose, link) in [(Pose::IDENTITY.turned(0.0, FRAC_PI_2, 0.0), Link::To(exit)), (Pose::IDENTITY, Link::Closed)] {
        world.move_portal(entry, pose).and(world.set_link(entry, link)).unwrap();
        follow(&world, &mut vision);
        assert!(!sees_beyond(&vision, [9.5, 3.5]) && vision.link(LinkId(1)) == Some(&own));
    }
}

#[test]
fn a_portal_onto_a_hill_shows_the_hilltop() {
    let (mut world, mut vision) = (World::new(), two_spaces());
    let grid = *vision.map().grid();
    grid.cells().for_each(|cell| vision.layer_mut(LayerId(1)).unwrap().set_level(cell, 2).unwrap());
    let size = Vec2::splat(2.0);
    world.link(Portal::rect(Vec3::Y, size), Portal::rect(Vec3::Y * 6.0, size).in_space(Space(1))).unwrap();
    vision.set_viewer(ViewerId(0), Viewer::new(TEAM, [0.5, 3.5], 8.0)).unwrap();
    follow(&world, &mut vision);
    assert!(vision.layer(LayerId(1)).unwrap().sight(TEAM).sees([-0.5, 3.5]));
}
