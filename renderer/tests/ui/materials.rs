//! Custom shaders under masks.

use embrasure::glam::Vec4;
use embrasure::ui::{Canvas, Material, Paint, Rect, Shape};
use embrasure::{Color, Msaa, Shader, ShaderSource};

use crate::screen::{SCREEN, Screen, star};

// Compiled against the first release's includes, and never rebuilt.
const GRADIENT_VERT: &[u8] = include_bytes!("version-1/gradient.vert.spv");
const GRADIENT_FRAG: &[u8] = include_bytes!("version-1/gradient.frag.spv");
const CANVAS_FRAG: &[u8] = include_bytes!("version-1/canvas.frag.spv");

fn gradient_shader(screen: &mut Screen) -> Shader {
    // SAFETY: both modules were built by shaderc.
    let source = unsafe { ShaderSource::new().vertex_spirv(GRADIENT_VERT).fragment_spirv(GRADIENT_FRAG) };
    screen.gpu.resources().create_shader(&source).unwrap()
}

/// From `top` to black, and leaning `lean` units to the right at the top.
fn gradient(shader: Shader, top: Color, lean: f32) -> Paint {
    let data = [top.to_srgb(), Color::BLACK.to_srgb(), Vec4::X * lean];
    Paint::new(Color::WHITE).material(&Material::new(shader).data(data).reach(lean))
}

#[test]
fn a_material_keeps_to_every_kind_of_mask_and_its_draws_share_a_call() {
    let mut screen = Screen::new(Msaa::X1);
    let shader = gradient_shader(&mut screen);
    let masked = |paints: [Paint; 2]| {
        let mut canvas = Canvas::new();
        // Over a material a path takes the stencil, and so has a hard edge.
        canvas.set_smoothing(false);
        canvas.push_clip(Rect::new(0.0, 30.0, 160.0, 90.0));
        canvas.push_mask(star(SCREEN));
        canvas.push_mask(Shape::circle(SCREEN.center(), 50.0));
        [0.0, 80.0].into_iter().zip(paints).for_each(|(x, paint)| canvas.fill(Rect::new(x, 0.0, 80.0, 120.0), paint));
        (0..3).for_each(|_| canvas.pop());
        canvas
    };
    let colors = [Color::hex(0xff0000), Color::hex(0x00ff00)];
    let plain = screen.draw(&masked(colors.map(Paint::new)));
    let custom = screen.draw(&masked(colors.map(|color| gradient(shader, color, 0.0))));
    assert_eq!(custom.draw_calls, 2);
    assert_eq!(plain.at(70.0, 60.0), [255, 0, 0]);
    for (x, y) in (0..160).flat_map(|x| (0..120).map(move |y| (x as f32, y as f32))) {
        custom.assert_near(
            x,
            y,
            plain.at(x, y).map(|channel| (f32::from(channel) * (1.0 - (y + 0.5) / 120.0)).round() as u8),
        );
    }
}

#[test]
fn a_vertex_stage_moves_the_shape_and_a_replaced_shader_shows_in_the_next_frame() {
    let mut screen = Screen::new(Msaa::X1);
    let shader = gradient_shader(&mut screen);
    let mut canvas = Canvas::new();
    canvas.fill(Rect::new(0.0, 0.0, 20.0, 120.0), gradient(shader, Color::WHITE, 100.0));
    let leaning = screen.draw(&canvas);
    assert!(leaning.at(110.0, 0.0)[0] > 250 && leaning.at(10.0, 0.0) == [0; 3]);

    // SAFETY: the module was built by shaderc.
    let plain = unsafe { ShaderSource::new().fragment_spirv(CANVAS_FRAG) };
    screen.gpu.resources().replace_shader(shader, &plain).unwrap();
    assert_eq!(screen.draw(&canvas).at(10.0, 119.0), [255; 3]);

    screen.gpu.resources().destroy_shader(shader).unwrap();
    assert!(matches!(screen.try_draw(&canvas, 0), Err(embrasure::Error::StaleHandle(_))));
}

#[cfg(feature = "glsl")]
#[test]
fn glsl_sees_each_vertexs_data_and_an_error_keeps_the_last_good_shader() {
    use embrasure::glam::Vec2;
    use embrasure::ui::{Triangles, Vertex};
    let vertex = "#version 450
        #include <embrasure/v1/canvas_vertex.glsl>
        void main() { emb_emit(emb_position() + emb_data(emb_vertex_index()).xy); }";
    let mut screen = Screen::new(Msaa::X1);
    let shader = screen.gpu.resources().create_shader(&ShaderSource::new().vertex_glsl("spread.vert", vertex)).unwrap();
    let speck = [Vec2::ZERO, Vec2::X, Vec2::Y].map(|position| Vertex { position, uv: Vec2::ZERO, color: [255; 4] });
    let material = Material::new(shader).data([Vec4::ZERO, Vec4::X * 99.0, Vec4::Y * 99.0]).reach(99.0);
    let mut canvas = Canvas::new();
    canvas.fill(SCREEN, Color::BLACK);
    canvas.fill(Triangles::new(speck.to_vec(), vec![0, 1, 2]), Paint::new(Color::WHITE).material(&material));

    let broken = ShaderSource::new().vertex_glsl("spread.vert", vertex.replace("emb_emit", "emit"));
    let error = screen.gpu.resources().replace_shader(shader, &broken).unwrap_err().to_string();
    assert!(error.contains("spread.vert:3"), "{error}");
    let picture = screen.draw(&canvas);
    assert_eq!([picture.at(45.0, 45.0), picture.at(55.0, 55.0)], [[255; 3], [0; 3]]);
}

#[test]
fn either_stage_of_the_first_release_works_beside_the_built_in_other() {
    let mut screen = Screen::new(Msaa::X1);
    // SAFETY: both modules were built by shaderc.
    let sources =
        unsafe { [ShaderSource::new().vertex_spirv(GRADIENT_VERT), ShaderSource::new().fragment_spirv(GRADIENT_FRAG)] };
    for (source, expected) in sources.iter().zip([[0, 255], [126, 0]]) {
        let shader = screen.gpu.resources().create_shader(source).unwrap();
        let mut canvas = Canvas::new();
        canvas.fill(Rect::new(0.0, 0.0, 20.0, 120.0), gradient(shader, Color::WHITE, 100.0));
        let picture = screen.draw(&canvas);
        picture.assert_near(10.0, 60.0, [expected[0]; 3]);
        picture.assert_near(60.0, 60.0, [expected[1]; 3]);
    }
}

#[cfg(feature = "glsl")]
#[test]
fn a_stage_that_reads_what_nothing_supplies_is_refused() {
    let mut screen = Screen::new(Msaa::X1);
    let vertex = "#version 450
        #include <embrasure/v1/canvas_vertex.glsl>
        layout(location = 6) in vec2 extra;
        void main() { emb_emit(emb_position() + extra); }";
    let fragment = "#version 450
        #include <embrasure/v1/canvas_fragment.glsl>
        layout(location = 13) in vec4 extra;
        void main() { emb_output(extra); }";
    let cases = [
        (ShaderSource::new().vertex_glsl("a.vert", vertex), "vertex stage reads location 6"),
        (ShaderSource::new().fragment_glsl("a.frag", fragment), "fragment stage reads location 13"),
        (ShaderSource::new().vertex_glsl("a.vert", "#version 450\nvoid main() {}"), "fragment stage reads location 0"),
    ];
    for (source, words) in cases {
        let (shader, mut canvas) = (screen.gpu.resources().create_shader(&source).unwrap(), Canvas::new());
        canvas.fill(SCREEN, Paint::new(Color::WHITE).material(&Material::new(shader)));
        let message = screen.try_draw(&canvas, 0).err().expect(words).to_string();
        assert!(message.contains(words), "{message}");
    }
}
