//! `embrasure render`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use embrasure::{Extent, Standalone};
use embrasure_demos::cli::DrawFlags;
use embrasure_demos::output::{self, Output};
use embrasure_demos::stage::{Document, Stage};
use serde_json::json;

#[derive(clap::Args)]
pub struct Render {
    /// A scene, a .gltf or .glb model, or an .svg
    file: PathBuf,
    /// Where the picture goes: a PNG, or a JPEG if it is named .jpg
    #[arg(long, value_name = "PNG")]
    out: PathBuf,
    /// Also draw each pixel coloured by its portal level and mask depth
    #[arg(long, value_name = "PNG")]
    stencil: Option<PathBuf>,
    /// Also write counts of views, draws, triangles and memory
    #[arg(long, value_name = "JSON")]
    stats: Option<PathBuf>,
    #[command(flatten)]
    draw: DrawFlags,
}

/// A renderer with no window, and `file` loaded for a picture of the size returned. No output may replace what it reads.
pub fn open<'a>(
    file: &Path,
    flags: &DrawFlags,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(Standalone, Stage, Extent)> {
    let document = Document::read(file)?;
    output::check_apart(&document.files(), outputs)?;
    let size = flags.size.unwrap_or(document.size());
    let mut gpu = Standalone::headless(flags.options())?;
    let mut stage = Stage::load(&document, size, flags.fog_mode(), gpu.resources())?;
    stage.occlusion = !flags.no_occlusion;
    Ok((gpu, stage, size))
}

impl Render {
    pub fn run(self) -> Result<()> {
        let (mut gpu, stage, size) =
            open(&self.file, &self.draw, [&self.out].into_iter().chain(&self.stencil).chain(&self.stats))?;
        let mut draw = |path, frame| -> Result<_> {
            let mut out = Output::create(path)?;
            let picture =
                gpu.render_to_image(size, &frame).with_context(|| format!("cannot draw {}", self.file.display()))?;
            let stats = picture.stats;
            out.write_picture(picture).map(|()| (out, stats))
        };
        let (picture, stats) = draw(&self.out, stage.frame())?;
        let mut outputs = vec![picture];
        if let Some(path) = &self.stencil {
            outputs.push(draw(path, stage.frame().show_stencil(true))?.0);
        }
        if let Some(path) = &self.stats {
            let (renderer, mut out) = (gpu.renderer(), Output::create(path)?);
            let report = json!({
                "device": renderer.device_name(),
                "depth_format": renderer.depth_format().to_string(),
                "views": stats.views,
                "deepest_level": stats.deepest_level,
                "hidden_portals": stats.hidden_portals,
                "hidden_objects": stats.hidden_objects,
                "lamps": stats.lamps,
                "beams": stats.beams,
                "lights_dropped": stats.lights_dropped,
                "shadow_texels": stats.shadow_texels,
                "shadow_maps_drawn": stats.shadow_maps_drawn,
                "shadow_bytes": stats.shadow_bytes,
                "draw_calls": stats.draw_calls,
                "ui_draw_calls": stats.ui_draw_calls,
                "triangles": stats.triangles,
                "gpu_bytes": stats.gpu_bytes,
                "attachment_bytes": stats.attachment_bytes,
            });
            writeln!(out, "{report:#}")?;
            outputs.push(out);
        }
        gpu.close()?;
        outputs.into_iter().try_for_each(Output::finish)
    }
}
