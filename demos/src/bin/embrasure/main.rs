//! The `embrasure` command.

mod devices;
mod profile;
mod render;
mod report;
mod sight;
mod view;
mod watch;

use std::process::ExitCode;

use clap::Parser;

/// Draws, shows and profiles scenes of portals, UI masks and fog of war
#[derive(Parser)]
#[command(name = "embrasure", version)]
enum Command {
    /// Draw one frame to a PNG, with no window
    Render(render::Render),
    /// Show a file in a window with a movable camera, and reload it when it is saved
    View(view::View),
    /// Time many frames, with no window
    Profile(profile::Profile),
    /// Draw the cells that a scene's viewers see, a pixel each; needs no Vulkan
    Sight(sight::Sight),
    /// List each device, what would be used on it, and why one is unfit
    Devices,
}

fn main() -> ExitCode {
    let command = Command::parse();
    embrasure_demos::cli::run(|| match command {
        Command::Render(render) => render.run(),
        Command::View(view) => view.run(),
        Command::Profile(profile) => profile.run(),
        Command::Sight(sight) => sight.run(),
        Command::Devices => devices::run(),
    })
}
