//! Embrasure's own render passes. Barriers outside them make every layout transition, so all those with the same
//! formats are compatible and share pipelines.

use ash::vk;

use super::pass_layout::PassName;
use super::{Gpu, Msaa, Owned, PassLayout};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Attachment {
    pub format: vk::Format,
    pub load: vk::AttachmentLoadOp,
    pub store: vk::AttachmentStoreOp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RenderPassKey {
    pub name: &'static str,
    pub color: Option<Attachment>,
    /// Its operations apply to the stencil too.
    pub depth: Option<Attachment>,
    pub msaa: Msaa,
    /// Whether the colour is resolved into one more attachment at the end.
    pub resolve: bool,
}

/// A render pass with its framebuffer, good for the current frame.
#[derive(Clone, Debug)]
pub(crate) struct RenderPass {
    pub layout: PassLayout,
    pub framebuffer: vk::Framebuffer,
    pub area: vk::Rect2D,
    pub clear_color: [f32; 4],
    pub clear_depth: f32,
}

impl RenderPassKey {
    /// A pass that writes every pixel of its area, and so loads nothing.
    pub fn overwriting(name: &'static str, color: vk::Format, depth: Option<vk::Format>, msaa: Msaa) -> Self {
        let attach =
            |format| Attachment { format, load: vk::AttachmentLoadOp::DONT_CARE, store: vk::AttachmentStoreOp::STORE };
        Self { name, color: Some(attach(color)), depth: depth.map(attach), msaa, resolve: false }
    }

    pub(super) fn layout(&self, raw: vk::RenderPass) -> PassLayout {
        let layout = PassLayout::new(self.color.map(|color| color.format).as_slice());
        layout.depth_stencil(self.depth.map(|depth| depth.format).unwrap_or_default()).msaa(self.msaa).named(
            raw,
            PassName::Own(raw),
            0,
        )
    }

    pub(super) fn create(&self, gpu: &Gpu) -> Result<Owned<vk::RenderPass>> {
        let mut attachments = Vec::new();
        let mut attach = |Attachment { format, load, store }, msaa: Msaa, layout| {
            let description = vk::AttachmentDescription::default().format(format).samples(msaa.into());
            let description = description.load_op(load).store_op(store).stencil_load_op(load).stencil_store_op(store);
            attachments.push(description.initial_layout(layout).final_layout(layout));
            vk::AttachmentReference { attachment: attachments.len() as u32 - 1, layout }
        };
        let color_layout = vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL;
        let color = self.color.map(|color| attach(color, self.msaa, color_layout));
        let depth = self.depth.map(|depth| attach(depth, self.msaa, vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL));
        let resolve = self.color.filter(|_| self.resolve).map(|Attachment { format, .. }| {
            let resolved =
                Attachment { format, load: vk::AttachmentLoadOp::DONT_CARE, store: vk::AttachmentStoreOp::STORE };
            attach(resolved, Msaa::X1, color_layout)
        });
        let mut subpass = vk::SubpassDescription::default().color_attachments(color.as_slice());
        if let Some(depth) = &depth {
            subpass = subpass.depth_stencil_attachment(depth);
        }
        if resolve.is_some() {
            subpass = subpass.resolve_attachments(resolve.as_slice());
        }
        let info =
            vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(std::slice::from_ref(&subpass));
        // SAFETY: each reference points at the attachment pushed with it.
        gpu.own(self.name, unsafe { gpu.device.create_render_pass(&info, None) })
    }
}
