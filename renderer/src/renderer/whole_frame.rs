//! The images, render passes and barriers of a frame that Embrasure draws on its own.
//!
//! The world is drawn through an sRGB view, so that it blends in linear light, and the screen's canvas through a
//! UNORM view, so that it blends as browsers do. That happens in the target itself where the target allows it.

use ash::vk::{self, AttachmentLoadOp as Load, AttachmentStoreOp as Store, ImageUsageFlags as Usage};

use super::attachments::Attachments;
use super::copy::CopyPass;
use super::target::{Target, TargetImage};
use super::world::PreparedWorld;
use crate::error::{Error, Result};
use crate::fog::{self, FogMode, PreparedScreenFog, ScreenFogInput};
use crate::gpu::{
    Access, Attachment, Context, Encoder, ImageInfo, ImageUse, Msaa, PassLayout, RenderPass, RenderPassKey, Tracked,
    color_views,
};
use crate::pass::portal::Paints;
use crate::resources::Resources;
use crate::scene::Frame;
use crate::ui::PreparedCanvas;

pub(super) struct Pass {
    key: RenderPassKey,
    pass: RenderPass,
}

pub(super) struct Passes {
    pub world: Option<Pass>,
    pub fog: Option<Pass>,
    pub late: Option<Pass>,
    pub ui: Option<Pass>,
}

pub(super) struct WholeFrame {
    pub area: vk::Rect2D,
    pub world_layout: PassLayout,
    pub ui_layout: PassLayout,
    info: TargetImage,
    target: Tracked,
    /// The sRGB and the UNORM format; both the same for a float target.
    formats: [vk::Format; 2],
    depth_format: vk::Format,
    msaa: Msaa,
    has_world: bool,
    has_ui_pass: bool,
    screen_fog: bool,
    multisampled: Option<Tracked>,
    /// Stands in for a target that cannot be drawn or resolved to as it is, or carries what it held into `multisampled`.
    stand_in: Option<Tracked>,
    in_place: bool,
    depth: Tracked,
    /// Takes the stand-in to a target that no transfer may write.
    copy_out: Option<CopyPass>,
    /// Takes it to the multisampled image, which no transfer can.
    copy_in: Option<CopyPass>,
}

impl WholeFrame {
    pub fn new(
        resources: &mut Resources,
        attachments: &mut Attachments,
        frame: &Frame<'_>,
        target: &Target,
        msaa: Msaa,
    ) -> Result<Self> {
        let info = target.resolve(resources)?;
        let context = &mut resources.context;
        let (formats, depth_format) =
            (color_views(info.format).unwrap_or([info.format; 2]), context.gpu.facts.depth_format.into());
        let has_world = frame.camera.is_some() && frame.world.is_some();
        let has_ui_pass = frame.ui.is_some() || !has_world;
        let screen_fog = has_world && frame.fog.is_some_and(|fog| fog.mode == FogMode::Screen);
        if screen_fog && !context.gpu.facts.depth_is_sampled {
            return Err(Error::UnsupportedFormat {
                format: depth_format,
                role: "a sampled image, which screen-space fog needs",
            });
        }
        // Under MSAA only the last pass touches the target, by resolving into it.
        let touches = [has_world && (msaa == Msaa::X1 || !has_ui_pass), has_ui_pass];
        let viewable =
            formats.iter().zip(touches).all(|(&format, touched)| !touched || info.mutable || format == info.format);
        let in_place = viewable && info.usage.contains(Usage::COLOR_ATTACHMENT);
        let copies_in = info.keep && (msaa != Msaa::X1 || !in_place);
        if copies_in && !info.usage.contains(Usage::TRANSFER_SRC) {
            return Err(Error::invalid("keeping this target's contents", "needs its TRANSFER_SRC usage"));
        }

        let mut image = |name, format, usage, msaa| {
            let info = ImageInfo { msaa, mutable: true, ..ImageInfo::new(info.extent, format, usage) };
            attachments.get(&context.gpu, name, info).map(Tracked::own)
        };
        let copied = Usage::COLOR_ATTACHMENT | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let sampled = if screen_fog { Usage::SAMPLED } else { Usage::empty() };
        // SwiftShader resolves by the images' formats and not the views', so the two images must have the same.
        let resolved_format = if in_place { info.format } else { formats[0] };
        let multisampled = (msaa != Msaa::X1)
            .then(|| image("multisampled colour", resolved_format, Usage::COLOR_ATTACHMENT, msaa))
            .transpose()?;
        let stand_in = (copies_in || !in_place).then(|| image("colour", formats[0], copied, Msaa::X1)).transpose()?;
        let depth = image("depth and stencil", depth_format, Usage::DEPTH_STENCIL_ATTACHMENT | sampled, msaa)?;
        let mut layout = |format| context.pass_layout(format, Some(depth_format), msaa);
        let (world_layout, ui_layout) = (layout(formats[0])?, layout(formats[1])?);
        let target = Tracked::host(info.raw, info.layouts[0]);

        let mut copy = |from, to, msaa| CopyPass::new(context, from, to, &info, msaa);
        let drawn_out = stand_in.as_ref().filter(|_| !in_place && !info.usage.contains(Usage::TRANSFER_DST));
        let copy_out = drawn_out.map(|from| copy(from, &target, Msaa::X1)).transpose()?;
        let copy_in = stand_in
            .as_ref()
            .zip(multisampled.as_ref())
            .filter(|_| info.keep)
            .map(|(from, to)| copy(from, to, msaa))
            .transpose()?;
        let area = info.area;
        Ok(Self {
            area,
            world_layout,
            ui_layout,
            info,
            target,
            formats,
            depth_format,
            msaa,
            has_world,
            has_ui_pass,
            screen_fog,
            multisampled,
            stand_in,
            in_place,
            depth,
            copy_out,
            copy_in,
        })
    }

    /// The single-sampled image that ends up with the picture.
    fn result(&self) -> &Tracked {
        self.stand_in.as_ref().filter(|_| !self.in_place).unwrap_or(&self.target)
    }

    fn color(&self) -> &Tracked {
        self.multisampled.as_ref().unwrap_or(self.result())
    }

    pub fn prepare_fog(
        &self,
        resources: &mut Resources,
        frame: &Frame<'_>,
        world: Option<&PreparedWorld>,
    ) -> Result<Option<PreparedScreenFog>> {
        let (Some(overlay), Some(world), true) = (&frame.fog, world, self.screen_fog) else { return Ok(None) };
        let input = ScreenFogInput {
            depth: self.depth.view(&resources.context.gpu, self.depth_format, vk::ImageAspectFlags::DEPTH)?,
            depth_layout: ImageUse::SAMPLED.1,
            world_from_clip: world.world_from_clip()?,
            cleared_depth: far_depth(frame),
            origin: super::origin(self.area),
            extent: self.area.extent.into(),
            layout: resources.context.pass_layout(self.formats[0], None, self.msaa)?,
        };
        fog::prepare_screen(resources, overlay, &input).map(Some)
    }

    pub fn passes(&self, context: &mut Context, frame: &Frame<'_>, ui: Option<&PreparedCanvas>) -> Result<Passes> {
        let [srgb, unorm] = self.formats;
        let depth = |load, store| Some(Attachment { format: self.depth_format, load, store });
        let ui_stencil = if ui.is_some_and(PreparedCanvas::uses_stencil) { Load::CLEAR } else { Load::DONT_CARE };
        let wanted = [
            (
                self.has_world,
                "world",
                srgb,
                depth(Load::CLEAR, if self.screen_fog { Store::STORE } else { Store::DONT_CARE }),
            ),
            (self.screen_fog, "fog composite", srgb, None),
            (self.screen_fog, "world after fog", srgb, depth(Load::LOAD, Store::DONT_CARE)),
            (self.has_ui_pass, "ui", unorm, depth(ui_stencil, Store::DONT_CARE)),
        ];
        let [first, last] = [wanted.iter().position(|pass| pass.0), wanted.iter().rposition(|pass| pass.0)];
        let mut passes = [const { None }; 4];
        for (place, (_, name, format, depth)) in wanted.into_iter().enumerate().filter(|(_, pass)| pass.0) {
            let (first, resolve) = (first == Some(place), last == Some(place) && self.multisampled.is_some());
            let load = if first && !self.info.keep { Load::CLEAR } else { Load::LOAD };
            let color = Some(Attachment { format, load, store: if resolve { Store::DONT_CARE } else { Store::STORE } });
            let key = RenderPassKey { name, color, depth, msaa: self.msaa, resolve };
            let attached = [
                Some((self.color(), format)),
                depth.map(|depth| (&self.depth, depth.format)),
                resolve.then_some((self.result(), format)),
            ];
            let views =
                attached.into_iter().flatten().map(|(image, format)| image.view(&context.gpu, format, image.aspects));
            let views = views.collect::<Result<Vec<_>>>()?;
            let mut pass = context.render_pass(key, &views, self.info.extent, self.area)?;
            let paints = Paints { background: frame.background, level_tint: frame.level_tint, layout: pass.layout };
            (pass.clear_color, pass.clear_depth) = (paints.output(frame.background, 0).to_array(), far_depth(frame));
            passes[place] = Some(Pass { key, pass });
        }
        let [world, fog, late, ui] = passes;
        Ok(Passes { world, fog, late, ui })
    }

    /// Fetches what the target holds, if that is kept and the frame is drawn elsewhere.
    pub fn enter(&self, encoder: &Encoder) {
        if let Some(stand_in) = self.stand_in.as_ref().filter(|_| self.info.keep) {
            self.transfer(encoder, &self.target, stand_in);
            self.copy_in.iter().for_each(|copy| copy.record(encoder, stand_in, self.color()));
        }
    }

    pub fn record(&self, encoder: &Encoder, pass: &Option<Pass>, draw: impl FnOnce()) {
        let Some(Pass { key, pass }) = pass else { return };
        let _scope = encoder.scope(key.name);
        self.color().ready(encoder, ImageUse::COLOR);
        self.depth.ready(encoder, if key.depth.is_some() { ImageUse::DEPTH } else { ImageUse::SAMPLED });
        if key.resolve {
            self.result().ready(encoder, ImageUse::COLOR);
        }
        encoder.begin_pass(pass);
        encoder.set_viewport(self.area);
        encoder.set_scissor(self.area);
        draw();
        encoder.end_pass();
    }

    /// Brings the picture to the target, and leaves that in its exit layout.
    pub fn leave(&self, encoder: &Encoder) {
        match (&self.copy_out, self.in_place) {
            (Some(copy), _) => copy.record(encoder, self.result(), &self.target),
            (None, false) => self.transfer(encoder, self.result(), &self.target),
            (None, true) => {}
        }
        self.target.ready(encoder, ImageUse(Access::ANY, self.info.layouts[1]));
    }

    fn transfer(&self, encoder: &Encoder, from: &Tracked, to: &Tracked) {
        let _scope = encoder.scope("copy");
        from.ready(encoder, ImageUse::COPY_FROM);
        to.ready(encoder, ImageUse::COPY_TO);
        encoder.copy_image(from.raw, to.raw, self.area);
    }
}

fn far_depth(frame: &Frame<'_>) -> f32 {
    frame.camera.map_or(0.0, |camera| camera.depth_order().far())
}
