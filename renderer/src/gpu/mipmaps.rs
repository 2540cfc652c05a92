//! Mipmaps in which a texel counts by its alpha, so that the colour of what is transparent never shows. A blit cannot
//! weigh them so.

use ash::vk;
use embrasure_shaders::world::{COPY_VERT, HALVE_FRAG};
use glam::IVec2;

use super::{
    Binding, BindingKind, Code, Context, DeviceImage, Encoder, Gpu, ImageUse, Interface, Msaa, PipelineKey,
    RenderPassKey, Sampler,
};
use crate::error::Result;
use crate::extent::Extent;

impl Context {
    /// Makes every level of an image again, each from the one above. It rests in the sampled layout before and after.
    pub(super) fn weigh_mipmaps(&mut self, encoder: &Encoder, image: &DeviceImage) -> Result<()> {
        const NAME: &str = "mipmaps";
        let (Extent { width, height }, format, aspects) = (image.info.extent, image.info.format, image.info.aspects());
        let interface = Interface { sets: &[&[BindingKind::Texture]], push_bytes: 0 };
        let layout = self.pass_layout(format, None, Msaa::X1)?;
        let key = PipelineKey::covering(NAME, interface, [&COPY_VERT, &HALVE_FRAG].map(Code::Builtin), layout);
        let (pipeline, sampler) = (self.pipeline(&key)?, self.sampler(Sampler::clamped())?);
        // The views are retired at once, and so last for this frame.
        let view = |gpu: &Gpu, level| {
            gpu.view_of_part(NAME, image.raw(), format, aspects, level..level + 1, 0).map(|view| view.raw())
        };
        let mut above = view(&self.gpu, 0)?;
        for level in 1..image.info.mip_levels {
            let (own, extent) =
                (view(&self.gpu, level)?, Extent::new((width >> level).max(1), (height >> level).max(1)));
            let (key, area) = (RenderPassKey::overwriting(NAME, format, None, Msaa::X1), extent.at(IVec2::ZERO));
            let pass = self.render_pass(key, &[own], extent, area)?;
            let source = self.descriptor_set(NAME, &[Binding::texture(std::mem::replace(&mut above, own), sampler)])?;
            let transition =
                |from, to| encoder.transition_part(image.raw(), vk::ImageAspectFlags::COLOR, level, 1, from, to);
            transition(ImageUse::SAMPLED.discarded(), ImageUse::COLOR);
            encoder.begin_pass(&pass);
            encoder.set_viewport(area);
            encoder.set_scissor(area);
            encoder.cover(pipeline, source, 1);
            encoder.end_pass();
            transition(ImageUse::COLOR, ImageUse::SAMPLED);
        }
        Ok(())
    }
}
