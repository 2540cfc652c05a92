//! A frame that Embrasure draws on its own: an ordered list of passes, and the images that the picture moves through.
//!
//! A pass on the picture says only how it views it and with how many samples. The resolves and copies between them,
//! and whether the target itself can hold the picture, follow from the list.

use std::rc::Rc;

use ash::vk::{self, ImageUsageFlags as Usage};

use super::attachments::Attachments;
use super::copy;
use super::target::{Blending, TargetImage};
use crate::error::{Error, Result};
use crate::gpu::{
    Access, Attached, Context, DeclaredPass, Encoder, Framebuffer, ImageInfo, ImageUse, Initially, Msaa, PassLayout,
    PassList, Tracked,
};

/// A pass that draws on the picture.
pub(super) struct PicturePass<'a> {
    pub name: &'static str,
    pub blending: Blending,
    pub msaa: Msaa,
    pub depth: Option<Attached>,
    pub sampled: Vec<Rc<Tracked>>,
    pub commands: Box<dyn Fn(&Encoder) + 'a>,
}

enum Listed<'a> {
    OnPicture(PicturePass<'a>),
    Elsewhere(DeclaredPass<'a>),
}

pub(super) struct WholeFrame<'a> {
    pub target: TargetImage,
    /// Holds the picture where the target cannot, and carries what the target held into the multisampled image.
    stand_in: Option<Rc<Tracked>>,
    /// The latest one, with its samples.
    depth: Option<(Msaa, Attached)>,
    passes: Vec<Listed<'a>>,
}

impl<'a> WholeFrame<'a> {
    pub fn new(target: TargetImage) -> Self {
        Self { target, stand_in: None, depth: None, passes: Vec::new() }
    }

    /// An image of the target's size, for this frame.
    pub fn image(
        &self,
        context: &Context,
        attachments: &mut Attachments,
        name: &str,
        (format, usage, msaa): (vk::Format, Usage, Msaa),
    ) -> Result<Rc<Tracked>> {
        let info = ImageInfo { msaa, mutable: true, ..ImageInfo::new(self.target.extent, format, usage) };
        Ok(Rc::new(Tracked::own(attachments.get(&context.gpu, name, info)?)))
    }

    /// The depth and stencil that passes with these samples share. The first to ask names any other use.
    pub fn depth(
        &mut self,
        context: &Context,
        attachments: &mut Attachments,
        msaa: Msaa,
        usage: Usage,
    ) -> Result<Attached> {
        if let Some((_, depth)) = self.depth.as_ref().filter(|(samples, _)| *samples == msaa) {
            return Ok(depth.clone());
        }
        let (format, usage) = (context.gpu.facts.depth_format.into(), usage | Usage::DEPTH_STENCIL_ATTACHMENT);
        let image = self.image(context, attachments, "depth and stencil", (format, usage, msaa))?;
        Ok(self.depth.insert((msaa, Attached { image, format, initially: Initially::Kept })).1.clone())
    }

    /// An image in which a pass that samples it finds the picture so far.
    pub fn readable_picture(&mut self, context: &Context, attachments: &mut Attachments) -> Result<Rc<Tracked>> {
        if let Some(image) = &self.stand_in {
            return Ok(image.clone());
        }
        let usage = Usage::COLOR_ATTACHMENT | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let image =
            self.image(context, attachments, "colour", (self.target.format_for(Blending::Linear), usage, Msaa::X1))?;
        Ok(self.stand_in.insert(image).clone())
    }

    pub fn draw(&mut self, pass: PicturePass<'a>) {
        self.passes.push(Listed::OnPicture(pass));
    }

    /// Adds a pass that has attachments of its own, or none.
    pub fn add(&mut self, pass: DeclaredPass<'a>) {
        self.passes.push(Listed::Elsewhere(pass));
    }

    /// Does all that can still fail. The picture starts as `background`, unless the target's contents are kept.
    pub fn finish(
        mut self,
        context: &mut Context,
        attachments: &mut Attachments,
        background: impl Fn(PassLayout) -> [f32; 4],
    ) -> Result<PassList<'a>> {
        if self.passes.is_empty() {
            let (blending, commands) = (Blending::Encoded, Box::new(|_: &Encoder| {}));
            self.draw(PicturePass {
                name: "background",
                blending,
                msaa: Msaa::X1,
                depth: None,
                sampled: Vec::new(),
                commands,
            });
        }
        let on_picture = || self.passes.iter().filter_map(Listed::on_picture);
        // The world's samples are averaged in linear light, whatever is drawn over them afterwards.
        let resolving = on_picture().find(|pass| pass.msaa != Msaa::X1).map(|pass| (pass.blending, pass.msaa));
        let single_sampled = on_picture().filter(|pass| pass.msaa == Msaa::X1).map(|pass| pass.blending);
        let mut views =
            single_sampled.chain(resolving.map(|(blending, _)| blending)).map(|view| self.target.format_for(view));
        // The picture then goes back into the multisampled image through a sampler.
        let is_sampled = on_picture().skip_while(|pass| pass.msaa != Msaa::X1).any(|pass| pass.msaa != Msaa::X1);
        let in_place = self.stand_in.is_none()
            && !is_sampled
            && (self.target.layer == 0 || resolving.is_none() || context.gpu.facts.quirks.resolves_to_any_layer)
            && self.target.usage.contains(Usage::COLOR_ATTACHMENT)
            && views.all(|format| self.target.mutable || format == self.target.format);

        let target = Rc::new(Tracked::host(self.target.raw, self.target.layer, self.target.layouts[0]));
        let single = if in_place { target.clone() } else { self.readable_picture(context, attachments)? };
        // SwiftShader resolves by the images' formats and not the views', so the two images must have the same.
        let format = if in_place { self.target.format } else { self.target.format_for(Blending::Linear) };
        let multisampled = |(blending, msaa)| {
            let image =
                self.image(context, attachments, "multisampled colour", (format, Usage::COLOR_ATTACHMENT, msaa));
            image.map(|image| Samples { image, msaa, resolved_as: self.target.format_for(blending) })
        };
        let samples = resolving.map(multisampled).transpose()?;
        let mut route = Route { single, samples, held: Held::Nothing, passes: Vec::new(), last_drawn: 0 };

        if self.target.keep {
            route.held = Held::Resolved;
            if !in_place || route.samples.is_some() {
                if !self.target.usage.contains(Usage::TRANSFER_SRC) {
                    return Err(Error::invalid(
                        "keeping this target's contents",
                        "needs an image with the TRANSFER_SRC usage, stated with Target::usage",
                    ));
                }
                let stand_in = self.readable_picture(context, attachments)?;
                route.passes.push(copy::by_transfer(&target, &stand_in, self.target.area));
                if let Some(Samples { image, msaa, .. }) = &route.samples {
                    route.passes.push(copy::by_drawing(context, &stand_in, image, &self.target, *msaa)?);
                    route.held = Held::Both;
                }
            }
        }
        for listed in std::mem::take(&mut self.passes) {
            match listed {
                Listed::OnPicture(pass) => {
                    let cleared = background(self.target.layout(context, pass.blending, pass.msaa, false)?);
                    route.draw(context, &self.target, self.target.format_for(pass.blending), cleared, pass)?;
                }
                Listed::Elsewhere(pass) => {
                    if pass.needs(&route.single).is_some() {
                        route.resolve(&self.target);
                    }
                    route.passes.push(pass);
                }
            }
        }
        route.resolve(&self.target);
        if !in_place {
            route.passes.push(if self.target.usage.contains(Usage::TRANSFER_DST) {
                copy::by_transfer(&route.single, &target, self.target.area)
            } else {
                copy::by_drawing(context, &route.single, &target, &self.target, Msaa::X1)?
            });
        }
        Ok(PassList::new(context, route.passes)?.handing_over(target, ImageUse(Access::ANY, self.target.layouts[1])))
    }
}

impl<'a> Listed<'a> {
    fn on_picture(&self) -> Option<&PicturePass<'a>> {
        if let Self::OnPicture(pass) = self { Some(pass) } else { None }
    }
}

struct Samples {
    image: Rc<Tracked>,
    msaa: Msaa,
    resolved_as: vk::Format,
}

/// Which images hold the picture so far.
#[derive(Clone, Copy, PartialEq)]
enum Held {
    Nothing,
    Resolved,
    Multisampled,
    Both,
}

/// Follows the picture down the list, and moves it to the image that each pass needs.
struct Route<'a> {
    single: Rc<Tracked>,
    samples: Option<Samples>,
    held: Held,
    passes: Vec<DeclaredPass<'a>>,
    /// The place of the latest pass on the picture.
    last_drawn: usize,
}

impl<'a> Route<'a> {
    fn draw(
        &mut self,
        context: &mut Context,
        target: &TargetImage,
        format: vk::Format,
        cleared: [f32; 4],
        PicturePass { name, msaa, depth, sampled, commands, .. }: PicturePass<'a>,
    ) -> Result<()> {
        let initially = if self.held == Held::Nothing { Initially::Cleared(cleared) } else { Initially::Kept };
        let (image, held) = match self.samples.as_ref().filter(|_| msaa != Msaa::X1) {
            Some(Samples { image, .. }) => {
                if self.held == Held::Resolved {
                    self.passes.push(copy::by_drawing(context, &self.single, image, target, msaa)?);
                }
                (image.clone(), Held::Multisampled)
            }
            None => {
                self.resolve(target);
                (self.single.clone(), Held::Resolved)
            }
        };
        let (color, extent, area) = (Some(Attached { image, format, initially }), target.extent, target.area);
        let framebuffer = Some(Framebuffer { color, depth, resolve: None, msaa, extent, area });
        let uses = sampled.into_iter().map(|image| (image, ImageUse::SAMPLED)).collect();
        (self.held, self.last_drawn) = (held, self.passes.len());
        self.passes.push(DeclaredPass { name, framebuffer, uses, commands });
        Ok(())
    }

    /// The latest pass resolves as it ends, if it has the right view. Otherwise an empty pass follows it.
    fn resolve(&mut self, target: &TargetImage) {
        let (Held::Multisampled, Some(Samples { image, msaa, resolved_as })) = (self.held, &self.samples) else {
            return;
        };
        self.held = Held::Both;
        let resolve = Some(self.single.clone());
        if let Some(last) = &mut self.passes[self.last_drawn].framebuffer
            && last.color.as_ref().is_some_and(|color| color.format == *resolved_as)
        {
            last.resolve = resolve;
            return;
        }
        let color = Some(Attached { image: image.clone(), format: *resolved_as, initially: Initially::Kept });
        let (msaa, extent, area) = (*msaa, target.extent, target.area);
        let framebuffer = Some(Framebuffer { color, depth: None, resolve, msaa, extent, area });
        self.passes.push(DeclaredPass { name: "resolve", framebuffer, uses: Vec::new(), commands: Box::new(|_| {}) });
    }
}
