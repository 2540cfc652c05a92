//! The wgpu textures that Embrasure reads.

use embrasure::host::HostTexture;
use embrasure::{Resources, Sampler, Texture};
use wgpu::hal::api::Vulkan;

use crate::error::{Error, Result, checked, destroyed};
use crate::target::{self, RawTraits};

const ROLE: &str = "an imported texture";
const LABEL: Option<&str> = Some("embrasure import");

struct Import {
    handle: Texture,
    view: wgpu::TextureView,
    binding: wgpu::BindGroup,
}

#[derive(Default)]
pub(crate) struct Imports {
    all: Vec<Import>,
    /// A pipeline that binds one texture and does nothing, made for the first import.
    reader: Option<wgpu::ComputePipeline>,
}

fn create_reader(device: &wgpu::Device) -> wgpu::ComputePipeline {
    let ty = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let entries =
        &[wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }];
    let set = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: LABEL, entries });
    let layout = wgpu::PipelineLayoutDescriptor { label: LABEL, bind_group_layouts: &[Some(&set)], immediate_size: 0 };
    let source = wgpu::ShaderSource::Wgsl("@compute @workgroup_size(1) fn main() {}".into());
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: LABEL,
        layout: Some(&device.create_pipeline_layout(&layout)),
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: LABEL, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

impl Imports {
    pub fn add(
        &mut self,
        device: &wgpu::Device,
        resources: &mut Resources,
        texture: &wgpu::Texture,
        sampler: Sampler,
    ) -> Result<Texture> {
        let RawTraits { format, extent, is_borrowed } =
            target::check(ROLE, texture, wgpu::TextureUsages::TEXTURE_BINDING)?;
        // wgpu leaves a surface's texture in a layout that cannot be sampled.
        if is_borrowed {
            return Err(Error::Texture { role: ROLE, why: "must come from create_texture, not from a surface".into() });
        }
        let reader = match &self.reader {
            Some(reader) => reader,
            None => self.reader.insert(checked(device, || create_reader(device))?),
        };
        let (view, binding) = checked(device, || {
            let view = texture.create_view(&wgpu::TextureViewDescriptor {
                label: LABEL,
                dimension: Some(wgpu::TextureViewDimension::D2),
                array_layer_count: Some(1),
                ..Default::default()
            });
            let entries = &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) }];
            let layout = &reader.get_bind_group_layout(0);
            let binding = device.create_bind_group(&wgpu::BindGroupDescriptor { label: LABEL, layout, entries });
            (view, binding)
        })?;
        // SAFETY: wgpu has just accepted the view as one of this device that can be filtered, and `claim` makes it
        // ready for each frame and keeps it alive through that.
        let handle = unsafe {
            let raw = view.as_hal::<Vulkan>().ok_or_else(|| destroyed(ROLE))?.raw_handle();
            resources.import_texture(HostTexture::new(raw, format, extent).sampler(sampler))?
        };
        self.all.push(Import { handle, view, binding });
        Ok(handle)
    }

    /// Lets go of those whose handles were destroyed.
    pub fn sweep(&mut self, resources: &Resources) {
        self.all.retain(|import| resources.texture_extent(import.handle).is_ok());
    }

    pub fn hold(&self, texture: &wgpu::Texture) -> bool {
        self.all.iter().any(|import| import.view.texture() == texture)
    }

    /// Records an empty dispatch that reads each one. wgpu then keeps it alive, has it in the sampled layout with all
    /// writes visible, and zeroes it if it was never written. A bare transition would not do that last.
    pub fn claim(&self, encoder: &mut wgpu::CommandEncoder) {
        let Some(reader) = self.reader.as_ref().filter(|_| !self.all.is_empty()) else { return };
        let mut pass =
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: LABEL, timestamp_writes: None });
        pass.set_pipeline(reader);
        for import in &self.all {
            pass.set_bind_group(0, &import.binding, &[]);
            pass.dispatch_workgroups(0, 0, 0);
        }
    }

    pub fn check_alive(&self) -> Result<()> {
        // SAFETY: nothing is done with it.
        let alive = self.all.iter().all(|import| unsafe { import.view.texture().as_hal::<Vulkan>() }.is_some());
        let why = "was destroyed in wgpu; give its handle to Resources::destroy_texture";
        if alive { Ok(()) } else { Err(Error::Texture { role: ROLE, why: why.into() }) }
    }
}
