//! A fog for each space and band of height, and the things that are no objects but answer to fog too.

use embrasure::fog::{EXPLORED, FogMode, FogOverlay, FogResponse, FogSettings, UNEXPLORED, VISIBLE};
use embrasure::glam::{Vec2, Vec3, vec2, vec3};
use embrasure::ui::{Material, Paint, Rect};
use embrasure::{
    Camera, Canvas, Color, Extent, Frame, Link, MeshData, Msaa, Object, Picture, Portal, Pose, ShaderSource, Space,
    Standalone, World, WorldCanvas,
};

use crate::gpu;

/// It shows X and Y from -4 to 4, at 16 pixels a unit.
const PICTURE: Extent = Extent::new(128, 128);
const GRADIENT_FRAG: &[u8] = include_bytes!("../../../shaders/samples/spirv/tests/gradient.frag.spv");
const PAINT: Color = Color::hex(0x80e060);
const SKY: Color = Color::hex(0x3050a0);
const NIGHT: Color = Color::hex(0x281020);
const DUSK: Color = Color::rgba8(0x00, 0x20, 0x60, 0xa0);

/// Columns of equal width from X = -4 to 4, for Z from -8 to 8.
fn columns(gpu: &mut Standalone, states: &[u8], rows: u32) -> FogOverlay {
    let cells = Extent::new(states.len() as u32, rows);
    let settings = FogSettings::new(cells).placed([-4.0, -8.0], vec2(8.0, 16.0) / cells.as_vec2()).blur(0.0).upscale(4);
    let fog = gpu.resources().create_fog(settings).unwrap();
    gpu.resources().update_fog(fog, &states.repeat(rows as usize)).unwrap();
    FogOverlay::new(fog).unexplored(NIGHT).explored(DUSK)
}

fn slab(gpu: &mut Standalone, center: Vec3, size: Vec2) -> Object {
    let cube = Object::new(gpu.resources().create_mesh(&MeshData::cube()).unwrap());
    cube.color(PAINT).unlit(true).at(Pose::at(center)).stretched(size.extend(0.01))
}

fn frame<'a>(world: &'a World, fogs: &'a [FogOverlay]) -> Frame<'a> {
    let camera = Camera::orthographic(8.0).look_at(Vec3::Z * 6.0, Vec3::ZERO, Vec3::Y);
    Frame::new(camera).world(world).background(SKY).fogs(fogs)
}

/// In linear light, by the definition of an overlay's colours.
fn under(state: u8, color: Color) -> Color {
    let cover = [NIGHT, DUSK, Color::TRANSPARENT][usize::from(state)];
    let mixed = color.to_linear().lerp(cover.to_linear(), cover.alpha());
    Color::linear(mixed.x, mixed.y, mixed.z, 1.0)
}

#[track_caller]
fn assert_shows(picture: &Picture, [x, y]: [f32; 2], expected: Color) {
    let (column, row) = (((x + 4.0) * 16.0) as usize, ((4.0 - y) * 16.0) as usize);
    let (got, expected) = (picture.pixels.as_chunks::<4>().0[row * 128 + column], expected.to_rgba8());
    assert!(
        got.iter().zip(expected).all(|(got, expected)| got.abs_diff(expected) <= 2),
        "{got:?} at {x}, {y}, not {expected:?}"
    );
}

#[test]
fn one_wall_takes_the_fog_of_each_band_that_it_passes_through() {
    let (mut gpu, mut world) = (gpu(Msaa::X4), World::new());
    world.add(slab(&mut gpu, Vec3::ZERO, Vec2::splat(7.9)));
    let states = [[VISIBLE, UNEXPLORED], [EXPLORED, VISIBLE], [UNEXPLORED, EXPLORED]];
    // Their grids differ in size. The last is hidden by the first wherever they overlap.
    let bands = [(0, 1, -2.0..0.0), (1, 7, 0.0..2.0), (2, 3, f32::NEG_INFINITY..-1.0)];
    let fogs = bands.map(|(floor, rows, heights)| columns(&mut gpu, &states[floor], rows).between(heights));
    for mode in [FogMode::Surface, FogMode::Screen] {
        let picture = gpu.render_to_image(PICTURE, &frame(&world, &fogs.map(|fog| fog.mode(mode)))).unwrap();
        for (side, x) in [(0, -3.9), (0, -1.0), (1, 1.0), (1, 3.9)] {
            for (floor, y) in [(2, -3.0), (2, -2.05), (0, -1.95), (0, -0.05), (1, 0.05), (1, 1.95)] {
                assert_shows(&picture, [x, y], under(states[floor][side], PAINT));
            }
            assert_shows(&picture, [x, 2.05], PAINT);
        }
    }

    gpu.resources().update_fog(fogs[1].fog(), &[UNEXPLORED; 14]).unwrap();
    let picture = gpu.render_to_image(PICTURE, &frame(&world, &fogs)).unwrap();
    assert_shows(&picture, [2.0, 1.0], NIGHT);
    assert_shows(&picture, [-2.0, -1.0], PAINT);
    gpu.close().unwrap();
}

#[test]
fn a_house_that_is_bigger_inside_has_its_own_fog_and_hides_its_own_guards() {
    let (mut gpu, mut world, house) = (gpu(Msaa::X1), World::new(), Space(3));
    let door = Portal::rect(vec3(0.0, 2.0, 1.0), vec2(8.0, 4.0));
    let way_in = Pose::at(vec3(0.0, 2.0, 1.0)).turned(std::f32::consts::PI, 0.0, 0.0);
    world.link(door, Portal::rect(way_in, vec2(8.0, 4.0)).in_space(house)).unwrap();
    for space in [Space::default(), house] {
        world.add(slab(&mut gpu, Vec3::NEG_Z, Vec2::splat(7.9)).in_space(space));
        for place in [vec2(-2.0, -3.0), vec2(2.0, -3.0), vec2(-2.0, 3.0), vec2(2.0, 3.0)] {
            let guard = slab(&mut gpu, place.extend(0.0), Vec2::ONE).color(Color::WHITE);
            world.add(guard.fog(FogResponse::HiddenUnlessVisible).in_space(space));
        }
    }
    let ground = columns(&mut gpu, &[VISIBLE, EXPLORED], 1).in_space(Space::default());
    let inside = columns(&mut gpu, &[UNEXPLORED, VISIBLE], 1).in_space(house);

    let picture = gpu.render_to_image(PICTURE, &frame(&world, &[ground, inside])).unwrap();
    let outdoors = [
        ([-2.0, -1.0], PAINT),
        ([2.0, -1.0], under(EXPLORED, PAINT)),
        ([-2.0, -3.0], Color::WHITE),
        ([2.0, -3.0], under(EXPLORED, PAINT)),
    ];
    let indoors = [([-2.0, 1.0], NIGHT), ([2.0, 1.0], PAINT), ([-2.0, 3.0], NIGHT), ([2.0, 3.0], Color::WHITE)];
    outdoors.into_iter().chain(indoors).for_each(|(place, color)| assert_shows(&picture, place, color));

    let picture = gpu.render_to_image(PICTURE, &frame(&world, &[ground])).unwrap();
    [([-2.0, 1.0], PAINT), ([-2.0, 3.0], Color::WHITE)]
        .into_iter()
        .for_each(|(place, color)| assert_shows(&picture, place, color));
    gpu.close().unwrap();
}

#[test]
fn canvases_and_portals_answer_to_fog_as_objects_do_once_asked() {
    const STATES: [u8; 4] = [UNEXPLORED, VISIBLE, EXPLORED, UNEXPLORED];
    let (mut gpu, size) = (gpu(Msaa::X4), Extent::new(70, 10));
    let fogs = [columns(&mut gpu, &STATES, 1)];
    let mut canvas = Canvas::new();
    canvas.fill(Rect::new(0.0, 0.0, 70.0, 5.0), PAINT);
    // SAFETY: the module came from shaderc.
    let shader = gpu.resources().create_shader(&unsafe { ShaderSource::new().fragment_spirv(GRADIENT_FRAG) }).unwrap();
    let custom = Paint::new(Color::WHITE).material(&Material::new(shader).data([PAINT.to_srgb(); 2]));
    canvas.fill(Rect::new(0.0, 5.0, 70.0, 5.0), custom);
    // Each has its origin over explored ground. The last stands behind the camera, and shows in a mirror.
    let responses =
        [None, Some(FogResponse::Fogged), Some(FogResponse::ShownOnceExplored), Some(FogResponse::HiddenUnlessVisible)];
    for (response, z) in responses.into_iter().map(|response| (response, 0.0)).chain([(responses[1], 7.0)]) {
        let mut world = World::new();
        let facing =
            |y: f32| Pose::at(vec3(0.25, y, z)).turned(if z > 0.0 { std::f32::consts::PI } else { 0.0 }, 0.0, 0.0);
        let sign = WorldCanvas::new(canvas.clone(), size, facing(3.0).scaled(0.1));
        let portal = Portal::rect(facing(0.0), vec2(7.0, 1.0)).rim(0.5, PAINT).end_color(Color::WHITE);
        world.add_canvas(response.map_or(sign.clone(), |response| sign.fog(response)));
        world.add_portal(response.map_or(portal.clone(), |response| portal.fog(response))).unwrap();
        world
            .add_portal(Portal::rect(Vec3::NEG_Z, Vec2::splat(if z > 0.0 { 8.0 } else { 0.01 })).link(Link::Mirror))
            .unwrap();

        let picture = gpu.render_to_image(PICTURE, &frame(&world, &fogs)).unwrap();
        for (state, x) in STATES.into_iter().zip([-3.0, -1.0, 1.0, 3.0]) {
            let state = if response.is_some() { state } else { VISIBLE };
            let paint = if response == responses[3] { SKY } else { under(state, PAINT) };
            [2.75, 3.25].into_iter().for_each(|y| assert_shows(&picture, [x, y], paint));
            assert_shows(&picture, [x, 0.75], paint);
            assert_shows(&picture, [x, 0.2], under(state, Color::WHITE));
        }
    }
    gpu.close().unwrap();
}

#[test]
fn fogs_that_cannot_share_a_frame_are_refused_with_the_cause() {
    let (mut gpu, world) = (gpu(Msaa::X1), World::new());
    let (fog, gone) = (columns(&mut gpu, &[VISIBLE], 1), columns(&mut gpu, &[VISIBLE], 1));
    gpu.resources().destroy_fog(gone.fog()).unwrap();
    let faults: [(&[FogOverlay], &str); 5] = [
        (&[fog.between(2.0..1.0)], "must rise"),
        (&[fog.between(f32::NAN..1.0)], "must rise"),
        (&[fog, fog.mode(FogMode::Screen)], "same mode"),
        (&[fog; 17], "fogs in one space"),
        (&[fog, gone.in_space(Space(9))], "fog"),
    ];
    for (fogs, cause) in faults {
        let message = gpu.render_to_image(PICTURE, &frame(&world, fogs)).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let a_fog_each: Vec<_> = (0..100).map(|space| fog.in_space(Space(space))).collect();
    gpu.render_to_image(PICTURE, &frame(&world, &a_fog_each)).unwrap();
    gpu.close().unwrap();
}
