//! The names that objects get for debuggers.

use std::ffi::{CStr, c_char};
use std::sync::{Mutex, OnceLock};

use embrasure::ash::{self, vk};
use embrasure::host::HostDevice;
use embrasure::*;

use crate::attachment::Attachment;
use crate::caster::Scene;
use crate::support::SIZE;
use crate::targets::target;
use crate::{Guest, vulkan};

static NAMED: Mutex<Vec<vk::ObjectType>> = Mutex::new(Vec::new());
static LOADERS_LOOKUP: OnceLock<vk::PFN_vkGetDeviceProcAddr> = OnceLock::new();

unsafe extern "system" fn note_name(_: vk::Device, info: *const vk::DebugUtilsObjectNameInfoEXT<'_>) -> vk::Result {
    // SAFETY: Vulkan requires a valid pointer of the caller.
    NAMED.lock().unwrap().push(unsafe { (*info).object_type });
    vk::Result::SUCCESS
}

unsafe extern "system" fn lookup(device: vk::Device, name: *const c_char) -> vk::PFN_vkVoidFunction {
    // SAFETY: the name is a C string, and the caller casts the function back to the type that the name gives it.
    unsafe {
        if CStr::from_ptr(name) == c"vkSetDebugUtilsObjectNameEXT" {
            std::mem::transmute::<vk::PFN_vkSetDebugUtilsObjectNameEXT, vk::PFN_vkVoidFunction>(note_name)
        } else {
            LOADERS_LOOKUP.get().unwrap()(device, name)
        }
    }
}

/// Some drivers free a name only when its object is destroyed by itself, and not with a pool.
#[test]
fn objects_are_named_but_a_steady_frame_names_none_from_a_pool() {
    let (vulkan, scene) = (vulkan(), Scene::random(1));
    let (real, mut calls) = (&vulkan.instance, vulkan.instance.fp_v1_0().clone());
    LOADERS_LOOKUP.set(std::mem::replace(&mut calls.get_device_proc_addr, lookup)).unwrap();
    let watched = ash::Instance::from_parts_1_3(real.handle(), calls, real.fp_v1_1().clone(), real.fp_v1_3().clone());
    let host = HostDevice::new(&watched, vulkan.physical, &vulkan.device, vulkan.family, vulkan.enabled);
    let mut guest = Guest::with_host(&vulkan, host.debug_utils(true), Msaa::X4);
    let world = scene.world(guest.cube).0;
    let image = Attachment::new(&vulkan, SIZE, vk::Format::R8G8B8A8_UNORM).unwrap();
    let mut named_in_three_frames = || {
        for _ in 0..3 {
            // SAFETY: the buffer is recording outside any pass, and the target is true to the image.
            guest
                .frame(|renderer, commands| unsafe { renderer.render(commands, &scene.frame(&world), &target(&image)) })
                .unwrap();
        }
        std::mem::take(&mut *NAMED.lock().unwrap())
    };
    let at_first = named_in_three_frames();
    for kind in [vk::ObjectType::BUFFER, vk::ObjectType::IMAGE, vk::ObjectType::PIPELINE] {
        assert!(at_first.contains(&kind), "no {kind:?} was named");
    }
    let mut steadily = named_in_three_frames();
    let destroyed_singly = [vk::ObjectType::IMAGE_VIEW, vk::ObjectType::BUFFER_VIEW, vk::ObjectType::FRAMEBUFFER];
    steadily.retain(|kind| !destroyed_singly.contains(kind));
    assert_eq!(steadily, []);
}
