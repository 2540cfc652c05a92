//! Times the canvas against vello, vello_gpu and egui-wgpu on one Vulkan device.

mod canvas;
mod egui_demo;
mod egui_painters;
// By path, since the package that it belongs to would bring in the demos and all that they need.
#[allow(dead_code, unused_imports)]
#[path = "../../src/lib.rs"]
mod harness;
mod host_pass;
mod map;
mod vellos;
mod wgpu_host;
mod workloads;

use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use egui_painters::Attachment;
use embrasure::{Options, Standalone};
use harness::{Goal, Row, Side, Table, Timing, differing_share, interleave};
use wgpu_host::WgpuHost;
use workloads::{Op, Outline, SIZE};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Suite {
    Masks,
    Egui,
}

/// Prints a table of ratios against other renderers, each from sides that took turns in this run
#[derive(Parser)]
struct Settings {
    /// The suites to run [default: all]
    suites: Vec<Suite>,
    /// How many times each side is timed
    #[arg(long, default_value_t = 21)]
    rounds: usize,
    /// Part of the name of the device to use
    #[arg(long, value_name = "NAME")]
    gpu: Option<String>,
}

/// All count from the start of describing the frame.
#[derive(Clone, Copy)]
struct Times {
    /// Until the commands are recorded.
    recording: Duration,
    /// Until the queue has them. wgpu leaves its uploads and barriers until then.
    submitting: Duration,
    /// Until the device is done.
    frame: Duration,
}

/// A renderer with a workload.
trait Contender {
    /// Describes the frame afresh, draws it and waits for it.
    fn frame(&mut self) -> Result<Times>;

    /// The frame's RGBA bytes.
    fn picture(&mut self) -> Result<Vec<u8>>;
}

/// Each contender's time to record, to submit, and for the whole frame.
fn race<const N: usize>(rounds: usize, contenders: [&mut dyn Contender; N]) -> Result<[[Timing; 3]; N]> {
    let mut samples = [const { Vec::new() }; N];
    let mut logs = samples.iter_mut();
    let mut sides = contenders.map(|contender| {
        let log = logs.next().expect("there is a log for each");
        move || contender.frame().map(|times| log.push(times))
    });
    interleave(rounds, sides.each_mut().map(|side| side as Side))?;
    let parts: [fn(&Times) -> Duration; 3] = [|times| times.recording, |times| times.submitting, |times| times.frame];
    Ok(samples.map(|log| parts.map(|part| Timing::of(log.iter().rev().take(rounds.max(1)).map(part).collect()))))
}

/// Fails unless the two drew the same, and says how nearly.
fn agreement(ours: &mut dyn Contender, theirs: &mut dyn Contender, tolerance: u8) -> Result<String> {
    let (ours, theirs) = (ours.picture()?, theirs.picture()?);
    let share = differing_share(SIZE, &ours, &theirs, tolerance).max(differing_share(SIZE, &theirs, &ours, tolerance));
    ensure!(share < 0.005, "{:.2}% of the pixels differ", share * 100.0);
    Ok(format!("{:.2}% of pixels differ by over {tolerance}", share * 100.0))
}

fn masks(rounds: usize, options: &Options, host: &WgpuHost, table: &mut Table) -> Result<()> {
    // Each with whether its edges are smooth, and how many times as fast it should be.
    let workloads = [
        ("500 round tiles", workloads::tiles(500, Outline::Circle), true, 7.0),
        ("5,000 round tiles", workloads::tiles(5000, Outline::Circle), true, 7.0),
        ("500 hexagonal tiles", workloads::tiles(500, workloads::hexagon), true, 7.0),
        ("5,000 hexagonal tiles", workloads::tiles(5000, workloads::hexagon), true, 7.0),
        ("500 star tiles", workloads::tiles(500, workloads::star), true, 7.0),
        ("5,000 star tiles", workloads::tiles(5000, workloads::star), true, 7.0),
        ("paths nested 8 deep, hard edges", workloads::nested(8), false, 3.0),
        ("paths nested 8 deep, smooth edges", workloads::nested(8), true, 3.0),
        ("a map of 5,000 fills and strokes, panned and zoomed", vec![Op::Map], true, 2.0),
    ];
    let mut vello = vellos::Vello::new(host)?;
    for (work, ops, smooth, goal) in workloads {
        let (mut ours, mut vello_gpu) =
            (canvas::Ours::new(options, &ops, smooth)?, vellos::VelloGpu::new(host, &ops, smooth));
        vello.set_workload(&ops);
        let names = ["vello", "vello_gpu"];
        let heat = [best_of_two(&mut vello)?, best_of_two(&mut vello_gpu)?];
        let mut results = Vec::new();
        for (index, peer) in [&mut vello as &mut dyn Contender, &mut vello_gpu].into_iter().enumerate() {
            // One that is far behind the other can take seconds a frame, and is not worth racing.
            if heat[index] < 3 * heat[1 - index] {
                // They flatten curves to a quarter of a pixel, which moves an edge pixel by a quarter of its range.
                let check = format!("{}; {} draws", agreement(&mut ours, peer, 64)?, ours.draw_calls);
                let [[.., our_time], [.., their_time]] = race(rounds, [&mut ours, peer])?;
                let against = format!("{} ({}: about {:.0?})", names[index], names[1 - index], heat[1 - index]);
                results.push((their_time.over(our_time), Row::new(work, against, our_time, their_time).check(check)));
            }
        }
        let (_, closest) = results.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("the faster one has raced");
        table.add(closest.goal(Goal::TimesFaster(goal)));
    }
    Ok(())
}

fn best_of_two(contender: &mut dyn Contender) -> Result<Duration> {
    Ok(contender.frame()?.frame.min(contender.frame()?.frame))
}

fn egui(rounds: usize, options: &Options, host: &WgpuHost, table: &mut Table) -> Result<()> {
    let frame = egui_demo::demo_windows(1.0);
    let mut ours = egui_painters::Ours::new(options, Attachment::Unorm, &frame)?;
    let mut theirs = egui_painters::EguiWgpu::new(host, Attachment::Unorm, &frame);
    let check = agreement(&mut ours, &mut theirs, 2)?;
    let [ours, theirs] = race(rounds, [&mut ours, &mut theirs])?;
    let rows = [
        ("CPU time to record", Goal::TimesTheCost(0.5)),
        ("CPU time to record and submit", Goal::None),
        ("a frame", Goal::TimesTheCost(1.0)),
    ];
    for (index, (part, goal)) in rows.into_iter().enumerate().rev() {
        let row = Row::new(format!("egui's demo windows, {part}"), "egui-wgpu", ours[index], theirs[index]);
        table.add(row.goal(goal).check(&check));
    }
    Ok(())
}

fn main() -> Result<()> {
    let Settings { suites, rounds, gpu } = Settings::parse();
    let mut options = Options::default();
    options.gpu = gpu;
    let host = WgpuHost::open(Standalone::headless(options.clone())?.renderer().device_name())?;
    let mut table = Table::start();
    if suites.is_empty() || suites.contains(&Suite::Masks) {
        masks(rounds, &options, &host, &mut table)?;
    }
    if suites.is_empty() || suites.contains(&Suite::Egui) {
        egui(rounds, &options, &host, &mut table)?;
    }
    Ok(())
}
