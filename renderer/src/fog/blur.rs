//! A fog's images, and the upload and the two compute passes that bring them up to date.

use std::sync::Arc;

use ash::vk;
use embrasure_shaders::{Spirv, fog as shaders};
use glam::UVec2;

use super::cells::Cells;
use super::kernel::Kernel;
use super::tiles::TileSet;
use crate::error::Result;
use crate::extent::Extent;
use crate::gpu::{
    Binding, BindingKind, Context, Encoder, Image, ImageInfo, ImageUse, Interface, Pipeline, Sampler, Slice,
};

const INTERFACE: Interface = Interface {
    sets: &[&[BindingKind::Texture, BindingKind::StorageImage, BindingKind::Uniform, BindingKind::Storage]],
    push_bytes: 0,
};

/// Each rests in [`ImageUse::SAMPLED`] and keeps its contents, so that only tiles near a change are redone.
pub(super) struct Images {
    /// The cells' shades, two to a texel.
    cells: Image,
    /// The same, blurred and upscaled along the columns.
    half_blurred: Image,
    pub blurred: Arc<Image>,
    /// The count of abandoned frames when the images were last written; `None` while they hold nothing.
    written_at: Option<u64>,
}

impl Images {
    pub fn new(context: &Context, cells: Extent, upscale: u32) -> Result<Self> {
        // The only 8-bit format that every device can both store to and filter.
        let image = |name, width, height, usage| {
            let usage = usage | vk::ImageUsageFlags::SAMPLED;
            Image::new(
                &context.gpu,
                name,
                ImageInfo::new(Extent::new(width, height), vk::Format::R8G8B8A8_UNORM, usage),
            )
        };
        let (pairs, rows, storage) = (cells.width.div_ceil(2), cells.height * upscale, vk::ImageUsageFlags::STORAGE);
        Ok(Self {
            blurred: Arc::new(image("fog", cells.width * upscale, rows, storage)?),
            half_blurred: image("fog half blurred", pairs, rows, storage)?,
            cells: image("fog cells", pairs, cells.height, vk::ImageUsageFlags::TRANSFER_DST)?,
            written_at: None,
        })
    }

    /// Records nothing when no tile has changed, and nothing when it fails.
    pub fn update(
        &mut self,
        context: &mut Context,
        encoder: &Encoder,
        cells: &mut Cells,
        kernel: &Kernel,
    ) -> Result<()> {
        let intact = self.written_at == Some(context.abandoned_frames());
        if !intact {
            cells.changed.set_all(true);
        }
        if cells.changed.is_empty() {
            return Ok(());
        }
        let copies = stage(context, cells)?;
        let (upscale, reach) = (kernel.upscale, kernel.reach);
        let columns = cells.changed.grown(UVec2::new(0, reach));
        let rows = columns.grown(UVec2::new(reach, 0));
        let down = Pass { shader: &shaders::BLUR_DOWN, from: &self.cells, to: &self.half_blurred };
        let across = Pass { shader: &shaders::BLUR_ACROSS, from: &self.half_blurred, to: &self.blurred };
        let dispatches = [
            down.prepare(context, kernel, &columns, upscale)?,
            across.prepare(context, kernel, &rows, 2 * upscale * upscale)?,
        ];

        let resting = if intact { ImageUse::SAMPLED } else { ImageUse::SAMPLED.discarded() };
        {
            let _scope = encoder.scope("fog upload");
            encoder.transition(self.cells.raw(), resting, ImageUse::COPY_TO);
            copies.into_iter().for_each(|(from, area)| encoder.copy_to_image(from, self.cells.raw(), area));
            encoder.transition(self.cells.raw(), ImageUse::COPY_TO, ImageUse::SAMPLED);
        }
        let _scope = encoder.scope("fog blur");
        dispatches.iter().for_each(|dispatch| dispatch.record(encoder, resting));
        cells.changed.set_all(false);
        self.written_at = Some(context.abandoned_frames());
        Ok(())
    }
}

/// Copies the changed tiles to this frame's memory, and returns where each run of them goes.
fn stage(context: &mut Context, cells: &Cells) -> Result<Vec<(Slice, vk::Rect2D)>> {
    let mut bytes = Vec::new();
    let stage_run = |(row, columns)| {
        bytes.clear();
        let (first, extent) = cells.pack(row, columns, &mut bytes);
        Ok((context.stream(&bytes)?, extent.at(first.as_ivec2())))
    };
    cells.changed.runs().into_iter().map(stage_run).collect()
}

struct Pass<'a> {
    shader: &'static Spirv,
    from: &'a Image,
    to: &'a Image,
}

struct Dispatch {
    pipeline: Pipeline,
    set: vk::DescriptorSet,
    target: vk::Image,
    groups: UVec2,
}

impl Pass<'_> {
    fn prepare(&self, context: &mut Context, kernel: &Kernel, tiles: &TileSet, groups_a_tile: u32) -> Result<Dispatch> {
        let mut tiles: Vec<u32> = tiles.iter().map(|tile| tile.x | tile.y << 16).collect();
        // The shaders take tiles in pairs, and write nothing for one beyond the map.
        tiles.resize(tiles.len().next_multiple_of(2), u32::MAX);
        let bindings = [
            Binding::texture(self.from.view(), context.sampler(Sampler::clamped())?),
            Binding::StorageImage(self.to.view()),
            Binding::Uniform(context.stream(&kernel.weights)?),
            Binding::Storage(context.stream(&tiles)?),
        ];
        Ok(Dispatch {
            pipeline: context.compute_pipeline(self.shader, INTERFACE, &[kernel.upscale, kernel.reach])?,
            set: context.descriptor_set(self.shader.name, &bindings)?,
            target: self.to.raw(),
            groups: UVec2::new(2 * groups_a_tile, tiles.len() as u32 / 2),
        })
    }
}

impl Dispatch {
    fn record(&self, encoder: &Encoder, resting: ImageUse) {
        encoder.transition(self.target, resting, ImageUse::STORAGE);
        encoder.bind_pipeline(self.pipeline);
        encoder.bind_sets(self.pipeline, 0, &[self.set], &[]);
        encoder.dispatch(self.groups.x, self.groups.y);
        encoder.transition(self.target, ImageUse::STORAGE, ImageUse::SAMPLED);
    }
}
