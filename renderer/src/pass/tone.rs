//! Brings the float scene colour to the picture, through the exposure and the tone curve.

use ash::vk;
use embrasure_shaders::world::{COPY_VERT, TONE_FRAG, TONE_MSAA_FRAG};

use crate::error::Result;
use crate::gpu::{
    Binding, BindingKind, BlendState, Code, Context, Encoder, Interface, Msaa, PassLayout, Pipeline, PipelineKey,
    Sampler, color_views,
};
use crate::scene::{Frame, ToneCurve};

/// The format of the scene colour.
pub(crate) const SCENE_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;

pub(crate) struct TonePass {
    pipeline: Pipeline,
    set: vk::DescriptorSet,
    exposure: f32,
}

impl TonePass {
    /// `scene` has these samples, and the picture has one. It is laid over what the picture holds, if that is `kept`.
    pub fn prepare(
        context: &mut Context,
        frame: &Frame<'_>,
        (scene, msaa): (vk::ImageView, Msaa),
        layout: PassLayout,
        kept: bool,
    ) -> Result<Self> {
        let (curve, exposure) = frame.tone();
        let holds_bright_light = !layout.wants_encoded_output() && color_views(layout.colors()[0]).is_none();
        let curve = match curve {
            ToneCurve::Clip if holds_bright_light => 3,
            ToneCurve::Clip => 0,
            ToneCurve::PbrNeutral => 1,
            ToneCurve::AgX => 2,
        };
        let interface = Interface { sets: &[&[BindingKind::Texture]], push_bytes: 4 };
        let stages = [&COPY_VERT, if msaa == Msaa::X1 { &TONE_FRAG } else { &TONE_MSAA_FRAG }].map(Code::Builtin);
        let pipeline = context.pipeline(&PipelineKey {
            constants: vec![curve, layout.wants_encoded_output().into(), msaa.samples()],
            blend: if kept { BlendState::Over } else { BlendState::Replace },
            ..PipelineKey::covering("tone map", interface, stages, layout)
        })?;
        let scene = Binding::texture(scene, context.sampler(Sampler::exact())?);
        Ok(Self { pipeline, set: context.descriptor_set("tone map", &[scene])?, exposure })
    }

    pub fn draw(&self, encoder: &Encoder) {
        encoder.push(self.pipeline, &self.exposure);
        encoder.cover(self.pipeline, self.set, 1);
    }
}
