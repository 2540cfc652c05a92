//! The calls of one view.

use std::ops::Range;

use ash::vk;

use super::calls::{Call, DrawState, Linker, Setting};
use super::features::Features;
use crate::error::Result;
use crate::gpu::DepthTest;
use crate::plan::batches::{Batch, ViewBatches};
use crate::plan::index::item::BatchKey;
use crate::plan::{DrawOrder, Screen, ViewNode};
use crate::stencil::{ColorMask, StencilFace, StencilState};

/// Ranges of the calls.
pub(super) struct ViewCalls {
    pub calls: ViewBatches,
    /// Puts the far depth wherever something held will be drawn.
    pub clear_for_held: Range<usize>,
    pub frame_set: vk::DescriptorSet,
}

pub(super) struct ViewLinker<'l, 'a, 's> {
    pub linker: &'l mut Linker<'a, 's>,
    pub view: &'l ViewNode,
    pub screen: &'l Screen,
    pub setting: Setting,
    /// What the fog of its space adds to whatever lies under it.
    pub fog: Features,
}

impl<'a> ViewLinker<'_, 'a, '_> {
    pub fn link(&mut self, batches: &ViewBatches, frame_set: vk::DescriptorSet) -> Result<ViewCalls> {
        let (mut calls, list, mirrored) = (batches.clone(), self.linker.list, self.view.reverses_winding());
        for range in calls.opaque.iter_mut().chain(&mut calls.blended).chain([&mut calls.held]) {
            let start = self.linker.calls.len();
            list.batches[range.clone()].iter().try_for_each(|batch| self.link_batch(batch, mirrored, false))?;
            *range = start..self.linker.calls.len();
        }
        list.batches[batches.held.clone()].iter().try_for_each(|batch| self.link_batch(batch, mirrored, true))?;
        Ok(ViewCalls { clear_for_held: calls.held.end..self.linker.calls.len(), calls, frame_set })
    }

    fn link_batch(&mut self, batch: &'a Batch, mirrored: bool, only_clears: bool) -> Result<()> {
        let (stock, screen) = (self.linker.stock, self.screen);
        let (key, Some(traits)) = (stock.key(batch.key), stock.traits(batch.key)) else { return Ok(()) };
        // Screen-space fog covers only what was drawn before it.
        let under_screen_fog = stock.frame.has_screen_fog() && traits.order == DrawOrder::Opaque && !key.held;
        let fogged = !key.fog_exempt && !under_screen_fog;
        let setting = Setting { features: self.setting.features | self.fog.when(fogged), ..self.setting };
        let (level, bits) = (self.view.level, stock.frame.stencil_bits());
        let state = DrawState {
            cull: if traits.double_sided { vk::CullModeFlags::NONE } else { vk::CullModeFlags::BACK },
            front: if mirrored == key.mirrored { vk::FrontFace::COUNTER_CLOCKWISE } else { vk::FrontFace::CLOCKWISE },
            depth: DepthTest {
                compare: screen.depth_order.nearer(),
                write: key.writes_depth && traits.order != DrawOrder::Blended,
            },
            bias: screen.yield_bias().map(|step| step * f32::from(key.yields)),
            // The camera's own objects are drawn while the stencil is zero everywhere.
            stencil: (level > 0).then(|| StencilFace::equal(level, bits.mask()).into()),
        };
        if only_clears {
            let state =
                DrawState { depth: DepthTest { compare: vk::CompareOp::ALWAYS, write: true }, bias: [0.0; 2], ..state };
            let call = self.linker.call(batch, &BatchKey { color_mask: ColorMask::NONE, ..*key }, &setting, state)?;
            self.linker.calls.push(call);
            return Ok(());
        }
        let call = self.linker.call(batch, key, &setting, state)?;
        let two_sided_glass = traits.double_sided && traits.order == DrawOrder::Blended;
        let stencils: Vec<Option<StencilState>> = match key.stencil {
            None if !two_sided_glass => {
                self.linker.calls.push(call);
                return Ok(());
            }
            None => vec![state.stencil],
            Some((_, raw)) if level == 0 => vec![Some(raw)],
            Some((_, raw)) => raw.confined_to(level, bits)?.into_iter().map(Some).collect(),
        };
        // Glass is drawn one object at a time, with its far side under its near side.
        let (culls, run) = match two_sided_glass {
            true => (&[vk::CullModeFlags::FRONT, vk::CullModeFlags::BACK][..], 1),
            false => (&[state.cull][..], call.instances.len()),
        };
        for first in call.instances.clone().step_by(run) {
            for (&cull, &stencil) in culls.iter().flat_map(|cull| stencils.iter().map(move |stencil| (cull, stencil))) {
                self.linker.calls.push(Call {
                    instances: first..first + run as u32,
                    state: DrawState { cull, stencil, ..state },
                    ..call.clone()
                });
            }
        }
        Ok(())
    }
}
