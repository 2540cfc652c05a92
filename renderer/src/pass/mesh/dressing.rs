//! The materials of portals' rims and closed faces. Their triangles are the outlines' own, so they fit to the sample.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use glam::{DVec3, Vec3, Vec4};

use super::calls::{Call, DrawState};
use super::features::Features;
use super::programs::{Program, Setting};
use super::uniforms::DressingVertex;
use super::views::ViewLinker;
use crate::assets::{Material, MeshBuffers, VertexLayout};
use crate::color::Color;
use crate::error::Result;
use crate::gpu::DepthTest;
use crate::plan::{Placing, ViewTree};
use crate::scene::fog::FogResponse;

impl DressingVertex {
    fn new(placing: &Placing, origin: DVec3, color: Color, ndc: Vec3) -> Self {
        let projected = placing.local_from_ndc * ndc.with_z(1.0).as_dvec3();
        let (local, placed) = (projected.truncate() / projected.z, placing.world_from_local);
        // From behind, the picture still reads from left to right.
        let side = if placing.is_back { -1.0 } else { 1.0 };
        let [least, most] = placing.outline_box;
        let across = (local - least.midpoint(most)) / (most - least) * glam::DVec2::new(side, -1.0) + 0.5;
        Self {
            clip: ndc.extend(1.0) / projected.z as f32,
            position: (placed.transform_point3(local.extend(0.0)) - origin).as_vec3().extend(1.0),
            normal: (placed.z_axis.normalize() * side).as_vec3().extend(0.0),
            color: color.to_linear(),
            uvs: Vec4::from((across.as_vec2(), local.as_vec2())),
            tangent: (placed.x_axis.normalize() * side).as_vec3().extend(1.0),
        }
    }
}

impl ViewLinker<'_, '_, '_> {
    /// Farthest first.
    pub fn link_dressings(&mut self, tree: &ViewTree) -> Result<Range<usize>> {
        let start = self.linker.calls.len();
        for aperture in tree.apertures[self.view.apertures.clone()].iter().rev() {
            let Some(placing) = &aperture.placing else { continue };
            if let Some(material) = aperture.closed_material.filter(|_| aperture.is_closed()) {
                self.link_dressing(tree, placing, (material, Color::WHITE, &aperture.vertices), true)?;
            }
            if let Some((material, (vertices, color))) = aperture.rim_material.zip(aperture.rim.as_ref()) {
                self.link_dressing(tree, placing, (material, *color, vertices), false)?;
            }
        }
        Ok(start..self.linker.calls.len())
    }

    /// One that `is_on_face` lies on the end colour, at the same depth.
    fn link_dressing(
        &mut self,
        tree: &ViewTree,
        placing: &Placing,
        (material, color, vertices): (Material, Color, &Range<u32>),
        is_on_face: bool,
    ) -> Result<()> {
        let origin = self.view.position().as_vec3().as_dvec3();
        let corners = &tree.vertices[vertices.start as usize..vertices.end as usize];
        let vertices = Vec::from_iter(corners.iter().map(|&ndc| DressingVertex::new(placing, origin, color, ndc)));
        let buffers = MeshBuffers {
            vertices: vec![self.linker.context.stream(&vertices)?],
            layout: VertexLayout::Own { extras: 0 },
            layout_id: 0,
            indices: self.linker.context.stream(&Vec::from_iter(0..vertices.len() as u32))?,
            index_type: vk::IndexType::UINT32,
            index_count: vertices.len() as u32,
        };
        let encoded = Features::ENCODE_OUTPUT.when(self.pass.layout.wants_encoded_output());
        let features = self.setting.features | encoded | self.fog.when(placing.response != FogResponse::Exempt);
        let (pipeline, sets, blends) = self.linker.dressing(material, &Setting { features, ..self.setting })?;
        let state = DrawState {
            cull: vk::CullModeFlags::NONE,
            front: vk::FrontFace::COUNTER_CLOCKWISE,
            depth: DepthTest { compare: self.screen.depth_order.no_farther().to_vk(), write: !blends && !is_on_face },
            bias: self.screen.yield_bias().map(|step| if is_on_face { -2.0 * step } else { 0.0 }),
            stencil: self.stencil(),
        };
        let program = Program { pipeline, sets, buffers: Arc::new(buffers), reads_table: true };
        self.linker.calls.push(Call {
            program,
            instances: 0..1,
            uniform: self.setting.uniform as u32,
            state,
            deformed: None,
        });
        Ok(())
    }
}
