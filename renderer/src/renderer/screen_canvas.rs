//! The passes of the canvas on the screen.

use ash::vk;
use glam::{IVec2, Vec2};

use super::attachments::Attachments;
use super::target::Blending;
use super::whole_frame::{PicturePass, WholeFrame};
use crate::error::Result;
use crate::gpu::{Attached, Encoder, Initially, Msaa, PassLayout};
use crate::resources::Resources;
use crate::scene::Frame;
use crate::ui::Rect;
use crate::ui::pass::{CanvasCounts, CanvasStep, CanvasTarget, PreparedCanvas, ReadablePicture};

fn on_screen(frame: &Frame<'_>, layout: PassLayout, area: vk::Rect2D) -> CanvasTarget {
    let (extent, bits) = (area.extent.into(), frame.stencil_bits());
    CanvasTarget {
        extent,
        layout,
        bits,
        in_world: false,
        density: 1.0,
        fog: None,
        hazed: false,
        show_masks: frame.show_masks,
    }
}

/// For a host's pass. The canvas's layers are recorded now.
pub(super) fn prepare(
    resources: &mut Resources,
    encoder: &Encoder,
    frame: &Frame<'_>,
    layout: PassLayout,
    area: vk::Rect2D,
) -> Result<Option<PreparedCanvas>> {
    let Some(canvas) = frame.ui else { return Ok(None) };
    let _scope = encoder.cpu_scope("compile ui");
    let Resources { context, assets, ui, .. } = resources;
    ui.prepare_inside_pass(context, assets, encoder, canvas, &on_screen(frame, layout, area)).map(Some)
}

/// Adds the canvas's passes to a whole frame, which has `msaa` samples.
pub(super) fn list(
    whole: &mut WholeFrame<'_>,
    resources: &mut Resources,
    attachments: &mut Attachments,
    encoder: &Encoder,
    frame: &Frame<'_>,
    msaa: Msaa,
) -> Result<CanvasCounts> {
    let Some(canvas) = frame.ui else { return Ok(CanvasCounts::default()) };
    let _scope = encoder.cpu_scope("compile ui");
    let (Resources { context, assets, ui, .. }, area) = (resources, whole.target.area);
    let (recording, origin) = (&canvas.recording, IVec2::new(area.offset.x, area.offset.y));

    // A canvas that smooths all its own edges is drawn on the resolved world, at a quarter of the samples.
    let screen = Rect { min: Vec2::ZERO, max: Vec2::new(area.extent.width as f32, area.extent.height as f32) };
    let msaa =
        if msaa != Msaa::X1 && (frame.show_masks || recording.gains_from_samples(screen)) { msaa } else { Msaa::X1 };
    let depth = recording
        .may_use_stencil()
        .then(|| whole.depth(context, attachments, msaa, vk::ImageUsageFlags::empty()))
        .transpose()?;
    let layout = whole.target.layout(context, Blending::Encoded, msaa, depth.is_some())?;
    let mut picture = None;
    if recording.reads_picture() {
        let image = whole.readable_picture(context, attachments)?;
        let view = image.view(&context.gpu, whole.target.format_for(Blending::Encoded), image.aspects)?;
        let (extent, is_linear) = (whole.target.extent, !layout.wants_encoded_output());
        picture = Some(ReadablePicture { image, view, extent, origin, is_linear });
    }

    let (steps, mut counts) = ui.prepare(context, assets, canvas, &on_screen(frame, layout, area), picture.as_ref())?;
    // Raw stencil lasts from one pass to the next, once some pass has cleared it.
    let (last, mut stencil_in_use) = (steps.len() - 1, false);
    for (place, step) in steps.into_iter().enumerate() {
        let (prepared, sampled) = match step {
            CanvasStep::Layers(pass) => {
                whole.add(pass);
                continue;
            }
            CanvasStep::Target(prepared, sampled) if place == last => (prepared.without_cleanup(), sampled),
            CanvasStep::Target(prepared, sampled) => (prepared, sampled),
        };
        counts += prepared.counts();
        let initially = match (stencil_in_use, prepared.uses_stencil()) {
            (true, _) => Initially::Kept,
            (false, true) => Initially::Cleared([frame.camera.map_or(0.0, |camera| camera.depth_order().far()); 4]),
            (false, false) => Initially::Undefined,
        };
        stencil_in_use |= prepared.uses_stencil();
        let depth = depth.clone().map(|depth| Attached { initially, ..depth });
        let commands = Box::new(move |encoder: &Encoder| prepared.draw(encoder, origin));
        whole.draw(PicturePass { name: "ui", blending: Blending::Encoded, msaa, depth, sampled, commands });
    }
    Ok(counts)
}
