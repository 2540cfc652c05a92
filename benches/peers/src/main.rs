//! Times the canvas against vello, vello_gpu and egui-wgpu on one Vulkan device.

mod canvas;
mod egui_demo;
mod egui_painters;
// By path, since the package that it belongs to would bring in the demos and all that they need.
#[allow(dead_code)]
#[path = "../../src/lib.rs"]
mod harness;
mod host_pass;
mod vellos;
mod wgpu_host;
mod workloads;

use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use egui_painters::Attachment;
use embrasure::{Msaa, Options, Standalone};
use harness::{Goal, Row, Side, Table, Timing, differing_share, interleave};
use wgpu_host::WgpuHost;
use workloads::{Outline, SIZE};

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

/// Both count from the start of describing the frame.
#[derive(Clone, Copy)]
struct Times {
    /// Until the commands are recorded.
    recording: Duration,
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

/// Each contender's time to record, and for the whole frame.
fn race<const N: usize>(rounds: usize, contenders: [&mut dyn Contender; N]) -> Result<[[Timing; 2]; N]> {
    let mut samples = [const { Vec::new() }; N];
    let mut logs = samples.iter_mut();
    let mut sides = contenders.map(|contender| {
        let log = logs.next().expect("there is a log for each");
        move || contender.frame().map(|times| log.push(times))
    });
    interleave(rounds, sides.each_mut().map(|side| side as Side))?;
    let parts: [fn(&Times) -> Duration; 2] = [|times| times.recording, |times| times.frame];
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
    // Embrasure smooths circles and hexagons by itself, but other paths only with MSAA. vello always smooths.
    let workloads = [
        ("500 round tiles", workloads::tiles(500, Outline::Circle), Msaa::X1, true),
        ("5,000 round tiles", workloads::tiles(5000, Outline::Circle), Msaa::X1, true),
        ("500 hexagonal tiles", workloads::tiles(500, workloads::hexagon), Msaa::X1, true),
        ("5,000 hexagonal tiles", workloads::tiles(5000, workloads::hexagon), Msaa::X1, true),
        ("paths nested 8 deep, hard edges", workloads::nested(8), Msaa::X1, false),
        ("paths nested 8 deep, smooth edges (ours by 4× MSAA)", workloads::nested(8), Msaa::X4, true),
        ("an empty frame (ours with 4× MSAA)", Vec::new(), Msaa::X4, true),
    ];
    for (work, ops, msaa, smooth) in workloads {
        let mut ours = canvas::Ours::new(options, msaa, &ops)?;
        let (mut vello, mut vello_gpu) = (vellos::Vello::new(host, &ops)?, vellos::VelloGpu::new(host, &ops, smooth));
        let [[_, our_time], [_, vello_time], [_, vello_gpu_time]] =
            race(rounds, [&mut ours, &mut vello, &mut vello_gpu])?;
        let (against, their_time, faster): (_, _, &mut dyn Contender) = if vello_time.median < vello_gpu_time.median {
            (format!("vello (vello_gpu: {vello_gpu_time})"), vello_time, &mut vello)
        } else {
            (format!("vello_gpu (vello: {vello_time})"), vello_gpu_time, &mut vello_gpu)
        };
        // They flatten curves to a quarter of a pixel, which moves an edge pixel by a quarter of its range.
        let check = agreement(&mut ours, faster, 64)?;
        let goal = if ops.is_empty() { Goal::None } else { Goal::AtLeast(3.0) };
        table.add(Row::faster(work, against, our_time, their_time).goal(goal).check(check));
    }
    Ok(())
}

fn egui(rounds: usize, options: &Options, host: &WgpuHost, table: &mut Table) -> Result<()> {
    let frame = egui_demo::demo_windows(1.0);
    let mut ours = egui_painters::Ours::new(options, Attachment::Unorm, &frame)?;
    let mut theirs = egui_painters::EguiWgpu::new(host, Attachment::Unorm, &frame);
    let check = agreement(&mut ours, &mut theirs, 2)?;
    let [[our_recording, our_frame], [their_recording, their_frame]] = race(rounds, [&mut ours, &mut theirs])?;
    table.add(
        Row::cost("egui's demo windows, a frame", "egui-wgpu", our_frame, their_frame)
            .goal(Goal::AtMost(1.0))
            .check(&check),
    );
    let recording = Row::cost("egui's demo windows, CPU time to record", "egui-wgpu", our_recording, their_recording);
    table.add(recording.goal(Goal::AtMost(0.5)).check(check));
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
