//! A strategy game's fog of war: 1,000 units, cliffs, brush and a door, alone or from a server with no GPU.

mod game;
mod net;
mod session;
mod view;

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Parser;
use embrasure_demos::app::{self, AppFlags};
use embrasure_demos::cli;
use embrasure_demos::maps::read_map;

use crate::game::Game;
use crate::game::land::Land;
use crate::net::Server;
use crate::session::Session;
use crate::view::View;

/// A strategy game's fog of war: 1,000 units, cliffs, brush and a door
#[derive(Parser)]
#[command(name = "embrasure-fog", version)]
struct Flags {
    /// Play on a MovingAI map, or on an image whose dark pixels are walls
    #[arg(long, value_name = "FILE", conflicts_with = "connect")]
    map: Option<PathBuf>,
    /// Run the game for clients, with no window and no Vulkan; --frames then counts its ticks [default: 127.0.0.1:5840]
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "127.0.0.1:5840")]
    #[arg(value_parser = parse_address, conflicts_with_all = ["connect", "screenshot", "trace"])]
    serve: Option<SocketAddr>,
    /// Show the game that is served at HOST:PORT
    #[arg(long, value_name = "ADDRESS", value_parser = parse_address)]
    connect: Option<SocketAddr>,
    #[command(flatten)]
    app: AppFlags,
}

/// Prefers IPv4, so that `localhost` finds a server at the default address.
fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let addresses =
        text.to_socket_addrs().map_err(|error| format!("{error}; write HOST:PORT, as in 127.0.0.1:5840"))?;
    addresses.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "that host has no address".into())
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    cli::run(|| {
        if let Some(address) = flags.serve {
            let server = Server::listen(new_game(&flags)?, address)?;
            eprintln!("serving; join with: embrasure-fog --connect {}", server.address);
            return server.run(flags.app.frames);
        }
        flags.app.check_outputs(flags.map.as_slice())?;
        let session = match flags.connect {
            Some(server) => Session::remote(server)?,
            None => Session::local(new_game(&flags)?),
        };
        app::run("Embrasure: fog of war", &flags.app, |resources| {
            View::new(session, flags.app.draw.fog_mode(), resources)
        })
    })
}

fn new_game(flags: &Flags) -> Result<Game> {
    let land = match &flags.map {
        Some(path) => Land::from_map(&read_map(path)?).with_context(|| path.display().to_string())?,
        None => Land::generated()?,
    };
    Game::new(Arc::new(land))
}

#[test]
fn after_its_warm_up_a_walk_makes_no_pipeline() {
    use app::KeyCode::*;
    let flags = Flags::parse_from(["fog", "--size=320x180", "--msaa=1", "--validate"]);
    let session = Session::local(new_game(&flags).unwrap());
    let keys = [KeyW, KeyD, KeyB, KeyD, KeyE, KeyW, F3].repeat(4);
    let missed =
        app::pipelines_missed(&flags.app, &keys, |resources| View::new(session, flags.app.draw.fog_mode(), resources));
    assert_eq!(missed.unwrap(), 0);
}
