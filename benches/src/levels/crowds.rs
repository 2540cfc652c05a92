//! The CPU time of many objects, many materials and many travellers, which is what a hardware GPU would wait for.

use std::cell::RefCell;
use std::f32::consts::PI;

use anyhow::Result;
use embrasure::glam::{Vec2, Vec3, vec3};
use embrasure::{Camera, Color, Extent, MaterialData, MeshData, Object, Portal, PortalLimits, Pose, Standalone, World};
use embrasure_benches::{Goal, Row, Table};

use crate::rooms::{Workload, cpu_times};

/// `count` copies of an object on a square of ground, as `change` makes them.
fn field(count: u32, cube: &Object, mut change: impl FnMut(Object) -> Result<Object>) -> Result<Workload> {
    let (across, mut world) = (count.isqrt(), World::new());
    for place in 0..count {
        let position = vec3((place % across) as f32, 0.0, (place / across) as f32) / across as f32 * 100.0;
        world.add(change(cube.clone().at(Pose::at(position).scaled(50.0 / across as f32)))?);
    }
    Ok(Workload {
        name: String::new(),
        size: Extent::new(1280, 720),
        camera: Camera::perspective(1.0).look_at(vec3(50.0, 100.0, 90.0), vec3(50.0, 0.0, 55.0), Vec3::Y),
        world,
        limits: PortalLimits::default(),
        background: Color::BLACK,
    })
}

pub fn run(gpu: &RefCell<Standalone>, rounds: usize, table: &mut Table) -> Result<()> {
    let cube = Object::new(gpu.borrow_mut().resources().create_mesh(&MeshData::cube())?);
    let [many, fewer] = cpu_times(gpu, rounds, [&field(100_000, &cube, Ok)?, &field(10_000, &cube, Ok)?])?;
    table.add(Row::new("CPU time, 100,000 resting objects in view", "10,000", many, fewer));

    let own_material = |object: Object| {
        let material = MaterialData::new(Color::hex(fastrand::u32(..1 << 24)));
        Ok(object.material(gpu.borrow_mut().resources().create_material(&material)?))
    };
    let [many, one] = cpu_times(gpu, rounds, [&field(2000, &cube, own_material)?, &field(2000, &cube, Ok)?])?;
    table.add(Row::new("CPU time, 2,000 objects with a material each", "one material", many, one));

    let behind = |travels| -> Result<Workload> {
        let mut workload = field(4000, &cube, |object| Ok(object.travels(travels)))?;
        for place in (0..200u8).map(f32::from) {
            let door =
                |z, yaw| Portal::rect(Pose::at(vec3(place / 2.0, 0.5, z)).turned(yaw, 0.0, 0.0), Vec2::ONE / 3.0);
            workload.world.link(door(30.1, 0.0), door(60.1, PI))?;
        }
        Ok(Workload { camera: Camera::perspective(1.0).at(Vec3::NEG_Z * 9.0), ..workload })
    };
    let [travelling, plain] = cpu_times(gpu, rounds, [&behind(true)?, &behind(false)?])?;
    let work = "CPU time, 4,000 resting travellers and 400 portals behind the camera";
    table.add(Row::new(work, "objects that do not travel", travelling, plain).goal(Goal::TimesTheCost(2.0)));
    Ok(())
}
