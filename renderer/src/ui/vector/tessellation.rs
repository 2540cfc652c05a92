//! Triangles.

use glam::Vec2;

use crate::ui::fault::CanvasFault;

/// Triangles that all wind as front faces.
#[derive(Debug, Default)]
pub(in crate::ui) struct Tessellation {
    pub points: Vec<Vec2>,
    pub indices: Vec<u32>,
    /// Why there are no triangles.
    pub fault: Option<&'static CanvasFault>,
}

impl Tessellation {
    /// A convex outline, as most masks are, needs no sweep.
    pub fn fan(corners: &[Vec2]) -> Self {
        let indices = (2..corners.len() as u32).flat_map(|corner| [0, corner - 1, corner]).collect();
        Self { points: corners.to_vec(), indices, fault: None }.wind_as_front_faces()
    }

    #[must_use]
    pub fn wind_as_front_faces(mut self) -> Self {
        for triangle in self.indices.as_chunks_mut::<3>().0 {
            if !is_front_face(triangle.map(|index| self.points[index as usize])) {
                triangle.swap(1, 2);
            }
        }
        self
    }
}

/// Whether the corners run anticlockwise on screen.
pub(in crate::ui) fn is_front_face([a, b, c]: [Vec2; 3]) -> bool {
    (b - a).perp_dot(c - a) < 0.0
}

/// The weights of the three corners, if the point is in the triangle.
pub(in crate::ui) fn barycentric([a, b, c]: [Vec2; 3], point: Vec2) -> Option<[f32; 3]> {
    let area = (b - a).perp_dot(c - a);
    let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| (from - point).perp_dot(to - point) / area);
    (area != 0.0 && weights.iter().all(|&weight| weight >= 0.0)).then_some(weights)
}
