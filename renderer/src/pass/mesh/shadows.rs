//! The shadow atlases, which are drawn again only when something in them may have changed.

use std::sync::Arc;

use ash::vk;

use crate::assets::Revisions;
use crate::error::Result;
use crate::extent::Extent;
use crate::gpu::{Attachment, Binding, Context, Image, ImageInfo, Msaa, RenderPassKey, Sampler};
use crate::plan::shadow_layout::ShadowLayout;
use crate::resources::Resources;
use crate::scene::World;

const FORMAT: vk::Format = vk::Format::D16_UNORM;

pub(crate) const PASS: RenderPassKey = RenderPassKey {
    name: "shadows",
    color: None,
    depth: Some(Attachment { format: FORMAT, load: vk::AttachmentLoadOp::CLEAR, store: vk::AttachmentStoreOp::STORE }),
    msaa: Msaa::X1,
    resolve: false,
};

/// All that an atlas's picture depends on.
#[derive(PartialEq)]
pub(crate) struct Contents {
    layout: ShadowLayout,
    world: [u64; 3],
    revisions: Revisions,
    abandoned_frames: u64,
}

impl Contents {
    pub fn new(layout: &ShadowLayout, world: &World, resources: &Resources) -> Self {
        Self {
            layout: layout.clone(),
            world: [world.journal.id, world.journal.position, world.journal.portal_edits],
            revisions: resources.assets.revisions,
            abandoned_frames: resources.context.abandoned_frames(),
        }
    }
}

pub(crate) struct ShadowAtlas {
    pub image: Image,
    /// None if it must be drawn again.
    pub contents: Option<Contents>,
}

pub(crate) struct Shadows {
    pub(crate) tile_side: u32,
    /// Bound where there are no shadows, and while an atlas is being drawn.
    blank: Arc<Image>,
    /// One for each world prepared in a frame, since all are prepared before any is drawn.
    atlases: Vec<ShadowAtlas>,
    taken: usize,
}

impl Shadows {
    pub fn new(context: &mut Context, tile_side: u32) -> Result<Self> {
        let info =
            ImageInfo::new(Extent::new(1, 1), FORMAT, vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST);
        let blank = Arc::new(Image::new(&context.gpu, "no shadows", info)?);
        context.uploads.initialize(&blank, None);
        Ok(Self { tile_side, blank, atlases: Vec::new(), taken: 0 })
    }

    pub fn begin_frame(&mut self) {
        self.taken = 0;
    }

    pub(crate) fn blank(&self) -> vk::ImageView {
        self.blank.view()
    }

    pub(crate) fn binding(context: &mut Context, view: vk::ImageView) -> Result<Binding> {
        Ok(Binding::texture(view, context.sampler(Sampler { compare: true, ..Sampler::clamped() })?))
    }

    /// The frame's next atlas, square and large enough for `layout`.
    pub(crate) fn take(&mut self, context: &Context, layout: &ShadowLayout) -> Result<&mut ShadowAtlas> {
        let side = layout.extent().width;
        if self.atlases.get(self.taken).is_none_or(|atlas| atlas.image.info.extent.width < side) {
            let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT;
            let image =
                Image::new(&context.gpu, "shadow atlas", ImageInfo::new(Extent::new(side, side), FORMAT, usage))?;
            let replaced = self.taken..self.atlases.len().min(self.taken + 1);
            self.atlases.splice(replaced, [ShadowAtlas { image, contents: None }]);
        }
        self.taken += 1;
        Ok(&mut self.atlases[self.taken - 1])
    }
}
