//! The world's passes in a whole frame: its views, any screen-space fog, and any tone mapping.

use ash::vk::{self, ImageUsageFlags as Usage};

use super::attachments::Attachments;
use super::prepared_world::PreparedWorld;
use super::target::{Blending, TargetImage};
use super::whole_frame::{PicturePass, WholeFrame};
use crate::error::{Error, Result};
use crate::gpu::{
    Attached, Context, DeclaredPass, Encoder, Framebuffer, ImageUse, Initially, Msaa, PassLayout, holds_encoded,
};
use crate::pass::fog::screen::{self, ScreenFogInput};
use crate::pass::tone::{SCENE_FORMAT, TonePass};
use crate::plan::{Traversal, Visit, tinted};
use crate::scene::Frame;

/// How a whole frame draws its world.
pub(super) struct WholeWorld {
    /// Whether that is in a float image of its own, and not on the picture.
    in_float: bool,
    format: vk::Format,
    msaa: Msaa,
    pub passes: Vec<(Visit, PassLayout)>,
}

impl WholeWorld {
    pub fn new(context: &mut Context, frame: &Frame<'_>, target: &TargetImage, msaa: Msaa) -> Result<Self> {
        // The world is blended in linear light, which a format with no sRGB view cannot do.
        let in_float = frame.is_tone_mapped() || holds_encoded(target.format_for(Blending::Linear));
        let format = if in_float { SCENE_FORMAT } else { target.format_for(Blending::Linear) };
        let layout = context.pass_layout(format, Some(context.gpu.facts.depth_format.into()), msaa)?;
        let visit = |traversal, shades, blends| (Visit { traversal, shades, blends }, layout);
        // Screen-space fog reads the depth of the opaque objects, so it splits the world's pass in two.
        let passes = match frame.has_screen_fog() {
            true => vec![visit(Traversal::Opening, true, false), visit(Traversal::Closing, false, true)],
            false => vec![visit(Traversal::Nested, true, true)],
        };
        Ok(Self { in_float, format, msaa, passes })
    }

    /// Adds the passes, and says how many draws it has added to the world's own.
    pub fn list<'a>(
        &self,
        whole: &mut WholeFrame<'a>,
        (context, attachments): (&mut Context, &mut Attachments),
        frame: &Frame<'_>,
        world: &'a PreparedWorld,
    ) -> Result<u32> {
        let (format, msaa, facts) = (self.format, self.msaa, &context.gpu.facts);
        if frame.has_screen_fog() && !(facts.depth_is_sampled && facts.samples_attachments(msaa)) {
            let format = facts.depth_format.into();
            return Err(Error::UnsupportedFormat { format, role: "a sampled image, which screen-space fog needs" });
        }
        if self.in_float && !facts.samples_attachments(msaa) {
            return Err(Error::UnsupportedFormat {
                format,
                role: "a sampled image of so many samples, which tone mapping needs",
            });
        }
        let usage = if frame.has_screen_fog() { Usage::SAMPLED } else { Usage::empty() };
        let depth = whole.depth(context, attachments, msaa, usage)?;
        let (far, area, extent) = (world.camera.depth_order().far(), whole.target.area, whole.target.extent);
        let pass = |name, depth, commands: Box<dyn Fn(&Encoder) + 'a>| PicturePass {
            name,
            blending: Blending::Linear,
            msaa,
            depth,
            sampled: Vec::new(),
            commands,
        };
        let cleared = Attached { initially: Initially::Cleared([far; 4]), ..depth.clone() };
        let mut passes = vec![pass("world", Some(cleared), Box::new(|encoder| world.draw(encoder, 0, None)))];
        let mut draws = u32::from(self.in_float);
        if frame.has_screen_fog() {
            let view = |aspect| depth.image.view(&context.gpu, depth.format, aspect);
            let owners = Some((view(vk::ImageAspectFlags::STENCIL)?, world.bits));
            let mut input = ScreenFogInput {
                depth: view(vk::ImageAspectFlags::DEPTH)?,
                owners,
                depth_layout: ImageUse::SAMPLED.1,
                cleared_depth: far,
                area,
                layout: context.pass_layout(format, None, msaa)?,
            };
            let fog = world.screen_fog(context, &mut input)?;
            draws += fog.draw_calls();
            let composite = pass("fog composite", None, Box::new(move |encoder| fog.draw(encoder)));
            passes.push(PicturePass { sampled: vec![depth.image.clone()], ..composite });
            passes.push(pass("world after fog", Some(depth), Box::new(|encoder| world.draw(encoder, 1, None))));
        }
        if !self.in_float {
            passes.into_iter().for_each(|pass| whole.draw(pass));
            return Ok(draws);
        }

        let scene = whole.image(
            context,
            attachments,
            "scene colour",
            (format, Usage::COLOR_ATTACHMENT | Usage::SAMPLED, msaa),
        )?;
        let background = self.passes[0].1.output(tinted(frame.background, 0, frame.tint()));
        let mut initially = Initially::Cleared(if whole.target.keep { [0.0; 4] } else { background.to_array() });
        for PicturePass { name, depth, sampled, commands, .. } in passes {
            let initially = std::mem::replace(&mut initially, Initially::Kept);
            let color = Some(Attached { image: scene.clone(), format, initially });
            let framebuffer = Some(Framebuffer { color, depth, resolve: None, msaa, extent, area });
            let uses = sampled.into_iter().map(|image| (image, ImageUse::SAMPLED)).collect();
            whole.add(DeclaredPass { name, framebuffer, uses, commands });
        }
        let layout = whole.target.layout(context, Blending::Linear, Msaa::X1, false)?;
        let source = (scene.view(&context.gpu, format, scene.aspects)?, msaa);
        let tone = TonePass::prepare(context, frame, source, layout, whole.target.keep)?;
        let tone = pass("tone map", None, Box::new(move |encoder| tone.draw(encoder)));
        whole.draw(PicturePass { msaa: Msaa::X1, sampled: vec![scene], ..tone });
        Ok(draws)
    }
}

impl PreparedWorld {
    /// The stencil is read only where there are several views.
    pub fn screen_fog(&self, context: &mut Context, input: &mut ScreenFogInput) -> Result<screen::PreparedScreenFog> {
        let owners = input.owners;
        if context.is_rehearsing() {
            // It wants the pipelines of every space, alone in view or not.
            for (fog, owners) in self.fog.values().flat_map(|fog| [(fog, None), (fog, owners)]) {
                input.owners = owners;
                screen::bind(context, fog, input)?;
            }
        }
        input.owners = owners.filter(|_| self.tree.views.len() > 1);
        screen::prepare(context, self.fogged_views(), input)
    }
}
