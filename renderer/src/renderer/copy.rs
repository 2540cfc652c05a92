//! A copy made by drawing, for images that a transfer cannot write.

use ash::vk;
use embrasure_shaders::world::{COPY_FRAG, COPY_VERT};

use super::target::TargetImage;
use crate::error::Result;
use crate::gpu::{
    Binding, BindingKind, Blend, Code, Context, Encoder, ImageUse, Interface, Msaa, Pipeline, PipelineKey, RenderPass,
    RenderPassKey, Sampler, Tracked,
};
use crate::stencil::ColorMask;

pub(super) struct CopyPass {
    pass: RenderPass,
    pipeline: Pipeline,
    source: vk::DescriptorSet,
}

impl CopyPass {
    /// Both images have the target's size, and are viewed in its format; `msaa` is that of `to`.
    pub fn new(context: &mut Context, from: &Tracked, to: &Tracked, target: &TargetImage, msaa: Msaa) -> Result<Self> {
        let [from, to] = [from, to].map(|image| image.view(&context.gpu, target.format, image.aspects));
        let key = RenderPassKey::overwriting("copy", target.format, None, msaa);
        let pass = context.render_pass(key, &[to?], target.extent, target.area)?;
        let pipeline = context.pipeline(&PipelineKey {
            name: "copy",
            interface: Interface { sets: &[&[BindingKind::Texture]], push_bytes: 0 },
            vertex: Code::Builtin(&COPY_VERT),
            fragment: Some(Code::Builtin(&COPY_FRAG)),
            constants: Vec::new(),
            streams: Vec::new(),
            blend: Blend::Replace,
            color_mask: ColorMask::ALL,
            pass: pass.layout,
        })?;
        let source = Binding::texture(from?, context.sampler(Sampler::clamped())?);
        Ok(Self { pass, pipeline, source: context.descriptor_set("copy", &[source])? })
    }

    pub fn record(&self, encoder: &Encoder, from: &Tracked, to: &Tracked) {
        let _scope = encoder.scope("copy");
        from.ready(encoder, ImageUse::SAMPLED);
        to.ready(encoder, ImageUse::COLOR);
        encoder.begin_pass(&self.pass);
        encoder.bind_pipeline(self.pipeline);
        encoder.bind_sets(self.pipeline, 0, &[self.source], &[]);
        encoder.set_viewport(self.pass.area);
        encoder.set_scissor(self.pass.area);
        encoder.set_culling(vk::CullModeFlags::NONE, vk::FrontFace::COUNTER_CLOCKWISE);
        encoder.set_depth(None);
        encoder.set_stencil(None);
        encoder.draw(0..3);
        encoder.end_pass();
    }
}
