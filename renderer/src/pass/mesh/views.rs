//! The calls of one view in one pass.

use std::ops::Range;

use ash::vk;

use super::calls::{Call, DrawState, Linker};
use super::features::Features;
use super::programs::Setting;
use crate::error::Result;
use crate::gpu::{DepthTest, PassLayout};
use crate::plan::batches::{Batch, ViewBatches};
use crate::plan::index::item::BatchKey;
use crate::plan::{DrawOrder, Screen, Stock, Traits, Traversal, ViewNode, Visit};
use crate::stencil::{ColorMask, StencilFace, StencilState};

/// Ranges of the calls.
pub(super) struct ViewCalls {
    pub calls: ViewBatches,
    /// The materials of its portals.
    pub dressings: Range<usize>,
    /// Puts the far depth wherever something held will be drawn.
    pub clear_for_held: Range<usize>,
    pub frame_set: vk::DescriptorSet,
}

/// One of the passes that go through the views.
#[derive(Clone, Copy)]
pub(super) struct MeshVisit {
    pub visit: Visit,
    pub layout: PassLayout,
    /// The most colour attachments in any pass before it.
    pub earlier_attachments: usize,
}

impl MeshVisit {
    /// Whether it gives a kind of object its colour or only its depth, unless it leaves that to other passes.
    fn shades(&self, key: &BatchKey, traits: &Traits<'_>) -> Option<bool> {
        let Visit { traversal, shades, blends } = self.visit;
        if traits.order != DrawOrder::Opaque || key.held {
            return (blends || (traversal == Traversal::Nested && traits.order != DrawOrder::Blended))
                .then_some(blends);
        }
        // A material that writes further attachments is shaded in the first pass that has them all.
        let shades = match traits.attachments {
            0 | 1 => shades,
            wanted => wanted > self.earlier_attachments && (wanted <= self.layout.colors().len() || shades),
        };
        (traversal != Traversal::Closing && (shades || self.visit.lays_depth())).then_some(shades)
    }

    /// The key and the features that it draws a kind of object with, given what its view and that view's fog add.
    pub fn treat(
        &self,
        stock: &Stock<'_>,
        (key, traits): (&BatchKey, &Traits<'_>),
        [view, fog]: [Features; 2],
    ) -> Option<(BatchKey, Features)> {
        if !self.shades(key, traits)? {
            return Some((BatchKey { color_mask: ColorMask::NONE, ..*key }, Features::DEPTH_ONLY));
        }
        // Screen-space fog covers only what was drawn before it.
        let under_screen_fog = stock.frame.has_screen_fog() && traits.order == DrawOrder::Opaque && !key.held;
        let encoded = Features::ENCODE_OUTPUT.when(self.layout.wants_encoded_output());
        Some((*key, view | encoded | fog.when(!key.fog_exempt && !under_screen_fog)))
    }
}

pub(super) struct ViewLinker<'l, 'a, 's> {
    pub linker: &'l mut Linker<'a, 's>,
    pub view: &'l ViewNode,
    pub screen: &'l Screen,
    pub pass: MeshVisit,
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
        Ok(ViewCalls { clear_for_held: calls.held.end..self.linker.calls.len(), dressings: 0..0, calls, frame_set })
    }

    /// The camera's own objects need none while no other view is open.
    pub fn stencil(&self) -> Option<StencilState> {
        let is_among_others = self.view.id > 0 || self.pass.visit.traversal == Traversal::Revisit;
        is_among_others.then(|| StencilFace::equal(self.view.id, self.linker.stock.frame.stencil_bits().mask()).into())
    }

    fn link_batch(&mut self, batch: &'a Batch, mirrored: bool, only_clears: bool) -> Result<()> {
        let (stock, screen, visit) = (self.linker.stock, self.screen, self.pass.visit);
        let (key, Some(traits)) = (stock.key(batch.key), stock.traits(batch.key)) else { return Ok(()) };
        let Some((key, features)) = self.pass.treat(stock, (key, traits), [self.setting.features, self.fog]) else {
            return Ok(());
        };
        let setting = Setting { features, ..self.setting };
        let state = DrawState {
            cull: if traits.double_sided { vk::CullModeFlags::NONE } else { vk::CullModeFlags::BACK },
            front: if mirrored == key.mirrored { vk::FrontFace::COUNTER_CLOCKWISE } else { vk::FrontFace::CLOCKWISE },
            depth: DepthTest {
                compare: visit.depth_compare(screen.depth_order).to_vk(),
                write: key.writes_depth && traits.order != DrawOrder::Blended && visit.traversal != Traversal::Revisit,
            },
            bias: screen.yield_bias().map(|step| step * f32::from(key.yields)),
            stencil: self.stencil(),
        };
        if only_clears {
            let state =
                DrawState { depth: DepthTest { compare: vk::CompareOp::ALWAYS, write: true }, bias: [0.0; 2], ..state };
            let call = self.linker.call(batch, &BatchKey { color_mask: ColorMask::NONE, ..key }, &setting, state)?;
            self.linker.calls.push(call);
            return Ok(());
        }
        let call = self.linker.call(batch, &key, &setting, state)?;
        let two_sided_glass = traits.double_sided && traits.order == DrawOrder::Blended && !traits.adds;
        let stencils: Vec<Option<StencilState>> = match key.stencil {
            None if !two_sided_glass => {
                self.linker.calls.push(call);
                return Ok(());
            }
            None => vec![state.stencil],
            Some((_, raw)) if self.view.id == 0 => vec![Some(raw)],
            Some((_, raw)) => {
                raw.confined_to(self.view.id, stock.frame.stencil_bits())?.into_iter().map(Some).collect()
            }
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
