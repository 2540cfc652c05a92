//! The upload and the two compute passes that bring a fog's images up to date.

use ash::vk;
use embrasure_shaders::{Spirv, fog as shaders};
use glam::UVec2;

use crate::assets::fog::{FogCells, FogEntry, Fogs, TileSet};
use crate::error::Result;
use crate::gpu::{Binding, BindingKind, Context, DeviceImage, Encoder, ImageUse, Interface, Pipeline, Slice};

/// The source, the target, the weights, the tiles and the cells as they were before the blur.
const INTERFACE: Interface = Interface {
    sets: &[&[
        BindingKind::Texture,
        BindingKind::StorageImage,
        BindingKind::Uniform,
        BindingKind::Storage,
        BindingKind::Texture,
    ]],
    push_bytes: 0,
};

/// Uploads and blurs what has changed in every fog, outside any render pass.
pub(crate) fn record(context: &mut Context, fogs: &mut Fogs, encoder: &Encoder) -> Result<()> {
    fogs.values_mut().try_for_each(|fog| update(context, fog, encoder))
}

/// Records nothing when no tile has changed, and nothing when it fails.
fn update(context: &mut Context, fog: &mut FogEntry, encoder: &Encoder) -> Result<()> {
    let intact = fog.images.written_at == Some(context.abandoned_frames());
    if !intact {
        fog.cells.changed.set_all(true);
    }
    if fog.cells.changed.is_empty() {
        return Ok(());
    }
    let (copies, images) = (stage(context, &fog.cells)?, &fog.images);
    let (upscale, reach) = (fog.kernel.upscale, fog.kernel.reach.max(fog.settings.contained.into()));
    let columns = fog.cells.changed.grown(UVec2::new(0, reach));
    let rows = columns.grown(UVec2::new(reach, 0));
    let down = BlurPass { shader: &shaders::BLUR_DOWN, from: &images.cells, to: &images.half_blurred };
    let across = BlurPass { shader: &shaders::BLUR_ACROSS, from: &images.half_blurred, to: &images.blurred };
    let dispatches =
        [down.prepare(context, fog, &columns, upscale)?, across.prepare(context, fog, &rows, 2 * upscale * upscale)?];

    let resting = if intact { ImageUse::SAMPLED } else { ImageUse::SAMPLED.discarded() };
    {
        let _scope = encoder.scope("fog upload");
        encoder.transition(images.cells.raw(), resting, ImageUse::COPY_TO);
        copies.into_iter().for_each(|(from, area)| encoder.copy_to_image(from, images.cells.raw(), area));
        encoder.transition(images.cells.raw(), ImageUse::COPY_TO, ImageUse::SAMPLED);
    }
    let _scope = encoder.scope("fog blur");
    dispatches.iter().for_each(|dispatch| dispatch.record(encoder, resting));
    fog.cells.changed.set_all(false);
    fog.images.revision += 1;
    fog.images.written_at = Some(context.abandoned_frames());
    Ok(())
}

/// Copies the changed tiles to this frame's memory, and returns where each run of them goes.
fn stage(context: &mut Context, cells: &FogCells) -> Result<Vec<(Slice, vk::Rect2D)>> {
    let mut bytes = Vec::new();
    let stage_run = |(row, columns)| {
        bytes.clear();
        let (first, extent) = cells.pack(row, columns, &mut bytes);
        Ok((context.stream(&bytes)?, extent.at(first.as_ivec2())))
    };
    cells.changed.runs().into_iter().map(stage_run).collect()
}

struct BlurPass<'a> {
    shader: &'static Spirv,
    from: &'a DeviceImage,
    to: &'a DeviceImage,
}

struct Dispatch {
    pipeline: Pipeline,
    set: vk::DescriptorSet,
    target: vk::Image,
    groups: UVec2,
}

impl BlurPass<'_> {
    fn prepare(&self, context: &mut Context, fog: &FogEntry, tiles: &TileSet, groups_a_tile: u32) -> Result<Dispatch> {
        let kernel = &fog.kernel;
        let mut tiles: Vec<u32> = tiles.iter().map(|tile| tile.x | tile.y << 16).collect();
        // The shaders take tiles in pairs, and write nothing for one beyond the map.
        tiles.resize(tiles.len().next_multiple_of(2), u32::MAX);
        let bindings = [
            Binding::texture(self.from.view(), fog.sampler),
            Binding::StorageImage(self.to.view()),
            Binding::Uniform(context.stream(&kernel.weights)?),
            Binding::Storage(context.stream(&tiles)?),
            Binding::texture(fog.images.cells.view(), fog.sampler),
        ];
        Ok(Dispatch {
            pipeline: context.compute_pipeline(
                self.shader,
                INTERFACE,
                &[kernel.upscale, kernel.reach, fog.settings.contained.into()],
            )?,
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
