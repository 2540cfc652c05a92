//! Levels of textured, lit models: what occlusion saves, what size costs, a walk, and light through portals.

mod castle;
mod crowds;
mod models;

use std::cell::RefCell;
use std::f32::consts::TAU;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use embrasure::glam::{Quat, Vec3};
use embrasure::{Lamp, Lighting, ObjectId, Ray, Standalone, Traveller};
use embrasure_benches::{Goal, Row, Table, interleave};

use crate::Settings;
use crate::rooms::{Workload, cpu_times, draw};

const WALK_FRAMES: u16 = 240;
const MOVING_PROPS: usize = 10;

pub fn run(settings: &Settings, table: &mut Table) -> Result<()> {
    let mut gpu = Standalone::headless(settings.options())?;
    let levels: Result<Vec<_>> = match &settings.scenes[..] {
        [] => [4, 11].map(|across| castle::castle(across, settings.seed, gpu.resources())).into_iter().collect(),
        files => files.iter().map(|file| Workload::read(file, gpu.resources())).collect(),
    };
    let (gpu, levels, rounds) = (RefCell::new(gpu), levels?, settings.rounds);
    let first = levels.first().context("there is no level")?;
    occlusion(&gpu, first, rounds, table)?;
    walk(&gpu, first, table)?;
    light(&gpu, first, rounds, table)?;
    levels[1..].iter().try_for_each(|larger| size(&gpu, [first, larger], rounds, table))?;
    if settings.scenes.is_empty() {
        crowds::run(&gpu, rounds, table)?;
    }
    Ok(gpu.into_inner().close()?)
}

impl Workload {
    fn relit(&self, change: impl FnOnce(Lighting, &mut embrasure::World) -> Result<Lighting>) -> Result<Self> {
        let (mut copy, space) = (self.clone(), self.camera.space());
        let lighting = change(self.world.lighting(space).clone(), &mut copy.world)?;
        copy.world.set_lighting(space, lighting)?;
        Ok(copy)
    }

    fn without_sun_shadows(&self) -> Result<Self> {
        self.relit(|lighting, _| Ok(lighting.clone().sun(lighting.sun.map(|sun| sun.shadows(false)))))
    }

    /// With every lamp casting shadows and passing one portal.
    fn with_light_through_portals(&self) -> Result<Self> {
        self.relit(|mut lighting, world| {
            for point in lighting.points.drain(..) {
                world.add_lamp(Lamp::from(point).in_space(self.camera.space()))?;
            }
            for (id, lamp) in Vec::from_iter(world.lamps().map(|(id, lamp)| (id, *lamp))) {
                world.replace_lamp(id, lamp.shadows(true).through_portals(1))?;
            }
            Ok(lighting)
        })
    }

    /// The small objects that stand on the floor, from the nearest to a point four units before the camera.
    fn props(&self, gpu: &RefCell<Standalone>) -> Result<Vec<ObjectId>> {
        let (ahead, mut props) = (self.camera.pose().transform_point(Vec3::NEG_Z * 4.0), Vec::new());
        for (id, object) in self.world.objects() {
            let bounds = gpu.borrow_mut().resources().mesh_bounds(object.mesh)?;
            let distance = ahead.distance(object.transform.translation.into());
            props.extend((bounds.size().y > 0.5 && bounds.size().y < 3.0).then_some((distance, id)));
        }
        props.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(props.into_iter().map(|(_, id)| id).collect())
    }

    /// Takes one step of a small circle.
    fn stir(&mut self, prop: ObjectId, frame: u16) -> Result<()> {
        let step = Quat::from_rotation_y(f32::from(frame) * TAU / 60.0) * Vec3::X * 0.03;
        self.world.object_mut(prop)?.transform.translation += embrasure::glam::Vec3A::from(step);
        Ok(())
    }
}

fn occlusion(gpu: &RefCell<Standalone>, level: &Workload, rounds: usize, table: &mut Table) -> Result<()> {
    let (name, unshadowed) = (&level.name, level.without_sun_shadows()?);
    let stats = gpu.borrow_mut().render_to_image(level.size, &unshadowed.frame())?.stats;
    let (frame, size) = (level.frame().redraw_shadows(true), level.size);
    let [on, off] =
        interleave(rounds, [&mut || draw(gpu, size, &frame), &mut || draw(gpu, size, &frame.occlusion(false))])?;
    let work = format!("{name}: {} views, {} triangles but for shadows", stats.views, stats.triangles);
    table.add(Row::new(work, "occlusion off", on, off));
    let [kept, redrawn] =
        interleave(rounds, [&mut || draw(gpu, size, &level.frame()), &mut || draw(gpu, size, &frame)])?;
    table.add(Row::new(format!("{name}, shadows kept"), "drawn in each frame", kept, redrawn));
    let [cpu] = cpu_times(gpu, rounds, [level])?;
    table.add(Row::new(format!("{name}, planning and recording"), "its whole frame", cpu, kept));
    Ok(())
}

/// Goes on through the portals ahead while looking from side to side, with shadows kept as a game would keep them.
fn walk(gpu: &RefCell<Standalone>, level: &Workload, table: &mut Table) -> Result<()> {
    let (mut level, mut times) = (level.clone(), Vec::new());
    let (props, start) = (level.props(gpu)?, level.camera.pose());
    let ahead = Ray::new(start.position, start.rotation * Vec3::NEG_Z).in_space(level.camera.space());
    let mut walker = Traveller::new(start).in_space(ahead.space);
    let portals = level.world.portals().map(|(_, portal)| portal.pose);
    let in_the_way = |pose: &embrasure::Pose| (pose.position - ahead.origin).dot(ahead.direction) > 0.0;
    let door = portals.filter(in_the_way).min_by_key(|pose| (pose.position.distance(ahead.origin) * 100.0) as u32);
    walker.velocity = door.map_or(ahead.direction, |door| door.rotation * Vec3::NEG_Z) * 0.15;
    for frame in 0..WALK_FRAMES {
        props.iter().take(MOVING_PROPS).try_for_each(|&prop| level.stir(prop, frame))?;
        let step = walker.velocity;
        level.world.travel(&mut walker, step)?;
        let glance = Quat::from_rotation_y((f32::from(frame) / 20.0).sin());
        level.camera = level.camera.at(walker.pose.rotated(glance * walker.pose.rotation)).in_space(walker.space);
        let started = Instant::now();
        draw(gpu, level.size, &level.frame())?;
        times.push(started.elapsed());
    }
    times.sort();
    let costs = [99, 50].map(|percent| times[times.len() * percent / 100].as_secs_f64());
    let work = format!("{}, a walk with ten props moving: p99", level.name);
    table.add(Row::of_costs(work, "p50", costs, |seconds| format!("{:.1} ms", seconds * 1e3)));
    Ok(())
}

fn light(gpu: &RefCell<Standalone>, level: &Workload, rounds: usize, table: &mut Table) -> Result<()> {
    let (name, size, lit) = (&level.name, level.size, level.with_light_through_portals()?);
    let (mut stirred, prop, mut frame) = (lit.clone(), *lit.props(gpu)?.first().context("there is no prop")?, 0);
    let mut moving = || {
        frame += 1;
        stirred.stir(prop, frame)?;
        draw(gpu, size, &stirred.frame())
    };
    let [plain, still, moving] = interleave(
        rounds,
        [&mut || draw(gpu, size, &level.frame()), &mut || draw(gpu, size, &lit.frame()), &mut moving],
    )?;
    let stats = gpu.borrow_mut().render_to_image(size, &lit.frame())?.stats;
    ensure!(stats.shadow_texels > 0, "{name}: no lamp casts a shadow in view");
    ensure!(stats.shadow_maps_drawn == 0, "{name}: shadows were drawn although nothing moved");
    let work =
        format!("{name}, every lamp shadowed and through a portal: {} lamps, {} beams", stats.lamps, stats.beams);
    table.add(Row::new(work, "plain lamps", still, plain).goal(Goal::TimesTheCost(2.0)).check("no shadow drawn"));
    table.add(
        Row::new("the same with a prop moving in view", "plain lamps", moving, plain).goal(Goal::TimesTheCost(2.5)),
    );
    Ok(())
}

fn size(gpu: &RefCell<Standalone>, levels: [&Workload; 2], rounds: usize, table: &mut Table) -> Result<()> {
    let [small, large] = levels;
    let mut compare = |what: &str, [small, large]: [Workload; 2], redraw: bool, goal| -> Result<()> {
        let draw = |level: &Workload| draw(gpu, level.size, &level.frame().redraw_shadows(redraw));
        let [ours, theirs] = interleave(rounds, [&mut || draw(&large), &mut || draw(&small)])?;
        let stats = gpu.borrow_mut().render_to_image(large.size, &large.frame().redraw_shadows(redraw))?.stats;
        let counts = format!("{} views, {} triangles", stats.views, stats.triangles);
        table.add(Row::new(format!("{}, {what}: {counts}", large.name), &small.name, ours, theirs).goal(goal));
        Ok(())
    };
    compare(
        "no shadows",
        [small.without_sun_shadows()?, large.without_sun_shadows()?],
        false,
        Goal::TimesTheCost(1.2),
    )?;
    compare("the sun's shadows drawn in each frame", [small.clone(), large.clone()], true, Goal::None)?;
    let lit = [small.with_light_through_portals()?, large.with_light_through_portals()?];
    compare("light through portals", lit, false, Goal::TimesTheCost(1.3))
}
