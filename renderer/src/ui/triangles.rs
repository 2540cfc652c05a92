//! Raw triangle meshes.

use std::sync::Arc;

use glam::Vec2;

use super::image::Image;
use super::rect::{self, Rect};
use super::shape::{Fault, Kind, Shape};
use super::tessellate::{barycentric, is_front_face};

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
    fault: Option<&'static Fault>,
}

impl Triangles {
    /// Three indices make a triangle, of either winding.
    pub fn new(vertices: Vec<Vertex>, indices: Vec<u32>) -> Self {
        let (bounds, sane) = vertices.iter().fold((Rect::NOTHING, true), |(bounds, sane), vertex| {
            let Vertex { position, uv, .. } = *vertex;
            (bounds.union(Rect { min: position, max: position }), sane & rect::is_sane(position) & rect::is_sane(uv))
        });
        let last_index = indices.iter().copied().fold(0, u32::max);
        let fault = if !sane {
            Some(Fault::NOT_FINITE)
        } else if !indices.len().is_multiple_of(3) {
            Some(&Fault("the number of indices of a canvas mesh", "is not a multiple of three"))
        } else if !indices.is_empty() && last_index as usize >= vertices.len() {
            Some(&Fault("a canvas mesh", "has an index past its last vertex"))
        } else {
            None
        };
        Self { data: Arc::new(TriangleData { vertices, indices, bounds, fault }), image: None }
    }

    /// Textures it.
    pub fn image(self, image: &Image) -> Self {
        Self { image: Some(image.clone()), ..self }
    }

    /// The alpha of each triangle under a point, and whether it is a front face.
    pub(super) fn under(&self, point: Vec2) -> impl Iterator<Item = (f32, bool)> {
        self.data.indices.as_chunks::<3>().0.iter().filter_map(move |triangle| {
            let corners = triangle.map(|index| self.data.vertices[index as usize]);
            let positions = corners.map(|corner| corner.position);
            let weighted = barycentric(positions, point)?.into_iter().zip(corners);
            let (uv, alpha) = weighted.fold((Vec2::ZERO, 0.0), |(uv, alpha), (weight, corner)| {
                (uv + corner.uv * weight, alpha + f32::from(corner.color[3]) / 255.0 * weight)
            });
            Some((alpha * self.image.as_ref().map_or(1.0, |image| image.alpha_at(uv)), is_front_face(positions)))
        })
    }
}

impl From<Triangles> for Shape {
    fn from(triangles: Triangles) -> Self {
        Self(triangles.data.fault.map_or(Kind::Triangles(triangles), Kind::Invalid))
    }
}
