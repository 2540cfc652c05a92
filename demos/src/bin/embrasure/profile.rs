//! `embrasure profile`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use embrasure::profile::{ProfileDetail, Trace};
use embrasure_demos::cli::DrawFlags;
use embrasure_demos::interrupt;
use embrasure_demos::output::Output;
use indicatif::{ProgressBar, ProgressStyle};

use crate::report::{Report, Samples};

#[derive(clap::Args)]
pub struct Profile {
    /// A scene, a .gltf or .glb model, or an .svg
    file: PathBuf,
    /// How many frames to time
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    frames: u64,
    /// How many frames to draw first, while pipelines compile and clocks rise
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(..=1_000_000))]
    warm_up: u64,
    /// Write the percentiles
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write a row for each frame
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a trace that Perfetto opens
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Compare with what --json wrote in an earlier run
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Keep the shadows that still hold, as a game would; otherwise all are drawn in every frame
    #[arg(long)]
    keep_shadows: bool,
    /// Time each portal that the camera sees directly, with all that shows through it
    #[arg(long)]
    by_portal: bool,
    #[command(flatten)]
    draw: DrawFlags,
}

impl Profile {
    pub fn run(self) -> Result<()> {
        let baseline = self.baseline.as_deref().map(Report::read).transpose()?;
        let outputs = [&self.json, &self.csv, &self.trace].into_iter().flatten();
        let (mut gpu, stage, size) = crate::render::open(&self.file, &self.draw, outputs)?;
        let device = gpu.renderer().device_name().to_owned();
        let [mut json, mut csv] = [
            self.json.as_deref().map(Output::create).transpose()?,
            self.csv.as_deref().map(Output::create).transpose()?,
        ];
        let mut trace = self.trace.as_deref().map(|path| Output::trace(path, &device)).transpose()?;

        if self.by_portal {
            gpu.renderer().set_profile_detail(ProfileDetail::Portals);
        }

        let total = self.warm_up + self.frames;
        let progress = ProgressBar::new(total)
            .with_style(ProgressStyle::with_template("{bar:40} {pos}/{len} frames, {eta} left")?);
        let mut samples = Samples::default();
        for frame in 0..total {
            gpu.renderer().set_profiling(frame >= self.warm_up);
            gpu.render_offscreen(size, &stage.frame().redraw_shadows(!self.keep_shadows))
                .with_context(|| format!("cannot draw {}", self.file.display()))?;
            let interrupted = interrupt::requested();
            if frame + 1 == total || interrupted {
                gpu.wait_idle()?;
            }
            for profile in gpu.renderer().take_profiles() {
                trace.iter_mut().try_for_each(|trace| trace.add(&profile))?;
                samples.add(&profile);
            }
            if interrupted {
                progress.finish_and_clear();
                return trace.map_or(Ok(()), |trace| trace.finish()?.finish());
            }
            progress.inc(1);
            // The bar shows only on a terminal; a log gets a line for each tenth of a long run.
            if progress.is_hidden()
                && progress.elapsed().as_secs() >= 5
                && (frame + 1) * 10 / total > frame * 10 / total
            {
                eprintln!("{}/{total} frames", frame + 1);
            }
        }
        progress.finish_and_clear();
        gpu.close()?;

        let report = samples.report(device, size, self.by_portal.then_some(&stage.portal_names));
        json.iter_mut().try_for_each(|out| writeln!(out, "{:#}", serde_json::json!(report)))?;
        csv.iter_mut().try_for_each(|out| samples.write_csv(out))?;
        [json, csv, trace.map(Trace::finish).transpose()?].into_iter().flatten().try_for_each(Output::finish)?;
        Ok(report.print(&mut std::io::stdout(), baseline.as_ref())?)
    }
}
