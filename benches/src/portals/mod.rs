//! Stencil portals against a texture for each view, and what else a frame's time may and may not depend on.
//!
//! Each side plans, records and submits its frame afresh, and ends when the device has finished it.

mod textures;

use std::cell::RefCell;

use anyhow::{Result, ensure};
use embrasure::Standalone;
use embrasure::profile::ProfileDetail;
use embrasure_benches::{Goal, Row, Table, differing_share, interleave};

use self::textures::{Culling, RenderTextures};
use crate::Settings;
use crate::rooms::{self, Workload, cpu_times};

/// The baseline's surfaces stand off their walls, and its depth is coarser, so a few edges differ.
const MOST_DIFFERING: f64 = 0.005;

pub fn run(settings: &Settings, table: &mut Table) -> Result<()> {
    let mut gpu = Standalone::headless(settings.options())?;
    let workloads = match &settings.scenes[..] {
        [] => vec![Workload::corridor(gpu.resources())?, Workload::hall(gpu.resources())?],
        files => files.iter().map(|file| Workload::read(file, gpu.resources())).collect::<Result<_>>()?,
    };
    let gpu = RefCell::new(gpu);
    for workload in &workloads {
        against_textures(&gpu, workload, settings.rounds, table)?;
        overheads(&gpu, workload, settings.rounds, table)?;
    }
    Ok(gpu.into_inner().close()?)
}

fn draw(gpu: &RefCell<Standalone>, workload: &Workload) -> Result<()> {
    rooms::draw(gpu, workload.size, &workload.frame())
}

fn against_textures(gpu: &RefCell<Standalone>, workload: &Workload, rounds: usize, table: &mut Table) -> Result<()> {
    let mut baseline = RenderTextures::new(&mut gpu.borrow_mut(), workload)?;
    let picture = gpu.borrow_mut().render_to_image(workload.size, &workload.frame())?;
    let differing =
        differing_share(workload.size, &picture.pixels, &baseline.picture(&mut gpu.borrow_mut())?.pixels, 3);
    ensure!(differing < MOST_DIFFERING, "{}: {:.2}% of the baseline's pixels differ", workload.name, differing * 100.0);

    let closed = Workload { limits: workload.limits.depth(0), ..workload.clone() };
    let baseline = RefCell::new(baseline);
    let textures = |culling| baseline.borrow_mut().draw(&mut gpu.borrow_mut(), culling);
    let [ours, theirs, culled_finer, floor] = interleave(
        rounds,
        [
            &mut || draw(gpu, workload),
            &mut || textures(Culling::Frustum),
            &mut || textures(Culling::Samples),
            &mut || draw(gpu, &closed),
        ],
    )?;
    let goal = match workload.name.as_str() {
        "corridor" => Goal::TimesFaster(5.0),
        "hall" => Goal::TimesFaster(8.0),
        _ => Goal::None,
    };
    let work = format!("{}, {} views", workload.name, picture.stats.views);
    let check = format!("{:.3}% of pixels differ", differing * 100.0);
    table.add(Row::new(work, "a texture for each view", ours, theirs).goal(goal).check(check));
    table.add(Row::new(&workload.name, "the same, culled as finely as ours", ours, culled_finer));
    table.add(Row::new(&workload.name, "its portals closed", ours, floor));
    Ok(())
}

fn overheads(gpu: &RefCell<Standalone>, workload: &Workload, rounds: usize, table: &mut Table) -> Result<()> {
    let (name, crowded) = (&workload.name, workload.crowded());
    let profiled = |detail| {
        move || {
            let gpu = &mut *gpu.borrow_mut();
            gpu.renderer().set_profile_detail(detail);
            gpu.renderer().set_profiling(true);
            gpu.render_offscreen(workload.size, &workload.frame())?;
            gpu.renderer().set_profiling(false);
            gpu.wait_idle()?;
            gpu.renderer().take_profiles();
            Ok(())
        }
    };
    let [mut coarse, mut levels] = [ProfileDetail::Coarse, ProfileDetail::Levels].map(profiled);
    let [plain, coarse, levels, with_crowd] =
        interleave(rounds, [&mut || draw(gpu, workload), &mut coarse, &mut levels, &mut || draw(gpu, &crowded)])?;
    table
        .add(Row::new(format!("{name}, coarse profile"), "profiler off", coarse, plain).goal(Goal::TimesTheCost(1.05)));
    table.add(Row::new(format!("{name}, profile by level"), "profiler off", levels, plain));
    let [recording] = cpu_times(gpu, rounds, [workload])?;
    let cpu = Row::new(format!("{name}, planning and recording"), "its whole frame", recording, plain);
    table.add(cpu.goal(Goal::TimesTheCost(0.1)));

    let picture = |workload: &Workload| gpu.borrow_mut().render_to_image(workload.size, &workload.frame());
    // A larger world moves the near plane, which rounds depth differently where boxes cut through each other.
    let differing = differing_share(workload.size, &picture(&crowded)?.pixels, &picture(workload)?.pixels, 0);
    ensure!(differing < 1e-4, "{name}: the objects overhead are in view");
    let crowd = Row::new(format!("{name}, ten times the objects, out of view"), "without them", with_crowd, plain);
    table.add(crowd.goal(Goal::TimesTheCost(1.1)).check(format!("{:.3}% of pixels differ", differing * 100.0)));
    Ok(())
}
