//! Paints egui inside a star-shaped mask, and saves the picture.
//!
//! `cargo run --example egui --features egui-038 -- egui.png`

use embrasure::glam::Vec2;
use embrasure::ui::egui_038::Painter;
use embrasure::ui::{Mask, Path};
use embrasure::{Canvas, Color, Extent, Frame, Options, Standalone};

const EXTENT: Extent = Extent::new(720, 720);
const PIXELS_PER_POINT: f32 = 2.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out = std::env::args().nth(1).unwrap_or("egui.png".into());
    let mut gpu = Standalone::headless(Options::default())?;
    let (context, mut painter) = (egui::Context::default(), Painter::new());
    // Embrasure turns on none of egui's features, so unless your program asks for `default_fonts` there are none.
    let font = egui::FontData::from_static(epaint_default_fonts::UBUNTU_LIGHT);
    let mut fonts = egui::FontDefinitions::empty();
    fonts.font_data.insert("ubuntu".into(), font.into());
    fonts.families.values_mut().for_each(|family| family.push("ubuntu".into()));
    context.set_fonts(fonts);

    // In a window, `egui_winit::State::take_egui_input` makes this.
    let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(360.0, 360.0)));
    let mut input = egui::RawInput { screen_rect, ..Default::default() };
    input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(PIXELS_PER_POINT);
    let mut output = context.run_ui(input, |ui| {
        for row in 0..17 {
            ui.horizontal(|ui| {
                ui.checkbox(&mut (row % 3 == 0), "Shields");
                ui.add(egui::Slider::new(&mut (row * 6), 0..=100).text("power"));
                _ = ui.button("Launch");
            });
        }
    });

    painter.update_textures(gpu.resources(), &mut output.textures_delta)?;
    let corner = |index: u8| {
        let radius = if index.is_multiple_of(2) { 175.0 } else { 130.0 };
        Vec2::splat(180.0) + Vec2::from_angle(f32::from(index) * std::f32::consts::TAU / 24.0) * radius
    };
    let mut canvas = Canvas::sized(EXTENT, PIXELS_PER_POINT);
    canvas.masked(Mask::new(Path::polygon((0..24).map(corner))).show(Color::hex(0x1b1b1b)), |canvas| {
        painter.paint(canvas, context.tessellate(output.shapes, output.pixels_per_point));
    });

    let picture = gpu.render_to_image(EXTENT, &Frame::default().background(Color::hex(0x2f62c4)).ui(&canvas))?;
    Ok(image::save_buffer(out, &picture.pixels, EXTENT.width, EXTENT.height, image::ColorType::Rgba8)?)
}
