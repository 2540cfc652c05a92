//! Runs the benchmarks that need no wgpu. `scripts/bench` runs these and the peers'.

mod animation;
mod blur;
mod levels;
mod masks;
mod portals;
mod raw;
mod rooms;
mod sight;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use embrasure::{Msaa, Options};
use embrasure_benches::Table;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Suite {
    Levels,
    Portals,
    Animation,
    Masks,
    Blur,
    Sight,
}

/// Prints a table of ratios, each from two sides that took turns in this run
#[derive(Parser)]
struct Settings {
    /// The suites to run [default: all]
    suites: Vec<Suite>,
    /// A scene file for the level and portal suites, in place of the generated ones; may be repeated
    #[arg(long = "scene", value_name = "FILE")]
    scenes: Vec<PathBuf>,
    /// A MovingAI map for the sight suite, in place of the generated ones; may be repeated
    #[arg(long = "map", value_name = "FILE")]
    maps: Vec<PathBuf>,
    /// A glTF file for the animation suite, in place of the generated figure; it plays its first clip
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The seed of the generated levels
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many times each side is timed
    #[arg(long, default_value_t = 21)]
    rounds: usize,
    /// Part of the name of the device to use
    #[arg(long, value_name = "NAME")]
    gpu: Option<String>,
}

impl Settings {
    /// The options of every renderer that is timed.
    fn options(&self) -> Options {
        let mut options = Options::default().msaa(Msaa::X1);
        options.gpu.clone_from(&self.gpu);
        options
    }
}

/// Measures, and adds its rows.
type Run = fn(&Settings, &mut Table) -> anyhow::Result<()>;

const SUITES: &[(Suite, Run)] = &[
    (Suite::Levels, levels::run),
    (Suite::Portals, portals::run),
    (Suite::Animation, animation::run),
    (Suite::Masks, masks::run),
    (Suite::Blur, blur::run),
    (Suite::Sight, sight::run),
];

fn main() -> ExitCode {
    let settings = Settings::parse();
    embrasure_demos::cli::run(|| {
        let mut table = Table::start();
        let mut chosen =
            SUITES.iter().filter(|(suite, _)| settings.suites.is_empty() || settings.suites.contains(suite));
        chosen.try_for_each(|(_, run)| run(&settings, &mut table))
    })
}
