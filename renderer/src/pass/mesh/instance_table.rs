//! The instances of each world on the device. They stay there, so a draw uploads only each one's place.

use std::sync::Arc;

use ash::vk;
use glam::IVec2;

use crate::error::Result;
use crate::extent::Extent;
use crate::gpu::{Binding, Context, DeviceImage, ImageInfo, Sampler};
use crate::plan::index::instances::Instances;
use crate::plan::index::item::Instance;
use crate::plan::index::{REMEMBERED_WORLDS, WorldIndex};

const TEXELS_PER_INSTANCE: u32 = (size_of::<Instance>() / size_of::<glam::Vec4>()) as u32;

/// By the id of their index, most recent first. They are images because every device can read a million instances
/// from one, and lavapipe does so several times faster than from a storage buffer.
#[derive(Default)]
pub(super) struct InstanceTables(Vec<(u64, Arc<DeviceImage>)>);

impl InstanceTables {
    /// Queues what has changed in `index`, and returns its table.
    pub fn update(&mut self, context: &mut Context, index: &mut WorldIndex) -> Result<Binding> {
        let (count, mut changes) = (index.instances.all.len() as u32, index.instances.take_changes(context.frame()));
        let rows = count.div_ceil(Instances::PER_ROW).max(1);
        let known = self.0.iter().position(|&(id, _)| id == index.id).map(|place| self.0.remove(place).1);
        let image = match known.filter(|image| image.info.extent.height >= rows) {
            Some(image) => image,
            None => {
                let extent = Extent::new(Instances::PER_ROW * TEXELS_PER_INSTANCE, rows + rows / 4);
                let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
                let info = ImageInfo::new(extent, vk::Format::R32G32B32A32_SFLOAT, usage);
                let image = Arc::new(DeviceImage::new(&context.gpu, "the table of objects", info)?);
                context.uploads.initialize(&image, None);
                let firsts = (0..count).step_by(Instances::PER_ROW as usize);
                changes = firsts.map(|first| first..count.min(first + Instances::PER_ROW)).collect();
                image
            }
        };
        for places in changes {
            let corner = [places.start % Instances::PER_ROW * TEXELS_PER_INSTANCE, places.start / Instances::PER_ROW];
            let area =
                Extent::new(places.len() as u32 * TEXELS_PER_INSTANCE, 1).at(IVec2::from(corner.map(|it| it as i32)));
            let instances = &index.instances.all[places.start as usize..places.end as usize];
            context.uploads.write(&image, area, bytemuck::cast_slice(instances).to_vec());
        }
        self.0.truncate(REMEMBERED_WORLDS - 1);
        self.0.insert(0, (index.id, image));
        Ok(Binding::texture(self.0[0].1.view(), context.sampler(Sampler::exact())?))
    }
}
