//! The shape of the pass that a pipeline will draw in.

use ash::vk;
use glam::Vec4;

use super::{Facts, Msaa, holds_encoded};
use crate::color::Color;
use crate::error::{Error, Result};

const MAX_COLOR_ATTACHMENTS: usize = 8;

/// What tells render passes apart, since Vulkan cannot be asked whether two are compatible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum PassName {
    DynamicRendering,
    Own(vk::RenderPass),
    Hosts(vk::RenderPass),
    HostsKey(u64),
}

/// A render pass, compared by its name alone. Its handle is null for dynamic rendering.
#[derive(Clone, Copy, Debug)]
pub(super) struct NamedPass {
    pub raw: vk::RenderPass,
    pub name: PassName,
}

impl PartialEq for NamedPass {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for NamedPass {}

impl std::hash::Hash for NamedPass {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

/// The attachments of a render pass, or of dynamic rendering, that Embrasure will draw inside.
///
/// Embrasure writes the first colour attachment. It leaves the others as they are, but for what a custom material writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PassLayout {
    pub(super) render_pass: NamedPass,
    pub(crate) subpass: u32,
    colors: [vk::Format; MAX_COLOR_ATTACHMENTS],
    color_count: usize,
    /// `UNDEFINED` where there is no such attachment.
    pub(crate) depth_stencil: vk::Format,
    pub(crate) msaa: Msaa,
    view_mask: u32,
}

impl PassLayout {
    /// Dynamic rendering to colour attachments of these formats, with one sample and no depth or stencil.
    pub fn new(colors: &[vk::Format]) -> Self {
        Self {
            render_pass: NamedPass { raw: vk::RenderPass::null(), name: PassName::DynamicRendering },
            subpass: 0,
            colors: std::array::from_fn(|index| colors.get(index).copied().unwrap_or_default()),
            color_count: colors.len(),
            depth_stencil: vk::Format::UNDEFINED,
            msaa: Msaa::X1,
            view_mask: 0,
        }
    }

    /// Says that the attachments are those of a subpass, not of dynamic rendering.
    ///
    /// Pipelines are kept under its handle, so call [`forget_render_pass`](crate::host::Renderer::forget_render_pass)
    /// when you destroy it, or use [`Self::keyed_render_pass`].
    #[must_use]
    pub fn render_pass(self, render_pass: vk::RenderPass, subpass: u32) -> Self {
        self.named(render_pass, PassName::Hosts(render_pass), subpass)
    }

    /// As [`Self::render_pass`], for a host that makes its passes again. All that are given one `key` must be
    /// compatible, and they share their pipelines.
    #[must_use]
    pub fn keyed_render_pass(self, render_pass: vk::RenderPass, subpass: u32, key: u64) -> Self {
        self.named(render_pass, PassName::HostsKey(key), subpass)
    }

    pub(super) fn named(self, raw: vk::RenderPass, name: PassName, subpass: u32) -> Self {
        let name = if raw == vk::RenderPass::null() { PassName::DynamicRendering } else { name };
        Self { render_pass: NamedPass { raw, name }, subpass, ..self }
    }

    /// Adds the depth or depth-stencil attachment. In dynamic rendering, attach every aspect that the format has.
    #[must_use]
    pub fn depth_stencil(self, depth_stencil: vk::Format) -> Self {
        Self { depth_stencil, ..self }
    }

    /// Sets the attachments' sample count.
    #[must_use]
    pub fn msaa(self, msaa: Msaa) -> Self {
        Self { msaa, ..self }
    }

    /// States the pass's view mask, which Vulkan cannot be asked for. Any but zero is refused: each eye sees its own
    /// portals, and so needs a pass of its own.
    #[must_use]
    pub fn view_mask(self, view_mask: u32) -> Self {
        Self { view_mask, ..self }
    }

    /// Null for dynamic rendering.
    pub(crate) fn raw_render_pass(&self) -> vk::RenderPass {
        self.render_pass.raw
    }

    pub(crate) fn colors(&self) -> &[vk::Format] {
        &self.colors[..self.color_count.min(MAX_COLOR_ATTACHMENTS)]
    }

    /// Whether shaders must write sRGB-encoded values, because the attachment stores them as they come.
    pub(crate) fn wants_encoded_output(&self) -> bool {
        holds_encoded(self.colors[0])
    }

    /// `color`, premultiplied, as a shader or a clear must give it to the attachment.
    pub(crate) fn output(&self, color: Color) -> Vec4 {
        let channels = if self.wants_encoded_output() { color.to_srgb() } else { color.to_linear() };
        channels.with_w(1.0) * color.alpha()
    }

    pub(crate) fn has_stencil(&self) -> bool {
        use vk::Format as F;
        matches!(self.depth_stencil, F::D24_UNORM_S8_UINT | F::D32_SFLOAT_S8_UINT | F::D16_UNORM_S8_UINT | F::S8_UINT)
    }

    pub(crate) fn has_depth(&self) -> bool {
        !matches!(self.depth_stencil, vk::Format::UNDEFINED | vk::Format::S8_UINT)
    }

    /// Fails unless a host's pass of this shape can be drawn in, and if `colored` in colour.
    pub(crate) fn check(&self, facts: &Facts, colored: bool) -> Result<()> {
        use vk::Format as F;
        let missing = |feature, needed_for| Err(Error::MissingFeature { feature, needed_for });
        crate::error::check_limit("the number of colour attachments", self.color_count, MAX_COLOR_ATTACHMENTS)?;
        if self.view_mask != 0 {
            let why = "is not supported, since each eye sees its own portals; draw to one layer in each pass";
            return Err(Error::invalid("multiview", why));
        }
        facts.check_msaa(self.msaa)?;
        if colored && self.color_count == 0 {
            let why =
                "has no colour attachment; give PassLayout::new the format of each, and Embrasure draws to the first";
            return Err(Error::invalid("the pass", why));
        }
        if colored {
            facts.formats.check_color(self.colors[0])?;
        }
        if !self.has_stencil()
            && !matches!(self.depth_stencil, F::UNDEFINED | F::D16_UNORM | F::X8_D24_UNORM_PACK32 | F::D32_SFLOAT)
        {
            return Err(Error::UnsupportedFormat {
                format: self.depth_stencil,
                role: "a depth-stencil attachment; use a D16, D24, D32 or S8 format",
            });
        }
        if self.color_count > 1 && !facts.enabled.independent_blend {
            return missing("independentBlend", "a pass with several colour attachments");
        }
        if self.render_pass.name == PassName::DynamicRendering && !facts.enabled.dynamic_rendering {
            return missing("dynamicRendering", "a pass with no VkRenderPass");
        }
        Ok(())
    }
}
