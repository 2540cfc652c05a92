//! An ordered list of passes that declare the images they use. Barriers and store operations follow from the list.

use std::rc::Rc;

use ash::vk::{self, AttachmentLoadOp as Load, AttachmentStoreOp as Store};

use super::context::Context;
use super::encoder::{Encoder, ImageUse};
use super::msaa::Msaa;
use super::render_pass::{Attachment, RenderPass, RenderPassKey};
use super::tracked::Tracked;
use crate::error::Result;
use crate::extent::Extent;

/// What an attachment holds when its pass begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Initially {
    /// This colour; or this depth in the first element, and a zero stencil.
    Cleared([f32; 4]),
    /// What the pass before left.
    Kept,
    /// Anything: the pass writes all of it, or reads none of it.
    Undefined,
}

/// An image as an attachment.
#[derive(Clone)]
pub(crate) struct Attached {
    pub image: Rc<Tracked>,
    pub format: vk::Format,
    pub initially: Initially,
}

/// The attachments of a render pass, which all have one extent.
#[derive(Clone)]
pub(crate) struct Framebuffer {
    pub color: Option<Attached>,
    pub depth: Option<Attached>,
    /// Receives the colour at the end, through a view of the colour's format.
    pub resolve: Option<Rc<Tracked>>,
    pub msaa: Msaa,
    pub extent: Extent,
    /// The render area, and the viewport and scissor that the commands start with.
    pub area: vk::Rect2D,
}

/// A pass that is ready to be recorded: nothing in its commands can fail.
pub(crate) struct DeclaredPass<'a> {
    /// Its label, and its scope in the profiler.
    pub name: &'static str,
    /// `None` for work outside a render pass, such as a copy or a dispatch.
    pub framebuffer: Option<Framebuffer>,
    /// The other images that it samples, copies or stores to.
    pub uses: Vec<(Rc<Tracked>, ImageUse)>,
    pub commands: Box<dyn Fn(&Encoder) + 'a>,
}

impl DeclaredPass<'_> {
    /// Whether it needs what `image` held before it; `None` if it leaves the image alone.
    pub fn needs(&self, image: &Tracked) -> Option<bool> {
        let attached =
            self.framebuffer.iter().flat_map(|framebuffer| framebuffer.color.iter().chain(&framebuffer.depth));
        let attached = attached.map(|attached| (&attached.image, attached.initially == Initially::Kept));
        let mut all = attached.chain(self.uses.iter().map(|(used, _)| (used, true)));
        all.find(|(used, _)| used.raw == image.raw).map(|(_, needed)| needed)
    }
}

/// Passes with their render passes made.
pub(crate) struct PassList<'a> {
    passes: Vec<(DeclaredPass<'a>, Option<RenderPass>)>,
    /// The images that something after the list uses, and how.
    results: Vec<(Rc<Tracked>, ImageUse)>,
}

impl<'a> PassList<'a> {
    /// Single-sampled colour is always stored. Depth and multisampled colour are stored only for a later pass.
    pub fn new(context: &mut Context, passes: Vec<DeclaredPass<'a>>) -> Result<Self> {
        let mut made = Vec::with_capacity(passes.len());
        for (place, pass) in passes.iter().enumerate() {
            let later = &passes[place + 1..];
            let create = |framebuffer: &Framebuffer| framebuffer.create(context, pass.name, later);
            made.push(pass.framebuffer.as_ref().map(create).transpose()?);
        }
        Ok(Self { passes: passes.into_iter().zip(made).collect(), results: Vec::new() })
    }

    /// Leaves `image` ready for a use that follows the list.
    #[must_use]
    pub fn handing_over(mut self, image: Rc<Tracked>, usage: ImageUse) -> Self {
        self.results.push((image, usage));
        self
    }

    pub fn record(&self, encoder: &Encoder) {
        for (pass, render_pass) in &self.passes {
            let _scope = encoder.scope(pass.name);
            pass.uses.iter().for_each(|(image, usage)| image.ready(encoder, *usage));
            let Some((framebuffer, render_pass)) = pass.framebuffer.as_ref().zip(render_pass.as_ref()) else {
                (pass.commands)(encoder);
                continue;
            };
            let colors = framebuffer.color.iter().map(|color| &color.image).chain(&framebuffer.resolve);
            colors.for_each(|image| image.ready(encoder, ImageUse::COLOR));
            framebuffer.depth.iter().for_each(|depth| depth.image.ready(encoder, ImageUse::DEPTH));
            encoder.begin_pass(render_pass);
            encoder.set_viewport(framebuffer.area);
            encoder.set_scissor(framebuffer.area);
            (pass.commands)(encoder);
            encoder.end_pass();
        }
        self.results.iter().for_each(|(image, usage)| image.ready(encoder, *usage));
    }
}

impl Framebuffer {
    fn create(&self, context: &mut Context, name: &'static str, later: &[DeclaredPass<'_>]) -> Result<RenderPass> {
        let describe = |Attached { image, format, initially }: &Attached, always_stored: bool| {
            let load = match initially {
                Initially::Cleared(_) => Load::CLEAR,
                Initially::Kept => Load::LOAD,
                Initially::Undefined => Load::DONT_CARE,
            };
            let stored = always_stored || later.iter().find_map(|pass| pass.needs(image)) == Some(true);
            Attachment { format: *format, load, store: if stored { Store::STORE } else { Store::DONT_CARE } }
        };
        let key = RenderPassKey {
            name,
            color: self.color.as_ref().map(|color| describe(color, self.msaa == Msaa::X1)),
            // Depth alone, as in a shadow map, is the pass's result.
            depth: self.depth.as_ref().map(|depth| describe(depth, self.color.is_none())),
            msaa: self.msaa,
            resolve: self.resolve.is_some(),
        };
        let attached = self.color.iter().chain(&self.depth).map(|attached| (&attached.image, attached.format));
        let resolved = self.resolve.iter().zip(&self.color).map(|(image, color)| (image, color.format));
        let views = attached.chain(resolved).map(|(image, format)| image.view(&context.gpu, format, image.aspects));
        let views = views.collect::<Result<Vec<_>>>()?;
        let mut pass = context.render_pass(key, &views, self.extent, self.area)?;
        let cleared = |attached: &Option<Attached>| match attached {
            Some(Attached { initially: Initially::Cleared(value), .. }) => *value,
            _ => [0.0; 4],
        };
        (pass.clear_color, pass.clear_depth) = (cleared(&self.color), cleared(&self.depth)[0]);
        Ok(pass)
    }
}
