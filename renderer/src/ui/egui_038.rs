//! Paints egui 0.38 on a [`Canvas`], so that it can sit under any mask or stand in the world.

use std::collections::HashMap;
use std::sync::Arc;

use egui::epaint::{ClippedPrimitive, ImageDelta, Mesh, Primitive};
use egui::{ImageData, TextureFilter, TextureId, TextureWrapMode, TexturesDelta};
use glam::{Affine2, UVec2, Vec2};

use super::canvas::Canvas;
use super::image::Image;
use super::material::CallbackInfo;
use super::paint::{Blend, Paint};
use super::rect::Rect;
use super::triangles::{Triangles, Vertex};
use crate::assets::{Texture, TextureData};
use crate::color::Color;
use crate::error::{Error, Result};
use crate::extent::Extent;
use crate::gpu::{Filter, Sampler, Wrap};
use crate::resources::Resources;

/// egui's rectangles may be infinite, and a canvas's may not.
const FARTHEST: Vec2 = Vec2::splat(1e9);

/// Holds egui's textures and records its output.
///
/// Each frame, call [`update_textures`](Self::update_textures), then [`paint`](Self::paint) on a canvas whose units
/// are egui's points: `Canvas::sized(extent, pixels_per_point)`.
#[derive(Debug, Default)]
pub struct Painter {
    images: HashMap<TextureId, Image>,
    owned: HashMap<TextureId, Texture>,
    /// egui may still paint with a texture in the frame that frees it.
    freed: Vec<TextureId>,
    registered: u64,
}

struct EguiCallback(Box<dyn Fn(&CallbackInfo) + Send + Sync>);

/// A shape for `egui::Painter::add` that records the caller's own Vulkan commands, as [`Canvas::callback`] does.
pub fn callback(rect: egui::Rect, record: impl Fn(&CallbackInfo) + Send + Sync + 'static) -> egui::PaintCallback {
    egui::PaintCallback { rect, callback: Arc::new(EguiCallback(Box::new(record))) }
}

impl Painter {
    /// A painter with no textures.
    pub fn new() -> Self {
        Self::default()
    }

    /// Applies and empties the frame's texture changes.
    ///
    /// # Errors
    /// If a texture is too large for the device, memory runs out, or an earlier frame's changes were skipped.
    pub fn update_textures(&mut self, resources: &mut Resources, delta: &mut TexturesDelta) -> Result<()> {
        let changes = std::mem::take(&mut delta.set);
        for id in std::mem::replace(&mut self.freed, delta.free.drain().collect()) {
            self.free(resources, id)?;
        }
        for (id, changes) in changes {
            changes.iter().try_for_each(|change| self.update(resources, id, change))?;
        }
        Ok(())
    }

    /// Gives egui an id with which to show an image: a render target, say.
    pub fn register(&mut self, image: &Image) -> TextureId {
        self.registered += 1;
        self.images.insert(TextureId::User(self.registered), image.clone());
        TextureId::User(self.registered)
    }

    /// Forgets an id that [`register`](Self::register) gave.
    pub fn unregister(&mut self, id: TextureId) {
        self.images.remove(&id);
    }

    /// Records what `egui::Context::tessellate` returned, under the canvas's current transform and masks.
    ///
    /// A mesh whose texture is unknown, or a callback that [`callback`] did not make, is left out with a warning.
    pub fn paint(&self, canvas: &mut Canvas, primitives: Vec<ClippedPrimitive>) {
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let clip = snap(convert(clip_rect), canvas.transform());
            canvas.clipped(clip, |canvas| match primitive {
                Primitive::Mesh(mesh) => self.mesh(canvas, mesh),
                Primitive::Clear(rect) => {
                    let rect = snap(convert(rect), canvas.transform());
                    canvas.fill(rect, Paint::new(Color::TRANSPARENT).blend(Blend::Replace));
                }
                Primitive::Callback(shape) => match shape.callback.downcast::<EguiCallback>() {
                    Ok(callback) => canvas.callback(convert(shape.rect), move |info| (callback.0)(info)),
                    Err(_) => log::warn!("an egui paint callback is left out, since it was made for another backend"),
                },
            });
        }
    }

    /// Frees the textures that it made.
    ///
    /// # Errors
    /// If `resources` is not the renderer's that made them.
    pub fn destroy(self, resources: &mut Resources) -> Result<()> {
        self.owned.into_values().try_for_each(|texture| resources.destroy_texture(texture))
    }

    fn mesh(&self, canvas: &mut Canvas, mesh: Mesh) {
        let Some(image) = self.images.get(&mesh.texture_id) else {
            return log::warn!("an egui mesh is left out, since its texture {:?} is unknown", mesh.texture_id);
        };
        // The two vertices have one size, so this reuses egui's allocation.
        let vertices = mesh.vertices.into_iter().map(|vertex| Vertex {
            position: Vec2::new(vertex.pos.x, vertex.pos.y),
            uv: Vec2::new(vertex.uv.x, vertex.uv.y),
            color: vertex.color.to_array(),
        });
        let triangles = Triangles::new(vertices.collect(), mesh.indices).image(image);
        canvas.fill(triangles, Paint::new(Color::WHITE).blend(Blend::Premultiplied));
    }

    fn update(&mut self, resources: &mut Resources, id: TextureId, change: &ImageDelta) -> Result<()> {
        let ImageData::Color(image) = &change.image;
        let extent = Extent::new(image.width() as u32, image.height() as u32);
        let pixels: Vec<u8> = image.pixels().iter().flat_map(|color| color.to_array()).collect();
        if let Some([x, y]) = change.pos {
            let missing = || Error::invalid(format_args!("egui's texture {id:?}"), "is patched, but was never set");
            let texture = *self.owned.get(&id).ok_or_else(missing)?;
            return resources.update_texture(texture, UVec2::new(x as u32, y as u32), extent, &pixels);
        }
        let filter = |filter| if filter == TextureFilter::Nearest { Filter::Nearest } else { Filter::Linear };
        let wrap = match change.options.wrap_mode {
            TextureWrapMode::ClampToEdge => Wrap::Clamp,
            TextureWrapMode::Repeat => Wrap::Repeat,
            TextureWrapMode::MirroredRepeat => Wrap::Mirror,
        };
        let sampler =
            Sampler::default().filter(filter(change.options.magnification), filter(change.options.minification));
        let data = TextureData::new(extent, pixels).name("egui").mipmaps(change.options.mipmap_mode.is_some());
        let texture = resources.create_texture(&data.sampler(sampler.wrap(wrap, wrap)))?;
        self.free(resources, id)?;
        self.images.insert(id, Image::from_premultiplied_texture(texture, extent));
        self.owned.insert(id, texture);
        Ok(())
    }

    fn free(&mut self, resources: &mut Resources, id: TextureId) -> Result<()> {
        self.images.remove(&id);
        self.owned.remove(&id).map_or(Ok(()), |texture| resources.destroy_texture(texture))
    }
}

/// egui's rectangles may be infinite.
fn convert(rect: egui::Rect) -> Rect {
    let [min, max] = [rect.min, rect.max].map(|corner| Vec2::new(corner.x, corner.y).clamp(-FARTHEST, FARTHEST));
    Rect { min, max }
}

/// Moves the edges to whole pixels, where egui expects a scissor to put them.
fn snap(rect: Rect, to_pixels: Affine2) -> Rect {
    let [scale_x, 0.0, 0.0, scale_y] = to_pixels.matrix2.to_cols_array() else { return rect };
    let snap =
        |corner| (to_pixels.transform_point2(corner).round() - to_pixels.translation) / Vec2::new(scale_x, scale_y);
    if scale_x * scale_y == 0.0 { rect } else { Rect { min: snap(rect.min), max: snap(rect.max) } }
}
