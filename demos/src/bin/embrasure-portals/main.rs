//! Portals to walk, fall and throw cubes through, with masked signs and a minimap under fog of war.

mod cubes;
mod exploration;
mod flashlight;
mod game;
mod gun;
mod hud;
mod level;
mod look;
mod minimap;
mod physics;
mod walkers;

use std::process::ExitCode;

use clap::Parser;
use embrasure_demos::app::{self, AppFlags};
use embrasure_demos::cli;

use crate::game::{Game, Settings};
use crate::level::Place;

/// Portals to walk, fall and throw cubes through, with masked signs and a minimap under fog of war
#[derive(Parser)]
#[command(name = "embrasure-portals", version)]
struct Flags {
    /// Where to start; the keys 1 to 7 go there too
    #[arg(long, default_value = "courtyard", ignore_case = true)]
    place: Place,
    /// How many portals a ray may pass, up to 255; - and + change it
    #[arg(long, value_name = "N", default_value_t = 12)]
    depth: u8,
    /// Tint each stencil level; L switches it
    #[arg(long)]
    levels: bool,
    #[command(flatten)]
    app: AppFlags,
}

fn main() -> ExitCode {
    let Flags { place, depth, levels, app } = Flags::parse();
    let settings = Settings { depth, levels, fog: Some(app.draw.fog_mode()), help: true };
    cli::run(|| app::run("Embrasure: portals", &app, |resources| Game::new(place, settings, resources)))
}

#[test]
fn after_its_warm_up_a_walk_makes_no_pipeline() {
    use app::KeyCode::*;
    let Flags { place, depth, levels, app } =
        Flags::parse_from(["portals", "--size=320x180", "--msaa=1", "--validate"]);
    let settings = Settings { depth, levels, fog: Some(app.draw.fog_mode()), help: true };
    let stroll = [KeyW, KeyF, KeyW, KeyQ, ArrowLeft, KeyT, KeyW, KeyE, KeyW, KeyG, KeyR, KeyL];
    let keys = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7].map(|place| [&[place][..], &stroll].concat());
    assert_eq!(
        app::pipelines_missed(&app, &keys.concat(), |resources| Game::new(place, settings, resources)).unwrap(),
        0
    );
}
