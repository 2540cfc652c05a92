//! Meshes in a host's own buffers.

use embrasure::ash::vk::{self, Format};
use embrasure::glam::{Vec2, Vec3};
use embrasure::host::{HostAttribute, HostMesh};
use embrasure::*;

use crate::attachment::Attachment;
use crate::support::{SIZE, assert_pixels_match, camera};
use crate::targets::draw;
use crate::{Guest, vulkan};

#[test]
fn a_hosts_interleaved_buffer_is_lit_shadowed_and_mirrored_as_the_same_mesh_of_embrasures() {
    let (vulkan, data) = (vulkan(), MeshData::sphere(12));
    let (mut guest, device) = (Guest::new(&vulkan, Msaa::X1), &vulkan.device);
    let image = Attachment::new(&vulkan, SIZE, Format::R8G8B8A8_SRGB).unwrap();
    let vertices: Vec<_> =
        data.normals.iter().zip(&data.positions).flat_map(|(&normal, &position)| [normal, position]).collect();
    let indices: Vec<_> = data.indices.iter().map(|&index| index as u16).collect();
    let bytes = [bytemuck::cast_slice::<_, u8>(&vertices), bytemuck::cast_slice(&indices)].concat();
    // SAFETY: the buffer holds what it is said to, is written before any frame, and goes after the last is waited for.
    unsafe {
        let usage = vk::BufferUsageFlags::VERTEX_BUFFER | vk::BufferUsageFlags::INDEX_BUFFER;
        let buffer =
            device.create_buffer(&vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage), None).unwrap();
        let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let memory = vulkan.allocate(device.get_buffer_memory_requirements(buffer), visible).unwrap();
        device.bind_buffer_memory(buffer, memory, 0).unwrap();
        device
            .map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())
            .unwrap()
            .cast::<u8>()
            .copy_from(bytes.as_ptr(), bytes.len());
        let host_mesh = |format| {
            let [normals, positions] = [0, 12].map(|offset| HostAttribute::new(buffer, offset, 24, format));
            let at = (buffer, vertices.len() as u64 * 12, vk::IndexType::UINT16);
            HostMesh::new(positions, normals, at, indices.len() as u32, data.bounds())
        };
        let resources = guest.renderer.resources();
        assert!(
            resources
                .import_mesh(host_mesh(Format::R32G32B32_UINT))
                .unwrap_err()
                .to_string()
                .contains("R32G32B32_UINT")
        );
        let meshes = [resources.import_mesh(host_mesh(Format::R32G32B32_SFLOAT)), resources.create_mesh(&data)];
        let [lent, own] = meshes.map(|mesh| {
            let mut world = World::new();
            world.set_lighting(Space(0), Lighting::default().sun(Sun::default().shadows(true))).unwrap();
            world.add(Object::new(mesh.unwrap()));
            world.add(Object::new(guest.cube).at(Pose::at(Vec3::NEG_Y * 3.5).scaled(6.0)));
            world.add_portal(Portal::rect(Vec3::NEG_Z, Vec2::splat(4.0)).link(Link::Mirror)).unwrap();
            draw(&mut guest, &image, &Frame::new(camera([1.5, 1.0, 2.0], [0.0; 3])).world(&world), |target| target)
        });
        assert_pixels_match(SIZE, &lent, &own, "lent mesh");
        device.destroy_buffer(buffer, None);
        device.free_memory(memory, None);
    }
}
