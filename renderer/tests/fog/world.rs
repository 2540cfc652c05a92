//! Fog over a world, in both modes.

use embrasure::fog::{EXPLORED, FogMode, FogOverlay, FogResponse, FogSettings, UNEXPLORED, VISIBLE};
use embrasure::glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use embrasure::{
    Camera, Color, Extent, Frame, Link, MeshData, Msaa, Object, Picture, Portal, Pose, Ray, Standalone, World,
};
use fastrand::Rng;

use crate::{gpu, random_cells};

const PICTURE: Extent = Extent::new(240, 135);
const MODES: [FogMode; 2] = [FogMode::Surface, FogMode::Screen];
pub const FLOOR: Color = Color::hex(0x80e060);
const SKY: Color = Color::hex(0x3050a0);
const UNEXPLORED_COLOR: Color = Color::hex(0x281020);
const EXPLORED_COLOR: Color = Color::rgba8(0x00, 0x20, 0x60, 0xa0);

/// A floor of 40 by 40 about `center`, under a fog of oblong cells that covers 36 by 24 of it.
pub struct Field {
    world: World,
    pub overlay: FogOverlay,
    explored: Color,
    center: Vec3,
    cells: Vec<u8>,
}

impl Field {
    const CELLS: Extent = Extent::new(24, 48);
    const CELL_SIZE: Vec2 = Vec2::new(1.5, 0.5);
    const REACH: Vec2 = Vec2::new(18.0, 12.0);

    pub fn new(gpu: &mut Standalone, center: Vec3) -> Self {
        let (resources, mut world) = (gpu.resources(), World::new());
        let floor = Object::new(resources.create_mesh(&MeshData::plane()).unwrap()).color(FLOOR).unlit(true);
        world.add(floor.at(Pose::at(center).scaled(40.0)));
        let settings = FogSettings::new(Self::CELLS).placed(center.xz() - Self::REACH, Self::CELL_SIZE).blur(0.0);
        let (fog, cells) = (resources.create_fog(settings).unwrap(), random_cells(&mut Rng::with_seed(5), Self::CELLS));
        resources.update_fog(fog, &cells).unwrap();
        let overlay = FogOverlay::new(fog).unexplored(UNEXPLORED_COLOR).explored(EXPLORED_COLOR);
        Self { world, overlay, explored: EXPLORED_COLOR, center, cells }
    }

    pub fn explored(self, explored: Color) -> Self {
        Self { overlay: self.overlay.explored(explored), explored, ..self }
    }

    fn draw(&self, gpu: &mut Standalone, camera: Camera, mode: FogMode) -> Picture {
        let frame = Frame::new(camera).world(&self.world).background(SKY).fog(self.overlay.mode(mode));
        gpu.render_to_image(PICTURE, &frame).unwrap()
    }

    fn state_at(&self, at: Vec2) -> u8 {
        let cell = ((at - self.center.xz() + Self::REACH) / Self::CELL_SIZE).floor();
        let inside = cell.min_element() >= 0.0 && cell.cmplt(Self::CELLS.as_vec2()).all();
        if inside { self.cells[cell.y as usize * Self::CELLS.width as usize + cell.x as usize] } else { UNEXPLORED }
    }

    /// The linear colour of a surface at a place; `None` where the states about it differ.
    pub fn fogged(&self, color: Color, at: Vec2) -> Option<Vec3> {
        let mut about = (-1..=1).flat_map(|x| (-1..=1).map(move |z| Vec2::new(x as f32, z as f32) * Self::CELL_SIZE));
        let state = self.state_at(at);
        let cover = [UNEXPLORED_COLOR, self.explored, Color::TRANSPARENT][usize::from(state)].to_linear();
        let is_plain = about.all(|step| self.state_at(at + step * 0.55) == state);
        is_plain.then(|| color.to_linear().truncate().lerp(cover.truncate(), cover.w))
    }

    /// What a ray sees of the floor and the sky; `None` near an edge.
    fn seen_along(&self, ray: Ray) -> Option<Vec3> {
        let hit = hit_height(ray, self.center.y);
        match hit.map_or(f32::INFINITY, |at| (at - self.center.xz()).abs().max_element()) {
            ..19.0 => self.fogged(FLOOR, hit?),
            22.0.. => Some(SKY.to_linear().truncate()),
            _ => None,
        }
    }
}

pub fn hit_height(ray: Ray, height: f32) -> Option<Vec2> {
    let distance = (height - ray.origin.y) / ray.direction.y;
    (distance > 0.0).then(|| (ray.origin + ray.direction * distance).xz())
}

/// Compares every pixel for which `expected` has a linear colour, and returns how many different colours those were.
#[track_caller]
fn assert_shows(picture: &Picture, camera: Camera, expected: impl Fn(Ray) -> Option<Vec3>) -> usize {
    let mut colors = std::collections::BTreeSet::new();
    for (x, y) in (0..PICTURE.height).flat_map(|y| (0..PICTURE.width).map(move |x| (x, y))) {
        let Some(color) = expected(camera.ray(PICTURE, Vec2::new(x as f32, y as f32) + 0.5)) else { continue };
        let (got, wanted) = (picture.pixel(x, y), Color::linear(color.x, color.y, color.z, 1.0).to_rgba8());
        assert!(got.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 2), "pixel {x}, {y} is {got:?}, not {wanted:?}");
        colors.insert(wanted);
    }
    colors.len()
}

fn looking_at(center: Vec3, camera: Camera) -> Camera {
    camera.look_at(center + vec3(9.0, 16.0, 24.0), center, Vec3::Y)
}

#[test]
fn both_modes_lay_each_states_colour_on_the_right_ground_and_spare_the_sky() {
    let mut gpu = gpu(Msaa::X1);
    for center in [Vec3::ZERO, vec3(3000.0, 50.0, -5000.0)] {
        let field = Field::new(&mut gpu, center);
        for camera in [Camera::perspective(1.0), Camera::orthographic(30.0)].map(|camera| looking_at(center, camera)) {
            for mode in MODES {
                assert_eq!(assert_shows(&field.draw(&mut gpu, camera, mode), camera, |ray| field.seen_along(ray)), 4);
            }
        }
    }
    gpu.close().unwrap();
}

#[test]
fn screen_fog_leaves_no_halo_about_edges_under_msaa() {
    let mut gpu = gpu(Msaa::X4);
    let mut field = Field::new(&mut gpu, Vec3::ZERO);
    let cube = Object::new(gpu.resources().create_mesh(&MeshData::cube()).unwrap()).unlit(true);
    // Visible cubes stand before unexplored ground and the sky, and unexplored ones before visible ground.
    let cells: Vec<u8> =
        (0..24 * 48).map(|index| if (14..34).contains(&(index / 24)) { VISIBLE } else { UNEXPLORED }).collect();
    gpu.resources().update_fog(field.overlay.fog(), &cells).unwrap();
    for position in [vec3(-3.0, 6.0, 0.0), vec3(5.0, 11.0, 1.0), vec3(2.0, 6.0, 9.0)] {
        field.world.add(cube.clone().at(Pose::at(position).turned(0.5, 0.3, 0.0).scaled(3.0)));
    }
    let camera = looking_at(Vec3::ZERO, Camera::perspective(1.0));
    let [surface, screen] = MODES.map(|mode| field.draw(&mut gpu, camera, mode));
    for (x, y) in (0..PICTURE.height).flat_map(|y| (0..PICTURE.width).map(move |x| (x, y))) {
        // Where the fog itself has an edge, a sample and its pixel's centre rightly differ.
        let ground = hit_height(camera.ray(PICTURE, Vec2::new(x as f32, y as f32) + 0.5), 0.0).unwrap_or(Vec2::MAX);
        let on_a_border = (ground.y.abs() - 5.0).abs() < 0.8 || (ground.x.abs() - 18.0).abs() < 0.8;
        let (a, b) = (surface.pixel(x, y), screen.pixel(x, y));
        assert!(on_a_border || a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 2), "pixel {x}, {y}: {a:?} and {b:?}");
    }
    gpu.close().unwrap();
}

#[test]
fn a_blended_surface_takes_the_fog_of_its_own_place() {
    let mut gpu = gpu(Msaa::X1);
    let mut field = Field::new(&mut gpu, Vec3::ZERO);
    let pane = Object::new(gpu.resources().create_mesh(&MeshData::plane()).unwrap()).unlit(true);
    field.world.add(pane.color(Color::WHITE.with_alpha(0.5)).at(Pose::at(Vec3::Y * 5.0).scaled(20.0)));
    let camera = looking_at(Vec3::ZERO, Camera::perspective(1.0));
    for mode in MODES {
        let colors = assert_shows(&field.draw(&mut gpu, camera, mode), camera, |ray| {
            let on_pane = hit_height(ray, 5.0).filter(|at| at.abs().max_element() < 9.5)?;
            Some(field.seen_along(ray)?.lerp(field.fogged(Color::WHITE, on_pane)?, 0.5))
        });
        assert!(colors >= 6, "only {colors} pairs of states were judged");
    }
    gpu.close().unwrap();
}

#[test]
fn a_mirror_shows_the_fog_of_what_it_reflects_in_both_modes() {
    let mut gpu = gpu(Msaa::X1);
    let mut field = Field::new(&mut gpu, Vec3::ZERO);
    field.world.add_portal(Portal::rect(vec3(0.0, 0.0, -12.0), Vec2::splat(900.0)).link(Link::Mirror)).unwrap();
    let camera = Camera::perspective(1.0).look_at(vec3(2.0, 12.0, 6.0), vec3(0.0, 0.0, -16.0), Vec3::Y);
    for mode in MODES {
        let colors = assert_shows(&field.draw(&mut gpu, camera, mode), camera, |ray| {
            let at = hit_height(ray, 0.0).filter(|at| at.y < -13.0 && at.y > -40.0 && at.x.abs() < 19.0)?;
            field.fogged(FLOOR, at.with_y(-24.0 - at.y))
        });
        assert_eq!(colors, 3);
    }
    gpu.close().unwrap();
}

#[test]
fn each_response_shows_where_it_should() {
    use FogResponse::{Exempt, Fogged, HiddenUnlessVisible, ShownOnceExplored};
    let (mut gpu, mut world) = (gpu(Msaa::X1), World::new());
    let fog = gpu.resources().create_fog(FogSettings::new(Extent::new(3, 4)).blur(0.0)).unwrap();
    gpu.resources().update_fog(fog, &[UNEXPLORED, EXPLORED, VISIBLE].repeat(4)).unwrap();
    let overlay = FogOverlay::new(fog).unexplored(Color::hex(0xff0000)).explored(Color::hex(0x00ff00));
    let tile = Object::new(gpu.resources().create_mesh(&MeshData::plane()).unwrap()).unlit(true);
    for (row, response) in [Fogged, Exempt, HiddenUnlessVisible, ShownOnceExplored].into_iter().enumerate() {
        for column in 0..3 {
            world.add(tile.clone().fog(response).at(Pose::at(vec3(column as f32 + 0.5, 0.0, row as f32 + 0.5))));
        }
    }
    let asked =
        [(ShownOnceExplored, 0.5), (ShownOnceExplored, 1.5), (HiddenUnlessVisible, 1.5), (HiddenUnlessVisible, 2.5)];
    assert_eq!(
        asked.map(|(response, x)| gpu.resources().fog_shows(&overlay, response, vec3(x, 0.0, 0.5)).unwrap()),
        [false, true, false, true]
    );
    let (red, green, white, absent) = ([255, 0, 0], [0, 255, 0], [255; 3], [0; 3]);
    let camera = Camera::orthographic(4.0).look_at(vec3(1.5, 5.0, 2.0), vec3(1.5, 0.0, 2.0), Vec3::NEG_Z);
    for mode in MODES {
        let frame = Frame::new(camera).world(&world).fog(overlay.mode(mode));
        let picture = gpu.render_to_image(Extent::new(3, 4), &frame).unwrap();
        let expected = [[red, green, white], [white; 3], [absent, absent, white], [absent, green, white]];
        for (pixel, expected) in picture.pixels.chunks(4).zip(expected.as_flattened()) {
            assert!(pixel.iter().zip(expected).all(|(a, b)| a.abs_diff(*b) <= 2), "{mode:?}: {:?}", picture.pixels);
        }
    }
    gpu.close().unwrap();
}
