//! Culling, depth and stencil state. A portal changes two or three of these twelve values, so the rest are not recorded
//! again. Every pipeline leaves them all dynamic, so binding one disturbs none.

use std::sync::{MutexGuard, PoisonError};

use ash::vk;

use super::{DepthTest, Encoder};
use crate::stencil::{StencilFace, StencilState};

/// What was last recorded; `None` where the command buffer may hold anything.
#[derive(Default)]
pub(super) struct Known {
    cull: Option<vk::CullModeFlags>,
    front: Option<vk::FrontFace>,
    depth_test: Option<bool>,
    depth_write: Option<bool>,
    depth_compare: Option<vk::CompareOp>,
    bias: Option<[f32; 2]>,
    stencil_test: Option<bool>,
    /// Of both faces, while they are alike.
    stencil: KnownFace,
}

#[derive(Default)]
struct KnownFace {
    operations: Option<([vk::StencilOp; 3], vk::CompareOp)>,
    compare_mask: Option<u32>,
    write_mask: Option<u32>,
    reference: Option<u32>,
}

fn changes<T: Copy + PartialEq>(known: &mut Option<T>, value: T) -> bool {
    known.replace(value) != Some(value)
}

impl Encoder {
    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Call it once a host has recorded into the same command buffer.
    pub fn forget_state(&self) {
        *self.known() = Known::default();
    }

    pub fn set_culling(&self, cull: vk::CullModeFlags, front: vk::FrontFace) {
        let mut known = self.known();
        if changes(&mut known.cull, cull) {
            record!(self.cmd_set_cull_mode(cull));
        }
        if changes(&mut known.front, front) {
            record!(self.cmd_set_front_face(front));
        }
    }

    /// Sets the test, with no bias.
    pub fn set_depth(&self, test: Option<DepthTest>) {
        self.set_biased_depth(test, [0.0; 2]);
    }

    /// Also shifts depth by some of the attachment's `steps`, and by what it changes over some `pixels`.
    pub fn set_biased_depth(&self, test: Option<DepthTest>, [steps, pixels]: [f32; 2]) {
        let mut known = self.known();
        let DepthTest { compare, write } = test.unwrap_or(DepthTest { compare: vk::CompareOp::ALWAYS, write: false });
        if changes(&mut known.depth_test, test.is_some()) {
            record!(self.cmd_set_depth_test_enable(test.is_some()));
        }
        if changes(&mut known.depth_write, write) {
            record!(self.cmd_set_depth_write_enable(write));
        }
        if changes(&mut known.depth_compare, compare) {
            record!(self.cmd_set_depth_compare_op(compare));
        }
        if changes(&mut known.bias, [steps, pixels]) {
            record!(self.cmd_set_depth_bias_enable(pixels != 0.0));
            record!(self.cmd_set_depth_bias(steps, 0.0, pixels));
        }
    }

    pub fn set_stencil(&self, state: Option<StencilState>) {
        let mut known = self.known();
        if changes(&mut known.stencil_test, state.is_some()) {
            record!(self.cmd_set_stencil_test_enable(state.is_some()));
        }
        let StencilState { front, back } = state.unwrap_or_default();
        self.set_stencil_face(vk::StencilFaceFlags::FRONT_AND_BACK, front, &mut known.stencil);
        if back != front {
            self.set_stencil_face(vk::StencilFaceFlags::BACK, back, &mut std::mem::take(&mut known.stencil));
        }
    }

    fn set_stencil_face(&self, faces: vk::StencilFaceFlags, face: StencilFace, known: &mut KnownFace) {
        let vk::StencilOpState { fail_op, pass_op, depth_fail_op, compare_op, compare_mask, write_mask, reference } =
            face.into();
        if changes(&mut known.operations, ([fail_op, pass_op, depth_fail_op], compare_op)) {
            record!(self.cmd_set_stencil_op(faces, fail_op, pass_op, depth_fail_op, compare_op));
        }
        if changes(&mut known.compare_mask, compare_mask) {
            record!(self.cmd_set_stencil_compare_mask(faces, compare_mask));
        }
        if changes(&mut known.write_mask, write_mask) {
            record!(self.cmd_set_stencil_write_mask(faces, write_mask));
        }
        if changes(&mut known.reference, reference) {
            record!(self.cmd_set_stencil_reference(faces, reference));
        }
    }
}
