//! Embrasure inside a host written in plain ash, which fails any test in which validation reports an error or a leak.

#[path = "../../examples/plain_ash/attachment.rs"]
mod attachment;
#[path = "../../examples/plain_ash/boxes.rs"]
mod boxes;
#[path = "../../examples/deferred/engine.rs"]
mod engine;
#[path = "../../examples/deferred/level.rs"]
mod level;
#[path = "../../examples/deferred/lighting.rs"]
mod lighting;
#[path = "../../examples/plain_ash/pipeline.rs"]
mod pipeline;
#[path = "../../examples/deferred/solids.rs"]
mod solids;
#[path = "../../examples/plain_ash/vulkan.rs"]
mod vulkan;

#[path = "../world/caster.rs"]
mod caster;
#[expect(dead_code, reason = "the tests of worlds use the rest")]
#[path = "../world/support.rs"]
mod support;

mod deferred;
mod endurance;
mod errors;
mod examples;
mod heap;
mod lamps;
mod layers;
mod lending;
mod materials;
mod memory;
mod misuse;
mod names;
mod passes;
mod targets;
mod threads;
mod view_plan;

use embrasure::ash::vk;
use embrasure::host::{HostDevice, Renderer};
use embrasure::{Mesh, MeshData, Msaa, Options, Result};
use vulkan::Vulkan;

/// A renderer on the host's device, whose frames are each waited for.
struct Guest<'a> {
    vulkan: &'a Vulkan,
    renderer: Renderer,
    cube: Mesh,
    frame: u64,
}

impl<'a> Guest<'a> {
    fn new(vulkan: &'a Vulkan, msaa: Msaa) -> Self {
        Self::with_host(vulkan, vulkan.for_embrasure(), msaa)
    }

    /// `host` describes `vulkan`'s device.
    fn with_host(vulkan: &'a Vulkan, host: HostDevice<'_>, msaa: Msaa) -> Self {
        // SAFETY: the borrow keeps the device alive, and every frame is waited for.
        let mut renderer = unsafe { Renderer::new(host, &Options::default().msaa(msaa)) }.unwrap();
        Self { vulkan, cube: renderer.resources().create_mesh(&MeshData::cube()).unwrap(), renderer, frame: 0 }
    }

    /// Submits whatever `record` records, even if it fails.
    fn frame<T>(&mut self, record: impl FnOnce(&mut Renderer, vk::CommandBuffer) -> Result<T>) -> Result<T> {
        // SAFETY: the frame before was waited for.
        unsafe { self.renderer.begin_frame(self.frame, self.frame.checked_sub(1)) }?;
        self.frame += 1;
        let result = self.vulkan.run(|commands| record(&mut self.renderer, commands)).unwrap();
        self.renderer.frame_submitted();
        result
    }
}

fn vulkan() -> Vulkan {
    Vulkan::new(|_| {}).unwrap()
}
