//! Custom materials on meshes.

use embrasure::glam::{Mat4, Vec2, Vec3, Vec4};
use embrasure::*;
use embrasure_shaders::example::{BOX_FRAG, SKIN_VERT};

use crate::support::{SIZE, assert_close, block, camera, color_at, dark, gpu, grey};

const STRIPES_FRAG: &[u8] = include_bytes!("../../../shaders/samples/spirv/tests/stripes.frag.spv");

fn spirv(vertex: Option<&[u8]>, fragment: Option<&[u8]>) -> ShaderSource {
    // SAFETY: the modules came from shaderc, or are cut short, which is refused before a driver sees them.
    unsafe {
        let source = vertex.map_or(ShaderSource::new(), |bytes| ShaderSource::new().vertex_spirv(bytes));
        fragment.map_or(source.clone(), |bytes| source.fragment_spirv(bytes))
    }
}

/// A white cube whose every vertex follows bone 1, which moves it three units to the right.
fn skinned(gpu: &mut Standalone, shader: Shader) -> Object {
    let mut mesh = MeshData::cube();
    (mesh.extras, mesh.margin) = (vec![vec![Vec4::ONE; 24], vec![Vec4::X; 24]], 4.0);
    let bones = [Mat4::ZERO, Mat4::from_translation(Vec3::X * 3.0)];
    let material =
        gpu.resources().create_material(&MaterialData::default().shader(shader, bytemuck::cast_slice(&bones))).unwrap();
    block(gpu.resources().create_mesh(&mesh).unwrap(), [0.0; 3], [1.0; 3], 0xffffff).material(material)
}

#[test]
fn a_vertex_stage_reads_extras_parameters_and_instance_data_and_is_cut_by_portals() {
    let (mut gpu, _) = gpu();
    let shader = gpu.resources().create_shader(&spirv(Some(SKIN_VERT.bytes), None)).unwrap();
    let (mut world, object) = (World::new(), skinned(&mut gpu, shader));
    world.add(object.clone());
    world.add(object.clone().at(Pose::at(Vec3::NEG_X * 3.0 + Vec3::Y * 2.0)).data([Vec4::X * 2.0, Vec4::ZERO]));
    // This one is behind the mirror, so it must not show in it.
    world.add(object.at(Pose::at(Vec3::new(-6.0, -2.0, -3.0))));
    world.add_portal(Portal::rect(Vec3::NEG_Z * 2.0, Vec2::splat(20.0)).link(Link::Mirror)).unwrap();
    let camera = camera([0.0, 0.0, 9.0], [0.0; 3]);
    let picture = gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap();
    let points = [[3.0, 0.0, 0.5], [2.7, 0.0, -3.5], [0.0, 2.0, 2.5], [0.0, -0.2, 0.5], [-3.0, -2.0, -1.0]];
    assert_eq!(points.map(|point| color_at(&picture, &camera, point)), [0xffffff, 0xffffff, 0xffffff, 0, 0]);
}

#[test]
fn a_shader_is_replaced_while_running_and_a_bad_one_leaves_the_last_in_place() {
    let (mut gpu, _) = gpu();
    let shader = gpu.resources().create_shader(&spirv(Some(SKIN_VERT.bytes), None)).unwrap();
    let (mut world, camera) = (World::new(), camera([3.0, 0.0, 2.0], [3.0, 0.0, 0.0]));
    world.add(skinned(&mut gpu, shader));
    let frame = Frame::new(camera).world(&world);
    let second_stripe =
        |gpu: &mut Standalone| color_at(&gpu.render_to_image(SIZE, &frame).unwrap(), &camera, [3.0, 0.31, 0.5]);
    assert_eq!(second_stripe(&mut gpu), 0xffffff);
    gpu.render_offscreen(SIZE, &frame).unwrap();
    gpu.resources().replace_shader(shader, &spirv(Some(SKIN_VERT.bytes), Some(STRIPES_FRAG))).unwrap();
    assert_close(second_stripe(&mut gpu), 0x898989);
    for bad in [
        spirv(Some(STRIPES_FRAG), None),
        spirv(None, Some(&STRIPES_FRAG[..400])),
        spirv(None, Some(b"not SPIR-V at all")),
        spirv(None, None),
    ] {
        assert!(matches!(gpu.resources().replace_shader(shader, &bad), Err(Error::Shader(_))));
    }
    assert_close(second_stripe(&mut gpu), 0x898989);
}

/// The files in `version-1` were compiled against the first release's includes, and are never edited.
#[test]
fn spirv_from_the_first_release_keeps_its_sun_shadows_and_points_and_gains_the_rest_when_compiled_again() {
    let (mut gpu, cube) = gpu();
    let old =
        spirv(Some(include_bytes!("version-1/skin.vert.spv")), Some(include_bytes!("version-1/stripes.frag.spv")));
    let camera = Camera::orthographic(9.0).look_at(Vec3::Z * 9.0, Vec3::ZERO, Vec3::Y);
    let mut draw = |source: &ShaderSource| {
        let (shader, mut world) = (gpu.resources().create_shader(source).unwrap(), World::new());
        // A wall whose face is at z = 0 once it has been skinned, and whose top stripe is a bright one.
        world.add(skinned(&mut gpu, shader).unlit(false).at(Pose::at(Vec3::new(-48.0, -7.0, -8.0)).scaled(16.0)));
        let sun = Sun::new(Vec3::new(0.0, -3.0, -4.0)).color(Color::WHITE, 0.5).shadows(true);
        let point = PointLight::new(Vec3::new(-6.0, 0.0, 1.0), Color::WHITE, 0.25, 3.0);
        world.set_lighting(Space(0), dark().sun(sun).point(point)).unwrap();
        world.add(block(cube, [-2.0, 3.0, 4.0], [1.0; 3], 0));
        world
            .add_lamp(Lamp::new(Vec3::new(6.0, 0.0, 1.0), Color::WHITE, 0.25, 3.0).spot(Vec3::NEG_Z, 0.3, 0.5))
            .unwrap();
        let picture = gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap();
        [2.0, -2.0, -6.0, 6.0].map(|x| color_at(&picture, &camera, [x, 0.0, 0.0]))
    };
    // A custom material is never matte: at full roughness 96% is diffuse, and the highlight adds one more.
    let [sun, lamp] = [0.5 * 0.8, 0.25 * (1.0 - 1.0 / 81f32).powi(2)].map(|light| light * 0.97);
    let new = spirv(Some(SKIN_VERT.bytes), Some(STRIPES_FRAG));
    for (source, spot) in [(old, 0.0), (new, lamp)] {
        draw(&source)
            .into_iter()
            .zip([sun, 0.0, sun + lamp, sun + spot])
            .for_each(|(got, light)| assert_close(got, grey(light)));
    }
}

#[test]
fn a_shader_that_does_not_fit_its_mesh_is_an_error() {
    let (mut gpu, cube) = gpu();
    let mut refusal = |source: ShaderSource| {
        let shader = gpu.resources().create_shader(&source).unwrap();
        let (mut world, material) =
            (World::new(), gpu.resources().create_material(&MaterialData::default().shader(shader, &[])).unwrap());
        world.add(block(cube, [0.0, 0.0, -3.0], [1.0; 3], 0).material(material));
        gpu.render_to_image(SIZE, &Frame::new(Camera::perspective(1.0)).world(&world)).unwrap_err().to_string()
    };
    assert!(refusal(spirv(Some(SKIN_VERT.bytes), None)).contains("location 12"));
    assert!(
        refusal(spirv(Some(embrasure_shaders::example::BOX_VERT.bytes), Some(BOX_FRAG.bytes)))
            .contains("push constants")
    );
}

#[cfg(feature = "glsl")]
#[test]
fn glsl_compiles_with_the_includes_and_an_error_names_file_and_line() {
    let (mut gpu, cube) = gpu();
    let glsl = |body: &str| {
        ShaderSource::new().fragment_glsl(
            "paint.frag",
            format!(
                "\u{feff}#version 450\r\n#include <embrasure/v1/mesh_fragment.glsl>\r\nvoid main() {{\r\n{body}\r\n}}"
            ),
        )
    };
    let shader = gpu.resources().create_shader(&glsl("emb_finish(vec4(0, 1, 0, 1));")).unwrap();
    let error = gpu.resources().replace_shader(shader, &glsl("emb_finish(purple);")).unwrap_err();
    assert!(error.to_string().contains("paint.frag:4"), "{error}");
    let (mut world, material) =
        (World::new(), gpu.resources().create_material(&MaterialData::default().shader(shader, &[])).unwrap());
    world.add(block(cube, [0.0, 0.0, -3.0], [1.0; 3], 0).material(material));
    assert_eq!(
        gpu.render_to_image(SIZE, &Frame::new(Camera::perspective(1.0)).world(&world)).unwrap().pixel(160, 90),
        [0, 255, 0, 255]
    );
}

/// Draws a cube with a fragment stage of these declarations and this colour, and returns its middle.
#[cfg(feature = "glsl")]
fn shaded_by_glsl(gpu: &mut Standalone, cube: Mesh, declarations: &str, color: &str) -> Result<[u8; 4]> {
    let text = format!(
        "#version 450\n#include <embrasure/v1/mesh_fragment.glsl>\n{declarations}\nvoid main() {{ emb_finish({color}); }}"
    );
    let shader = gpu.resources().create_shader(&ShaderSource::new().fragment_glsl("test.frag", text))?;
    let material = MaterialData::default().shader(shader, bytemuck::bytes_of(&Vec4::ONE));
    let mut world = World::new();
    world.add(block(cube, [0.0, 0.0, -3.0], [1.0; 3], 0).material(gpu.resources().create_material(&material)?));
    Ok(gpu.render_to_image(SIZE, &Frame::new(Camera::perspective(1.0)).world(&world))?.pixel(160, 90))
}

#[cfg(feature = "glsl")]
#[test]
fn glsl_that_reads_past_its_parameters_is_harmless_and_glsl_that_fits_no_pipeline_is_refused() {
    const PARAMETERS: &str = "layout(set = 3, binding = 0) buffer Own { vec4 own[]; };";
    let (mut gpu, cube) = gpu();
    let beyond = "vec4(own[0].r, 0.0, own[int(gl_FragCoord.x) * 1000000].b, 1.0)";
    assert_eq!(shaded_by_glsl(&mut gpu, cube, PARAMETERS, beyond).unwrap()[..2], [255, 0]);
    let faults = [
        (PARAMETERS, "own[1] = gl_FragCoord", "writes to a buffer"),
        ("layout(set = 3, binding = 0) buffer Own { uint count; };", "vec4(atomicAdd(count, 1))", "writes to a buffer"),
        (
            "layout(set = 3, binding = 1) uniform sampler2D own;",
            "texture(own, vec2(0))",
            "a sampler2D at set 3, binding 1, where a mesh has nothing",
        ),
        (
            "layout(set = 2, binding = 1) uniform samplerCube own;",
            "texture(own, vec3(1))",
            "where a mesh has a sampler2D",
        ),
        ("layout(set = 2, binding = 1) uniform usampler2D own;", "vec4(texture(own, vec2(1)))", "never bound"),
        ("layout(set = 3, binding = 0) readonly buffer Own { vec4 it; } own[2];", "own[1].it", "an array"),
        ("layout(push_constant) uniform Own { mat4 first; vec4 own[2]; };", "own[1]", "96 bytes of push constants"),
        ("layout(location = 30) in mat4 own;", "own[3]", "location 33"),
    ];
    for (declarations, color, cause) in faults {
        let message = shaded_by_glsl(&mut gpu, cube, declarations, color).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[cfg(feature = "glsl")]
#[test]
fn a_material_reads_its_own_textures_and_writes_a_further_attachment_through_a_mirror() {
    use embrasure::ash::vk::Format;
    use embrasure::host::PassLayout;

    use crate::attachment::{Attachment, Clear, render};

    const TWO_OUTPUTS: &str = "#version 450
        #include <embrasure/v1/mesh_fragment.glsl>
        layout(set = 3, binding = 1) uniform sampler2D first;
        layout(set = 3, binding = 2) uniform sampler2D second;
        layout(location = 2) out vec4 further;
        void main() {
            further = texture(second, vec2(0.5));
            emb_finish(texture(first, vec2(0.5)));
        }";
    let vulkan = crate::vulkan();
    let (mut guest, mut world) = (crate::Guest::new(&vulkan, Msaa::X1), World::new());
    let resources = guest.renderer.resources();
    let textures = [[200, 0, 0, 255], [0, 0, 100, 255]]
        .map(|texel| resources.create_texture(&TextureData::new(Extent::new(1, 1), texel.into())).unwrap());
    let shader = resources.create_shader(&ShaderSource::new().fragment_glsl("two.frag", TWO_OUTPUTS)).unwrap();
    let material = resources.create_material(&MaterialData::default().shader(shader, &[]).textures(&textures)).unwrap();
    world.add(block(guest.cube, [0.0, 0.0, 3.0], [1.0; 3], 0xffffff).material(material));
    world.add_portal(Portal::rect(Vec3::NEG_Z, Vec2::ONE).link(Link::Mirror)).unwrap();
    let images = [Format::R8G8B8A8_SRGB; 3].map(|format| Attachment::new(&vulkan, SIZE, format).unwrap());
    let depth = Attachment::new(&vulkan, SIZE, vulkan.depth_format).unwrap();
    // SAFETY: the frame is prepared outside the pass, and drawn in one of that layout.
    let record = |renderer: &mut host::Renderer, commands| unsafe {
        let layout = PassLayout::new(&[Format::R8G8B8A8_SRGB; 3]).depth_stencil(depth.format);
        let prepared =
            renderer.prepare(commands, &Frame::new(Camera::perspective(1.0)).world(&world), layout, depth.area())?;
        let clear = Clear { color: [0.0, 1.0, 0.0, 1.0], depth: 0.0, stencil: 0 };
        render(commands, &images.each_ref(), Some(&depth), Some(clear), || prepared.draw_world(commands));
        Ok(())
    };
    guest.frame(record).unwrap();
    let middles = images.map(|image| image.read().unwrap().as_chunks::<4>().0[90 * 320 + 160]);
    assert_eq!(middles, [[200, 0, 0, 255], [0, 255, 0, 255], [0, 0, 100, 255]]);
}
