//! `embrasure sight`

use std::path::PathBuf;

use anyhow::Result;
use embrasure::Extent;
use embrasure_demos::output::{self, Output};
use embrasure_demos::scene;

#[derive(clap::Args)]
pub struct Sight {
    /// A scene with a `fog` key
    scene: PathBuf,
    /// Where the picture goes: white for a cell that is seen, on black
    #[arg(long, value_name = "PNG")]
    out: PathBuf,
    /// Draw this entry of `fog.layers`, counted from 0, in place of the fog's own map
    #[arg(long, value_name = "N")]
    layer: Option<usize>,
}

impl Sight {
    pub fn run(self) -> Result<()> {
        let scene = scene::read(&self.scene)?;
        output::check_apart(&scene.files(), [&self.out])?;
        let fog =
            scene.fog.as_ref().ok_or_else(|| scene.source.error("fog", "is missing, so there is no sight to draw"))?;
        if let Some(layer) = self.layer.filter(|layer| *layer >= fog.layers.len()) {
            let why = format!("has {} layers, so there is no layer {layer}", fog.layers.len());
            return Err(scene.source.error("fog", why));
        }
        let mut seen = fog.seen_cells(&scene)?.swap_remove(self.layer.map_or(0, |layer| layer + 1));
        seen.cells.iter_mut().for_each(|cell| *cell = if *cell == embrasure::fog::VISIBLE { 255 } else { 0 });
        let mut out = Output::create(&self.out)?;
        out.write_grey(Extent::new(seen.width, seen.height), &seen.cells)?;
        out.finish()
    }
}
