//! Passes that copy the picture from one image to another.

use std::rc::Rc;

use ash::vk;
use embrasure_shaders::world::{COPY_FRAG, COPY_VERT};

use super::target::TargetImage;
use crate::error::Result;
use crate::gpu::{
    Attached, Binding, BindingKind, Code, Context, DeclaredPass, Encoder, Framebuffer, ImageUse, Initially, Interface,
    Msaa, PipelineKey, Sampler, Tracked,
};

pub(super) fn by_transfer(from: &Rc<Tracked>, to: &Rc<Tracked>, area: vk::Rect2D) -> DeclaredPass<'static> {
    let (source, destination) = ((from.raw, from.layer), (to.raw, to.layer));
    DeclaredPass {
        name: "copy",
        framebuffer: None,
        uses: vec![(from.clone(), ImageUse::COPY_FROM), (to.clone(), ImageUse::COPY_TO)],
        commands: Box::new(move |encoder| encoder.copy_layer(source, destination, area)),
    }
}

/// For an image that no transfer can write. Both have the target's size, and are viewed in its format; `msaa` is that
/// of `to`.
pub(super) fn by_drawing(
    context: &mut Context,
    from: &Rc<Tracked>,
    to: &Rc<Tracked>,
    target: &TargetImage,
    msaa: Msaa,
) -> Result<DeclaredPass<'static>> {
    let pass = context.pass_layout(target.format, None, msaa)?;
    let interface = Interface { sets: &[&[BindingKind::Texture]], push_bytes: 0 };
    let pipeline = context.pipeline(&PipelineKey::covering(
        "copy",
        interface,
        [&COPY_VERT, &COPY_FRAG].map(Code::Builtin),
        pass,
    ))?;
    let view = from.view(&context.gpu, target.format, from.aspects)?;
    let source = Binding::texture(view, context.sampler(Sampler::clamped())?);
    let source = context.descriptor_set("copy", &[source])?;
    let draw = move |encoder: &Encoder| encoder.cover(pipeline, source, 1);
    let color = Some(Attached { image: to.clone(), format: target.format, initially: Initially::Undefined });
    let (extent, area) = (target.extent, target.area);
    Ok(DeclaredPass {
        name: "copy",
        framebuffer: Some(Framebuffer { color, depth: None, resolve: None, msaa, extent, area }),
        uses: vec![(from.clone(), ImageUse::SAMPLED)],
        commands: Box::new(draw),
    })
}
