//! Materials, lights and shadows, against values worked out by hand.

use std::f32::consts::PI;

use embrasure::glam::{Affine3A, UVec2, Vec2, Vec3};
use embrasure::*;

use crate::support::*;

/// Draws a floor of two units a side from above, with -Z at the top.
fn from_above(gpu: &mut Standalone, material: &MaterialData, lighting: Lighting) -> impl Fn([f32; 2]) -> u32 + use<> {
    let (plane, material) =
        (gpu.resources().create_mesh(&MeshData::plane()).unwrap(), gpu.resources().create_material(material).unwrap());
    let mut world = World::new();
    world.add(Object::new(plane).material(material).stretched(Vec3::splat(2.0)));
    world.set_lighting(Space(0), lighting).unwrap();
    let camera = Camera::orthographic(2.0).look_at(Vec3::Y, Vec3::ZERO, Vec3::NEG_Z);
    let picture = gpu
        .render_to_image(Extent::new(64, 64), &Frame::new(camera).world(&world).background(Color::hex(0x0000ff)))
        .unwrap();
    move |[x, z]| color_at(&picture, &camera, [x, 0.0, z])
}

fn texture(gpu: &mut Standalone, side: u32, pixels: &[[u8; 4]], space: ColorSpace) -> Texture {
    let data = TextureData::new(Extent::new(side, side), pixels.concat()).color_space(space);
    let blocky = Sampler::default().filter(Filter::Nearest, Filter::Linear);
    gpu.resources().create_texture(&data.sampler(blocky)).unwrap()
}

#[test]
fn every_opaque_unlit_byte_reaches_the_picture_unchanged() {
    let (mut gpu, cube) = gpu_with(options().msaa(Msaa::X4));
    let mut world = World::new();
    (0..256).for_each(|byte| {
        _ = world.add(block(cube, [byte as f32 - 127.5, 0.0, -2.0], [1.0, 2.0, 1.0], byte * 0x01_0101))
    });
    let picture =
        gpu.render_to_image(Extent::new(256, 1), &Frame::new(Camera::orthographic(1.0)).world(&world)).unwrap();
    assert_eq!(picture.pixels, (0..=255).flat_map(|byte| [byte, byte, byte, 255]).collect::<Vec<u8>>());
}

#[test]
fn light_falls_with_the_angle_and_with_the_square_of_the_distance() {
    let (mut gpu, _) = gpu();
    let matte = MaterialData::default().finish(0.0, 1.0);
    let low_sun = Sun::new(Vec3::new(3f32.sqrt(), -1.0, 0.0)).color(Color::WHITE, 1.0);
    assert_close(from_above(&mut gpu, &matte, dark().sun(low_sun))([0.0; 2]), grey(0.5));
    let lamp = PointLight::new(Vec3::Y * 2.0, Color::WHITE, 1.0, 100.0);
    assert_close(from_above(&mut gpu, &matte, dark().point(lamp))([0.0; 2]), grey(0.25));
    assert_eq!(
        from_above(&mut gpu, &matte, dark().point(PointLight::new(lamp.position, Color::WHITE, 1.0, 1.9)))([0.0; 2]),
        0
    );
}

#[test]
fn textures_stand_upright_cut_by_alpha_glow_and_update() {
    let (mut gpu, _) = gpu();
    let quarters = [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]];
    let map = texture(
        &mut gpu,
        2,
        &[[200, 0, 0, 255], [0, 100, 0, 255], [50, 50, 50, 200], [9, 9, 9, 100]],
        ColorSpace::Srgb,
    );
    let cut = MaterialData::default().base_map(map).unlit(true).alpha(AlphaMode::Cut(0.5));
    let check = |got: [u32; 4], wanted: [u32; 4]| {
        got.into_iter().zip(wanted).for_each(|(got, wanted)| assert_close(got, wanted))
    };
    check(quarters.map(from_above(&mut gpu, &cut, dark())), [0xc80000, 0x006400, 0x323232, 0x0000ff]);
    gpu.resources().update_texture(map, UVec2::new(1, 0), Extent::new(1, 1), &[255, 255, 0, 255]).unwrap();
    let mut glowing = MaterialData::default().emissive(Color::WHITE, 1.0);
    glowing.emissive_map = Some(map.into());
    check(quarters.map(from_above(&mut gpu, &glowing, dark())), [0xc80000, 0xffff00, 0x323232, 0x090909]);
}

#[test]
fn mipmaps_average_in_linear_light() {
    let (mut gpu, _) = gpu();
    let checks: Vec<_> =
        (0..512 * 512).map(|texel| if (texel + texel / 512) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] }).collect();
    let map = texture(&mut gpu, 512, &checks, ColorSpace::Srgb);
    assert_close(
        from_above(&mut gpu, &MaterialData::default().base_map(map).unlit(true), dark())([0.1, 0.2]),
        grey(0.5),
    );
}

#[test]
fn a_normal_map_tilts_towards_the_right_and_the_top_of_its_picture() {
    let (mut gpu, _) = gpu();
    for (texel, towards) in [([218, 128, 218, 255], Vec3::X), ([128, 218, 218, 255], Vec3::NEG_Z)] {
        let bumpy =
            MaterialData::default().finish(0.0, 1.0).normal_map(texture(&mut gpu, 1, &[texel], ColorSpace::Linear));
        let mut lit_from = |side: Vec3| {
            from_above(&mut gpu, &bumpy, dark().sun(Sun::new(-side - Vec3::Y).color(Color::WHITE, 0.5)))([0.0; 2])
        };
        assert_close(lit_from(towards), grey(0.5));
        assert!(lit_from(-towards) <= 0x101010);
    }
}

#[test]
fn shadows_fall_in_the_same_place_in_every_view_and_follow_what_moves() {
    for floor_side in [20.0, 2000.0] {
        let (mut gpu, cube) = gpu();
        let (mut world, far) = (World::new(), Vec3::X * floor_side * 0.3);
        let sun = Sun::new(Vec3::new(1.0, -1.0, 0.0)).color(Color::WHITE, 1.0).shadows(true);
        world.set_lighting(Space(0), dark().sun(sun)).unwrap();
        world.add(block(cube, [0.0, -0.5, 0.0], [floor_side, 1.0, floor_side], 0xffffff).unlit(false));
        let caster = world.add(block(cube, [-3.0, 3.0, 1.0], [1.0; 3], 0xffffff));
        world.add(block(cube, far + Vec3::new(-3.0, 3.0, -4.0), [1.0; 3], 0xffffff));
        let size = Vec2::new(5.0, 8.0);
        world
            .link(
                Portal::rect(Vec3::new(0.0, 4.0, -1.0), size),
                Portal::rect(Pose::at(far + Vec3::new(0.0, 4.0, -1.0)).turned(PI, 0.0, 0.0), size),
            )
            .unwrap();
        let camera = camera([0.0, 5.0, 6.0], [0.0, 0.0, -1.0]);
        let mut shaded = |world: &World| {
            let picture = gpu.render_to_image(SIZE, &Frame::new(camera).world(world)).unwrap();
            // Each shadow is two units by one; these lie just inside and just outside the near one, then the far one.
            let points = [[0.7, 1.3], [1.3, 1.0], [0.0, 1.8], [-0.7, -3.75], [-1.3, -4.0], [0.0, -3.1]];
            points.map(|[x, z]| color_at(&picture, &camera, [x, 0.0, z])).map(|color| {
                assert!(color == 0 || color > 0xd00000, "#{color:06x} is neither in the sun nor out of it");
                color == 0
            })
        };
        assert_eq!(shaded(&world), [true, false, false, true, false, false], "on a floor of {floor_side}");
        world.object_mut(caster).unwrap().transform = Affine3A::from_translation(Vec3::new(-1.0, 3.0, 1.0));
        assert_eq!(shaded(&world), [false, true, false, true, false, false], "on a floor of {floor_side}");
    }
}

#[test]
fn a_traveller_casts_a_shadow_from_each_part_and_none_from_what_was_cut_away() {
    let (mut gpu, cube) = gpu();
    let mut world = World::new();
    world.set_lighting(Space(0), dark().sun(Sun::new(Vec3::NEG_Y).shadows(true))).unwrap();
    world.add(block(cube, [0.0, -0.5, 0.0], [20.0, 1.0, 20.0], 0xffffff).unlit(false));
    let door = |x: f32, yaw| Portal::rect(Pose::at(Vec3::new(x, 9.0, 0.0)).turned(yaw, 0.0, 0.0), Vec2::splat(3.0));
    world.link(door(-2.0, 0.0), door(2.0, PI)).unwrap();
    world.add(block(cube, [-2.0, 9.0, 0.1], [1.0, 1.0, 3.0], 0xffffff).travels(true));
    let camera = camera([0.0, 7.0, 0.1], [0.0; 3]);
    let picture = gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap();
    let shaded = [[-2.0, 1.0], [-2.0, -1.0], [2.0, 1.0], [2.0, -1.0]]
        .map(|[x, z]| color_at(&picture, &camera, [x, 0.0, z]) == 0);
    assert_eq!(shaded, [true, false, false, true]);
}

/// The glTF specification's metallic-roughness model, times π, with Hammon's form of Smith's visibility and 96% of a
/// dielectric's light left for its diffuse part.
#[test]
fn a_highlight_has_the_value_of_the_ggx_model() {
    let (mut gpu, _) = gpu();
    let base = Vec3::new(0.9, 0.6, 0.2);
    for (metallic, roughness, slant) in
        [(1.0, 0.5, 0.0), (1.0, 0.4, 0.7), (0.0, 0.3, 0.2), (0.0, 0.7, 1.2), (0.5, 0.9, 0.9f32)]
    {
        // The eye is straight above, so the halfway vector leans by half as much as the light.
        let (alpha, n_l, n_h): (f32, _, _) = (roughness * roughness, slant.cos(), (slant / 2.0).cos());
        let distribution = alpha.powi(2) / (PI * (n_h.powi(2) * (alpha.powi(2) - 1.0) + 1.0).powi(2));
        let visibility = 0.5 / ((1.0 - alpha) * 2.0 * n_l + alpha * (n_l + 1.0));
        let straight_on = Vec3::splat(0.04).lerp(base, metallic);
        let fresnel = straight_on + (1.0 - straight_on) * (1.0 - n_h).powi(5);
        let wanted = (base * 0.96 * (1.0 - metallic) + PI * fresnel * distribution * visibility) * n_l * 0.2;

        let material = MaterialData::new(Color::linear(base.x, base.y, base.z, 1.0)).finish(metallic, roughness);
        let sun = Sun::new(-Vec3::new(slant.sin(), n_l, 0.0)).color(Color::WHITE, 0.2);
        let wanted = u32::from_be_bytes(Color::linear(wanted.x, wanted.y, wanted.z, 1.0).to_rgba8()) >> 8;
        assert_close(from_above(&mut gpu, &material, dark().sun(sun))([0.0; 2]), wanted);
    }
}
