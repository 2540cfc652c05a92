//! Copies the fogs of a space side by side, so that a shader picks its band with one sampler and one fetch.

use std::collections::hash_map::Entry;

use ash::vk;
use glam::UVec2;

use crate::assets::fog::{Fog, Fogs};
use crate::error::{Result, check_limit};
use crate::extent::Extent;
use crate::gpu::{Context, DeviceImage, Encoder, ImageInfo, ImageUse};
use crate::scene::Space;
use crate::scene::fog::FogOverlay;
use crate::scene::fog_bands::{FogBand, FogBands, FrameFog, SpaceFog};

/// An atlas is kept for this many frames after it was last in view.
const KEPT_FRAMES: u64 = 120;

#[derive(Default)]
pub(crate) struct FogAtlases(Vec<FogAtlas>);

struct FogAtlas {
    image: DeviceImage,
    tiles: Vec<FogTile>,
    used_in: u64,
    /// The count of abandoned frames when it was last written; `None` while it holds nothing.
    written_at: Option<u64>,
}

struct FogTile {
    fog: Fog,
    corner: UVec2,
    /// That of the fog's images when they were copied.
    revision: u64,
}

impl FogAtlases {
    pub fn begin_frame(&mut self, frame: u64) {
        self.0.retain(|atlas| frame - atlas.used_in <= KEPT_FRAMES);
    }

    /// Adds the fog of some spaces to `prepared`, outside any render pass and after the blur.
    pub fn prepare(
        &mut self,
        context: &mut Context,
        encoder: &Encoder,
        (fogs, overlays): (&Fogs, &[FogOverlay]),
        spaces: impl IntoIterator<Item = Space>,
        prepared: &mut FrameFog,
    ) -> Result<()> {
        for space in spaces.into_iter().take_while(|_| !overlays.is_empty()) {
            let Entry::Vacant(slot) = prepared.entry(space) else { continue };
            let own: Vec<_> = overlays.iter().filter(|overlay| overlay.lies_in(space)).collect();
            if !own.is_empty() {
                slot.insert(self.prepare_space(context, encoder, fogs, &own)?);
            }
        }
        Ok(())
    }

    fn prepare_space(
        &mut self,
        context: &mut Context,
        encoder: &Encoder,
        fogs: &Fogs,
        overlays: &[&FogOverlay],
    ) -> Result<SpaceFog> {
        let (image, corners) = match overlays {
            [only] => (&*fogs.get(only.fog)?.images.blurred, vec![UVec2::ZERO]),
            _ => {
                let atlas = self.atlas_of(context, fogs, overlays)?;
                atlas.update(context, encoder, fogs)?;
                (&atlas.image, atlas.tiles.iter().map(|tile| tile.corner).collect())
            }
        };
        let band = |(overlay, corner): (&&FogOverlay, UVec2)| {
            let [size, whole] =
                [&fogs.get(overlay.fog)?.images.blurred, image].map(|image| image.info.extent.as_vec2());
            Ok(FogBand::new(overlay.binding(fogs)?.uniform, overlay.heights, corner.as_vec2(), size, whole))
        };
        let first = overlays[0].binding(fogs)?;
        let bands = FogBands::new(first.uniform, &overlays.iter().zip(corners).map(band).collect::<Result<Vec<_>>>()?);
        Ok(SpaceFog {
            first,
            bands,
            uniform: context.stream(&[bands])?,
            atlas: image.view(),
            is_banded: overlays.len() > 1 || overlays[0].heights != FogOverlay::ALL_HEIGHTS,
        })
    }

    fn atlas_of(&mut self, context: &Context, fogs: &Fogs, overlays: &[&FogOverlay]) -> Result<&mut FogAtlas> {
        let wanted = || overlays.iter().map(|overlay| overlay.fog);
        let found = self.0.iter().position(|atlas| atlas.tiles.iter().map(|tile| tile.fog).eq(wanted()));
        if found.is_none() {
            self.0.push(FogAtlas::new(context, fogs, wanted())?);
        }
        let place = found.unwrap_or(self.0.len() - 1);
        Ok(&mut self.0[place])
    }
}

impl FogAtlas {
    /// Lays the pictures out in columns.
    fn new(context: &Context, fogs: &Fogs, wanted: impl Iterator<Item = Fog>) -> Result<Self> {
        let max_side = context.gpu.facts.max_side();
        let (mut tiles, mut corner, mut whole) = (Vec::new(), UVec2::ZERO, UVec2::ZERO);
        for fog in wanted {
            let Extent { width, height } = fogs.get(fog)?.images.blurred.info.extent;
            if corner.y + height > max_side {
                corner = UVec2::new(whole.x, 0);
            }
            tiles.push(FogTile { fog, corner, revision: 0 });
            whole = whole.max(corner + UVec2::new(width, height));
            corner.y += height;
        }
        check_limit("the width in texels of one space's fogs side by side", whole.x as usize, max_side as usize)?;
        let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
        let info = ImageInfo::new(Extent::new(whole.x, whole.y), vk::Format::R8G8B8A8_UNORM, usage);
        Ok(Self {
            image: DeviceImage::new(&context.gpu, "fog bands", info)?,
            tiles,
            used_in: context.frame(),
            written_at: None,
        })
    }

    /// Copies the fogs that have changed.
    fn update(&mut self, context: &Context, encoder: &Encoder, fogs: &Fogs) -> Result<()> {
        self.used_in = context.frame();
        let intact = self.written_at == Some(context.abandoned_frames());
        let mut stale = Vec::new();
        for tile in &mut self.tiles {
            let images = &fogs.get(tile.fog)?.images;
            if std::mem::replace(&mut tile.revision, images.revision) != images.revision || !intact {
                stale.push((&images.blurred, tile.corner));
            }
        }
        if stale.is_empty() {
            return Ok(());
        }
        let (_scope, atlas) = (encoder.scope("fog bands"), self.image.raw());
        encoder.transition(
            atlas,
            if intact { ImageUse::SAMPLED } else { ImageUse::SAMPLED.discarded() },
            ImageUse::COPY_TO,
        );
        for (picture, corner) in stale {
            encoder.transition(picture.raw(), ImageUse::SAMPLED, ImageUse::COPY_FROM);
            encoder.copy_whole_image(picture.raw(), atlas, picture.info.extent.at(corner.as_ivec2()));
            encoder.transition(picture.raw(), ImageUse::COPY_FROM, ImageUse::SAMPLED);
        }
        encoder.transition(atlas, ImageUse::COPY_TO, ImageUse::SAMPLED);
        self.written_at = Some(context.abandoned_frames());
        Ok(())
    }
}
