//! Vertices and indices, cut to rectangles on the CPU so that a clip never splits a batch.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2};

use super::coverage::cells::{CoverageAddress, CoverageCell};
use crate::ui::rect::Rect;

/// The texture coordinate that the shader reads as white, so that plain and textured draws share a batch.
pub(super) const NO_UV: Vec2 = Vec2::splat(-65_536.0);

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::ui) struct GpuVertex {
    /// In pixels.
    pub position: Vec2,
    pub uv: Vec2,
    /// sRGB, premultiplied.
    pub color: [u8; 4],
    /// Where the draw's innermost shader clip starts among the records, or its material does.
    pub record: u32,
    /// The base of its cell's [`CoverageAddress`].
    pub cell: i32,
    /// That address's stride in the low byte, and above it where the records of the draw's look start.
    pub look: u32,
}

impl GpuVertex {
    fn within(self, address: CoverageAddress) -> Self {
        Self { cell: address.base, look: self.look | u32::from(address.stride), ..self }
    }
}

/// A run of triangles and the rectangle that holds them.
#[derive(Clone, Debug)]
pub(super) struct IndexRun {
    pub indices: Range<usize>,
    pub bounds: Rect,
}

/// What the vertices of one shape have in common.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub transform: Affine2,
    pub cut: Rect,
    pub color: [u8; 4],
    pub record: u32,
    /// Where the records of its look start.
    pub look: u32,
}

impl Pen {
    pub fn vertex(&self, local: Vec2, uv: Vec2) -> GpuVertex {
        self.placed(self.transform.transform_point2(local), uv)
    }

    fn placed(&self, position: Vec2, uv: Vec2) -> GpuVertex {
        GpuVertex {
            position,
            uv,
            color: self.color,
            record: self.record,
            cell: CoverageAddress::SOLID.base,
            look: self.look << 8,
        }
    }
}

#[derive(Default)]
pub(super) struct Geometry {
    pub vertices: Vec<GpuVertex>,
    pub indices: Vec<u32>,
}

impl Geometry {
    const QUAD: [u32; 6] = [0, 1, 2, 0, 2, 3];

    pub fn quad(&mut self, pen: &Pen, rect: Rect, uv: Option<Rect>) -> IndexRun {
        let uv = uv.unwrap_or(Rect { min: NO_UV, max: NO_UV });
        let [a, b, c, d] = pen.transform.matrix2.to_cols_array();
        if !(a > 0.0 && d > 0.0 && b == 0.0 && c == 0.0) {
            let corners = rect.corners().into_iter().zip(uv.corners()).map(|(corner, uv)| pen.vertex(corner, uv));
            return self.mesh(corners, &Self::QUAD, pen.cut);
        }
        let whole =
            Rect { min: pen.transform.transform_point2(rect.min), max: pen.transform.transform_point2(rect.max) };
        let bounds = whole.intersection(pen.cut);
        let (start, first) = (self.indices.len(), self.vertices.len() as u32);
        if !bounds.is_empty() {
            let slope = uv.size() / whole.size();
            self.vertices
                .extend(bounds.corners().map(|position| pen.placed(position, uv.min + (position - whole.min) * slope)));
            self.indices.extend(Self::QUAD.map(|index| first + index));
        }
        IndexRun { indices: start..self.indices.len(), bounds }
    }

    pub fn mesh(&mut self, vertices: impl Iterator<Item = GpuVertex>, indices: &[u32], cut: Rect) -> IndexRun {
        let (start, first) = (self.indices.len(), self.vertices.len() as u32);
        self.vertices.extend(vertices);
        let points =
            self.vertices[first as usize..].iter().map(|vertex| Rect { min: vertex.position, max: vertex.position });
        let whole = points.fold(Rect::NOTHING, Rect::union);
        if cut.holds(whole) {
            self.indices.extend(indices.iter().map(|index| first + index));
        } else if cut.overlaps(whole) {
            for triangle in indices.as_chunks::<3>().0 {
                self.cut_triangle(triangle.map(|index| first + index), cut);
            }
        }
        IndexRun { indices: start..self.indices.len(), bounds: whole.intersection(cut) }
    }

    /// Covers the cells themselves, as far as the pen's cut allows.
    pub fn cells(&mut self, pen: &Pen, cells: impl Iterator<Item = CoverageCell>) -> IndexRun {
        let (start, mut bounds) = (self.indices.len(), Rect::NOTHING);
        for CoverageCell { rect, address } in cells {
            let (shown, first) = (rect.intersection(pen.cut), self.vertices.len() as u32);
            self.vertices.extend(shown.corners().map(|position| pen.placed(position, NO_UV).within(address)));
            self.indices.extend(Self::QUAD.map(|index| first + index));
            bounds = bounds.union(shown);
        }
        IndexRun { indices: start..self.indices.len(), bounds }
    }

    /// As [`quad`](Self::quad), cut to the cells that `cells` finds under an area.
    pub fn quad_in_cells<C: Iterator<Item = CoverageCell>>(
        &mut self,
        pen: &Pen,
        rect: Rect,
        uv: Option<Rect>,
        cells: impl Fn(Rect) -> C,
    ) -> IndexRun {
        let (start, mut bounds) = (self.indices.len(), Rect::NOTHING);
        for cell in cells(rect.transformed(&pen.transform).intersection(pen.cut)) {
            let first = self.vertices.len();
            let part = self.quad(&Pen { cut: pen.cut.intersection(cell.rect), ..*pen }, rect, uv);
            self.vertices[first..].iter_mut().for_each(|vertex| *vertex = vertex.within(cell.address));
            bounds = if part.indices.is_empty() { bounds } else { bounds.union(part.bounds) };
        }
        IndexRun { indices: start..self.indices.len(), bounds }
    }

    /// As [`mesh`](Self::mesh), cut to the cells that `cells` finds under an area.
    pub fn mesh_in_cells<C: Iterator<Item = CoverageCell>>(
        &mut self,
        vertices: &[GpuVertex],
        indices: &[u32],
        cut: Rect,
        cells: impl Fn(Rect) -> C,
    ) -> IndexRun {
        let (start, mut bounds) = (self.indices.len(), Rect::NOTHING);
        for triangle in indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| vertices[index as usize]);
            let area = Rect::around(corners.map(|corner| corner.position)).intersection(cut);
            for cell in cells(area) {
                self.cut_corners(corners.map(|corner| corner.within(cell.address)), cut.intersection(cell.rect));
                bounds = bounds.union(area.intersection(cell.rect));
            }
        }
        IndexRun { indices: start..self.indices.len(), bounds }
    }

    fn cut_triangle(&mut self, triangle: [u32; 3], cut: Rect) {
        let corners = triangle.map(|index| self.vertices[index as usize]);
        let bounds = Rect::around(corners.map(|corner| corner.position));
        if cut.holds(bounds) {
            return self.indices.extend(triangle);
        }
        if cut.overlaps(bounds) {
            self.cut_corners(corners, cut);
        }
    }

    fn cut_corners(&mut self, corners: [GpuVertex; 3], cut: Rect) {
        let (first, bounds) = (self.vertices.len(), Rect::around(corners.map(|corner| corner.position)));
        self.vertices.extend(corners);
        for axis in 0..2 {
            if bounds.min[axis] < cut.min[axis] {
                self.keep_side(first, axis, cut.min[axis], 1.0);
            }
            if bounds.max[axis] > cut.max[axis] {
                self.keep_side(first, axis, cut.max[axis], -1.0);
            }
        }
        let (first, end) = (first as u32, self.vertices.len() as u32);
        self.indices.extend((first + 2..end).flat_map(|corner| [first, corner - 1, corner]));
    }

    /// Cuts the convex polygon of the vertices from `first` on to one side of a horizontal or vertical line.
    fn keep_side(&mut self, first: usize, axis: usize, edge: f32, sign: f32) {
        let inside = |vertex: &GpuVertex| (vertex.position[axis] - edge) * sign >= 0.0;
        let polygon = first..self.vertices.len();
        for (from, to) in polygon.clone().zip(polygon.clone().cycle().skip(1)) {
            let (from, to) = (self.vertices[from], self.vertices[to]);
            // Measuring from the inner end gives two triangles the same point on their shared edge.
            match (inside(&from), inside(&to)) {
                (true, true) => self.vertices.push(from),
                (true, false) => self.vertices.extend([from, crossing(&from, &to, axis, edge)]),
                (false, true) => self.vertices.push(crossing(&to, &from, axis, edge)),
                (false, false) => {}
            }
        }
        self.vertices.drain(polygon);
    }
}

fn crossing(from: &GpuVertex, to: &GpuVertex, axis: usize, edge: f32) -> GpuVertex {
    let (start, end) = (from.position.as_dvec2(), to.position.as_dvec2());
    let along = (f64::from(edge) - start[axis]) / (end[axis] - start[axis]);
    let mut position = (start + (end - start) * along).as_vec2();
    position[axis] = edge;
    let along = along as f32;
    let channel = |index: usize| {
        let (from, to) = (f32::from(from.color[index]), f32::from(to.color[index]));
        (from + (to - from) * along).round() as u8
    };
    GpuVertex { position, uv: from.uv + (to.uv - from.uv) * along, color: [0, 1, 2, 3].map(channel), ..*from }
}
