//! Raw triangle meshes.

use std::sync::Arc;

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::bitmap::premultiply;
use super::fault::CanvasFault;
use super::image::Image;
use super::rect::Rect;
use super::vector::tessellation::{barycentric, is_front_face};

/// A corner of a [`Triangles`] mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Vertex {
    /// In canvas units.
    pub position: Vec2,
    /// From 0 to 1 across the image.
    pub uv: Vec2,
    /// sRGB RGBA, multiplied by the paint's colour and the image.
    pub color: [u8; 4],
}

/// A triangle mesh, for gradients, charts and other UI libraries. Clones share its vertices.
#[derive(Clone, Debug)]
pub struct Triangles {
    pub(super) data: Arc<TriangleData>,
    pub(super) image: Option<Image>,
}

#[derive(Debug)]
pub(super) struct TriangleData {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub bounds: Rect,
    /// The bounds of the texture coordinates.
    pub uvs: Rect,
    pub fault: Option<&'static CanvasFault>,
}

impl TriangleData {
    pub fn vertex_bytes(&self) -> &[u8] {
        const { assert!(size_of::<Vertex>() == 2 * size_of::<Vec2>() + 4) };
        // SAFETY: a vertex is plain numbers with no padding. Deriving `Pod` would put bytemuck in the public API.
        unsafe { std::slice::from_raw_parts(self.vertices.as_ptr().cast(), size_of_val(&self.vertices[..])) }
    }
}

impl Triangles {
    /// Three indices make a triangle, of either winding.
    pub fn new(vertices: Vec<Vertex>, indices: Vec<u32>) -> Self {
        // Both loops are free of branches, since a UI library sends tens of thousands of vertices a frame.
        let (min, max, sum) = vertices.iter().fold((Vec4::MAX, Vec4::MIN, Vec4::ZERO), |(min, max, sum), vertex| {
            let lanes = Vec4::from((vertex.position, vertex.uv));
            (min.min(lanes), max.max(lanes), sum + lanes)
        });
        let [bounds, uvs] = [Rect { min: min.xy(), max: max.xy() }, Rect { min: min.zw(), max: max.zw() }];
        // `min` and `max` can pass over a NaN, but a sum cannot.
        let sane = vertices.is_empty() || (bounds.is_sane() && uvs.is_sane() && !sum.is_nan());
        let count = u32::try_from(vertices.len()).unwrap_or(u32::MAX);
        let strays = indices.iter().fold(0, |strays, &index| strays | u32::from(index >= count));
        let fault = if !sane {
            Some(const { &CanvasFault::not_finite("a position or uv of a canvas mesh") })
        } else if !indices.len().is_multiple_of(3) {
            Some(&CanvasFault("the number of indices of a canvas mesh", "is not a multiple of three"))
        } else if strays != 0 {
            Some(&CanvasFault("a canvas mesh", "has an index past its last vertex"))
        } else {
            None
        };
        Self { data: Arc::new(TriangleData { vertices, indices, bounds, uvs, fault }), image: None }
    }

    /// Textures it.
    #[must_use]
    pub fn image(self, image: &Image) -> Self {
        Self { image: Some(image.clone()), ..self }
    }

    /// The premultiplied colour of each triangle under a point, and whether it is a front face.
    pub(super) fn under(&self, point: Vec2) -> impl Iterator<Item = (Vec4, bool)> {
        self.data.indices.as_chunks::<3>().0.iter().filter_map(move |triangle| {
            let corners = triangle.map(|index| self.data.vertices[index as usize]);
            let positions = corners.map(|corner| corner.position);
            let weighted = barycentric(positions, point)?.into_iter().zip(corners);
            let (uv, color) = weighted.fold((Vec2::ZERO, Vec4::ZERO), |(uv, color), (weight, corner)| {
                (
                    uv + corner.uv * weight,
                    color + Vec4::from_array(premultiply(corner.color).map(f32::from)) / 255.0 * weight,
                )
            });
            Some((color * self.image.as_ref().map_or(Vec4::ONE, |image| image.color_at(uv)), is_front_face(positions)))
        })
    }
}
