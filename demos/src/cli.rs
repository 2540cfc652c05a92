//! The flags of whatever draws, and how every executable starts and ends.

use std::io::Write;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use embrasure::fog::FogMode;
use embrasure::{DepthFormat, Extent, Msaa, Options, PortalClip};

use crate::interrupt;

/// Runs `main`, with warnings and any error on standard error. Wrong usage has exited with status 2 before this.
pub fn run(main: impl FnOnce() -> anyhow::Result<()>) -> ExitCode {
    let quiet_libraries = env_logger::Env::default().default_filter_or("error,embrasure=warn,usvg=warn");
    env_logger::Builder::from_env(quiet_libraries)
        .format(|out, record| {
            writeln!(out, "{}: {}", if record.level() == log::Level::Warn { "warning" } else { "note" }, record.args())
        })
        .init();
    interrupt::listen();
    let Err(error) = main() else {
        return if interrupt::requested() { interrupt::STATUS.into() } else { ExitCode::SUCCESS };
    };
    // Whoever closed the pipe has read all that they wanted.
    if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Samples {
    #[value(name = "1")]
    One,
    #[value(name = "2")]
    Two,
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Depth {
    D24s8,
    D32s8,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Clip {
    Distance,
    Oblique,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Fog {
    Surface,
    Screen,
}

// The flags of whatever draws. A doc comment here would replace each command's own in `--help`.
#[expect(missing_docs)]
#[derive(Args, Clone, Debug)]
pub struct DrawFlags {
    /// The picture's size in pixels [default: the scene's, or 1280x720]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<Extent>,
    /// Samples for each pixel
    #[arg(long, default_value = "4")]
    msaa: Samples,
    /// Part of the name of the device to use; `embrasure devices` lists them
    #[arg(long, value_name = "NAME")]
    gpu: Option<String>,
    /// The depth-stencil format [default: d24s8 where the device has it]
    #[arg(long, ignore_case = true)]
    depth_format: Option<Depth>,
    /// How a view is cut at its exit [default: distance where the device has it]
    #[arg(long, ignore_case = true)]
    portal_clip: Option<Clip>,
    /// Whether materials apply the fog, or a pass over the screen
    #[arg(long, default_value = "surface", ignore_case = true)]
    fog_mode: Fog,
    /// Draw the portals and objects that others hide, too
    #[arg(long)]
    pub no_occlusion: bool,
    /// Run the validation layer with synchronization checks, and fail on any error
    #[arg(long)]
    validate: bool,
}

/// The size of a picture for which nothing gives one.
pub const DEFAULT_SIZE: Extent = Extent::new(1280, 720);

impl DrawFlags {
    /// The renderer's options.
    pub fn options(&self) -> Options {
        let mut options = Options::default().validate(self.validate);
        options.msaa = match self.msaa {
            Samples::One => Msaa::X1,
            Samples::Two => Msaa::X2,
            Samples::Four => Msaa::X4,
            Samples::Eight => Msaa::X8,
        };
        options.depth_format = self.depth_format.map(|format| match format {
            Depth::D24s8 => DepthFormat::D24S8,
            Depth::D32s8 => DepthFormat::D32S8,
        });
        options.portal_clip = self.portal_clip.map(|clip| match clip {
            Clip::Distance => PortalClip::Distance,
            Clip::Oblique => PortalClip::Oblique,
        });
        options.gpu.clone_from(&self.gpu);
        options
    }

    /// How fog is applied.
    pub fn fog_mode(&self) -> FogMode {
        match self.fog_mode {
            Fog::Surface => FogMode::Surface,
            Fog::Screen => FogMode::Screen,
        }
    }
}

fn parse_size(text: &str) -> Result<Extent, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(Extent::new(side(width)?, side(height)?)));
    size.ok_or_else(|| "expected a width and a height above zero, such as 1280x720".into())
}
