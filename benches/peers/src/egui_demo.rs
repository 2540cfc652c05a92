//! egui's own demos, as input for both painters.
//!
//! egui_demo_lib exists only for egui 0.37. Its meshes and textures have the same fields in 0.38, so they are copied
//! across one for one.

use egui::epaint::{ClippedPrimitive, ImageDelta, Mesh, Primitive, Vertex};
use egui::{Color32, ColorImage, TextureFilter, TextureId, TextureOptions, TextureWrapMode};
use egui_037 as old;

use crate::workloads::SIZE;

/// A settled frame, and every texture change on the way to it.
pub struct EguiFrame {
    pub textures: Vec<(TextureId, ImageDelta)>,
    pub primitives: Vec<ClippedPrimitive>,
    pub pixels_per_point: f32,
}

/// The windows that the demo opens with.
pub fn demo_windows(pixels_per_point: f32) -> EguiFrame {
    let mut demo = egui_demo_lib::DemoWindows::default();
    settle(pixels_per_point, |ui| demo.ui(ui))
}

/// The colour test, scrolled down by `offset` points.
#[cfg(test)]
pub fn color_test(pixels_per_point: f32, offset: f32) -> EguiFrame {
    let mut test = egui_demo_lib::ColorTest::default();
    settle(pixels_per_point, |ui| {
        // The gradients are under a header that starts closed.
        ui.ctx().memory_mut(|memory| memory.set_everything_is_visible(true));
        old::CentralPanel::default()
            .show(ui, |ui| old::ScrollArea::vertical().vertical_scroll_offset(offset).show(ui, |ui| test.ui(ui)));
        // That also opens every tooltip, over the gradients.
        let layers: Vec<_> = ui.ctx().memory(|memory| memory.layer_ids().collect());
        for layer in layers.into_iter().filter(|layer| layer.order == old::Order::Tooltip) {
            ui.ctx().graphics_mut(|graphics| *graphics.entry(layer) = Default::default());
        }
    })
}

fn settle(pixels_per_point: f32, mut show: impl FnMut(&mut old::Ui)) -> EguiFrame {
    let context = old::Context::default();
    let mut frame = EguiFrame { textures: Vec::new(), primitives: Vec::new(), pixels_per_point };
    for second in 0..8 {
        let size = old::Vec2::from((SIZE.as_vec2() / pixels_per_point).to_array());
        let screen_rect = Some(old::Rect::from_min_size(old::Pos2::ZERO, size));
        let mut input = old::RawInput { screen_rect, time: Some(second.into()), ..Default::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(pixels_per_point);
        let mut output = context.run_ui(input, &mut show);
        for (id, changes) in &output.textures_delta.set {
            frame.textures.extend(changes.iter().map(|change| (texture_id(*id), image_delta(change))));
        }
        output.textures_delta.clear();
        frame.primitives =
            context.tessellate(output.shapes, pixels_per_point).into_iter().filter_map(primitive).collect();
    }
    frame
}

fn texture_id(id: old::TextureId) -> TextureId {
    match id {
        old::TextureId::Managed(id) => TextureId::Managed(id),
        old::TextureId::User(id) => TextureId::User(id),
    }
}

fn color(color: old::Color32) -> Color32 {
    let [red, green, blue, alpha] = color.to_array();
    Color32::from_rgba_premultiplied(red, green, blue, alpha)
}

fn point(point: old::Pos2) -> egui::Pos2 {
    egui::pos2(point.x, point.y)
}

fn image_delta(change: &old::epaint::ImageDelta) -> ImageDelta {
    let old::ImageData::Color(image) = &change.image;
    let filter =
        |filter| if filter == old::TextureFilter::Nearest { TextureFilter::Nearest } else { TextureFilter::Linear };
    let options = TextureOptions {
        magnification: filter(change.options.magnification),
        minification: filter(change.options.minification),
        mipmap_mode: change.options.mipmap_mode.map(filter),
        wrap_mode: match change.options.wrap_mode {
            old::TextureWrapMode::ClampToEdge => TextureWrapMode::ClampToEdge,
            old::TextureWrapMode::Repeat => TextureWrapMode::Repeat,
            old::TextureWrapMode::MirroredRepeat => TextureWrapMode::MirroredRepeat,
        },
    };
    let image = ColorImage::new(image.size, image.pixels.iter().copied().map(color).collect());
    ImageDelta { image: image.into(), options, pos: change.pos }
}

fn primitive(clipped: old::ClippedPrimitive) -> Option<ClippedPrimitive> {
    let old::epaint::Primitive::Mesh(mesh) = clipped.primitive else { return None };
    let vertex = |vertex: &old::epaint::Vertex| Vertex {
        pos: point(vertex.pos),
        uv: point(vertex.uv),
        color: color(vertex.color),
    };
    let vertices = mesh.vertices.iter().map(vertex).collect();
    Some(ClippedPrimitive {
        clip_rect: egui::Rect::from_min_max(point(clipped.clip_rect.min), point(clipped.clip_rect.max)),
        primitive: Primitive::Mesh(Mesh { indices: mesh.indices, vertices, texture_id: texture_id(mesh.texture_id) }),
    })
}
