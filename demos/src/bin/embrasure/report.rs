//! Percentiles of many frames' profiles, as a table, JSON and CSV.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use embrasure::profile::{FrameProfile, FrameStats};
use embrasure::{Extent, PortalId};
use serde::{Deserialize, Serialize};

/// Portal levels nest 255 deep, and past this their rows are indented no further.
const DEEPEST_INDENT: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Percentiles {
    p50: f64,
    p95: f64,
    p99: f64,
    max: f64,
}

impl Percentiles {
    /// By nearest rank, so each is a time that some frame really took.
    fn of(times: impl Iterator<Item = Option<Duration>>) -> Option<Self> {
        let mut sorted: Vec<_> = times.flatten().collect();
        sorted.sort();
        let rank =
            |percent: usize| Some(milliseconds(*sorted.get((sorted.len() * percent).div_ceil(100).checked_sub(1)?)?));
        Some(Self { p50: rank(50)?, p95: rank(95)?, p99: rank(99)?, max: rank(100)? })
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

#[derive(Clone, Copy, Default)]
struct Times {
    cpu: Option<Duration>,
    gpu: Option<Duration>,
}

/// The times of every frame.
#[derive(Default)]
pub struct Samples {
    /// Name and depth.
    passes: Vec<(String, u32)>,
    /// The whole frame's times, and each pass's.
    frames: Vec<(FrameStats, Times, Vec<Times>)>,
    /// The GPU time, in each frame, of each portal that the camera sees directly.
    portals: HashMap<PortalId, Vec<Option<Duration>>>,
}

impl Samples {
    pub fn add(&mut self, profile: &FrameProfile) {
        let (mut times, mut direct) = (Vec::new(), HashMap::new());
        let mut without_portals = profile.clone();
        without_portals.scopes.clear();
        // The depths of the portals' scopes that the next scope may be inside.
        let mut within = Vec::new();
        for scope in &profile.scopes {
            within.retain(|&depth| depth < scope.depth);
            let Some(portal) = scope.portal else {
                let mut scope = scope.clone();
                scope.depth -= within.len() as u32;
                without_portals.scopes.push(scope);
                continue;
            };
            if within.is_empty() {
                let sum = direct.entry(portal).or_insert(Some(Duration::ZERO));
                *sum = sum.zip(scope.gpu).map(|(sum, span)| sum + span.duration);
            }
            within.push(scope.depth);
        }
        direct.into_iter().for_each(|(portal, time)| self.portals.entry(portal).or_default().push(time));
        for pass in without_portals.passes() {
            let (key, time) = ((pass.name, pass.depth), Times { cpu: Some(pass.cpu), gpu: pass.gpu });
            let place = self.passes.iter().position(|known| *known == key).unwrap_or_else(|| {
                self.passes.push(key);
                self.passes.len() - 1
            });
            times.resize(times.len().max(place + 1), Times::default());
            times[place] = time;
        }
        self.frames.push((profile.stats, Times { cpu: Some(profile.cpu_time()), gpu: profile.gpu_time() }, times));
    }

    pub fn report(&self, device: String, size: Extent, portal_names: Option<&[(PortalId, String)]>) -> Report {
        let portal = |(id, name): &(PortalId, String)| {
            Some(PortalReport { name: name.clone(), gpu_ms: Percentiles::of(self.portals.get(id)?.iter().copied()) })
        };
        let pass = |(place, (name, depth)): (usize, &(String, u32))| {
            let times = || self.frames.iter().filter_map(|(_, _, passes)| passes.get(place));
            let (cpu_ms, gpu_ms) =
                (Percentiles::of(times().map(|time| time.cpu)), Percentiles::of(times().map(|time| time.gpu)));
            PassReport { name: name.clone(), depth: *depth, cpu_ms, gpu_ms }
        };
        let stats = self.frames.last().map(|(stats, ..)| *stats).unwrap_or_default();
        Report {
            device,
            frames: self.frames.len(),
            cpu_ms: Percentiles::of(self.frames.iter().map(|(_, whole, _)| whole.cpu)),
            gpu_ms: Percentiles::of(self.frames.iter().map(|(_, whole, _)| whole.gpu)),
            passes: self.passes.iter().enumerate().map(pass).collect(),
            portals: portal_names.map(|names| names.iter().filter_map(portal).collect()),
            size: [size.width, size.height],
            views: stats.views,
            draw_calls: stats.draw_calls,
            triangles: stats.triangles,
            gpu_bytes: stats.gpu_bytes,
            hidden_portals: stats.hidden_portals,
            hidden_objects: stats.hidden_objects,
            lamps: stats.lamps,
            beams: stats.beams,
            shadow_maps_drawn: stats.shadow_maps_drawn,
            shadow_bytes: stats.shadow_bytes,
        }
    }

    /// The only text in it is Embrasure's own pass names, none of which needs quoting.
    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        let columns: String =
            self.passes.iter().map(|(name, _)| format!(",{0}_cpu_ms,{0}_gpu_ms", name.replace(' ', "_"))).collect();
        writeln!(out, "frame,views,draw_calls,triangles,gpu_bytes,cpu_ms,gpu_ms{columns}")?;
        for (frame, (stats, whole, passes)) in self.frames.iter().enumerate() {
            write!(out, "{frame},{},{},{},{}", stats.views, stats.draw_calls, stats.triangles, stats.gpu_bytes)?;
            let passes = (0..self.passes.len()).map(|place| passes.get(place).copied().unwrap_or_default());
            for time in [*whole].into_iter().chain(passes).flat_map(|times| [times.cpu, times.gpu]) {
                write!(out, ",{}", time.map(|time| milliseconds(time).to_string()).unwrap_or_default())?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
struct PassReport {
    name: String,
    #[serde(default)]
    depth: u32,
    cpu_ms: Option<Percentiles>,
    gpu_ms: Option<Percentiles>,
}

#[derive(Serialize, Deserialize)]
struct PortalReport {
    name: String,
    gpu_ms: Option<Percentiles>,
}

/// What `--json` writes and `--baseline` reads.
#[derive(Serialize, Deserialize)]
pub struct Report {
    device: String,
    frames: usize,
    cpu_ms: Option<Percentiles>,
    gpu_ms: Option<Percentiles>,
    passes: Vec<PassReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    portals: Option<Vec<PortalReport>>,
    #[serde(default)]
    size: [u32; 2],
    #[serde(default)]
    views: u32,
    #[serde(default)]
    draw_calls: u32,
    #[serde(default)]
    triangles: u64,
    #[serde(default)]
    gpu_bytes: u64,
    #[serde(default)]
    hidden_portals: u32,
    #[serde(default)]
    hidden_objects: u64,
    #[serde(default)]
    lamps: u32,
    #[serde(default)]
    beams: u32,
    #[serde(default)]
    shadow_maps_drawn: u32,
    #[serde(default)]
    shadow_bytes: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Table {
    Gpu,
    Cpu,
    Portals,
}

impl Report {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
            .with_context(|| format!("{} is not what `embrasure profile --json` writes", path.display()))
    }

    /// The rows of one table, each with its indent.
    fn rows(&self, table: Table) -> Vec<(usize, &str, Option<Percentiles>)> {
        if table == Table::Portals {
            return self.portals.iter().flatten().map(|portal| (0, portal.name.as_str(), portal.gpu_ms)).collect();
        }
        let choose = |gpu_ms, cpu_ms| if table == Table::Gpu { gpu_ms } else { cpu_ms };
        let passes = self
            .passes
            .iter()
            .map(|pass| (1 + pass.depth as usize, pass.name.as_str(), choose(pass.gpu_ms, pass.cpu_ms)));
        [(0, "frame", choose(self.gpu_ms, self.cpu_ms))].into_iter().chain(passes).collect()
    }

    pub fn print(&self, out: &mut impl Write, baseline: Option<&Self>) -> io::Result<()> {
        let Self { device, frames, size: [width, height], views, draw_calls, triangles, .. } = self;
        writeln!(out, "{frames} frames of {width}x{height} on {device}")?;
        writeln!(
            out,
            "{views} views, {draw_calls} draws, {triangles} triangles, {:.1} MiB",
            self.gpu_bytes as f64 / f64::from(1 << 20)
        )?;
        let Self { hidden_portals, hidden_objects, lamps, beams, shadow_maps_drawn, .. } = self;
        write!(out, "{hidden_portals} portals and {hidden_objects} objects hidden; ")?;
        writeln!(out, "{lamps} lamps, {beams} beams, {shadow_maps_drawn} shadow maps drawn")?;
        if let Some(other) = baseline.filter(|other| (&other.device, other.size) != (device, self.size)) {
            log::warn!("the baseline was drawn at {}x{} on {}", other.size[0], other.size[1], other.device);
        }
        let by_portal = self.portals.is_some().then_some(("GPU ms through each portal", Table::Portals));
        for (title, table) in [("GPU ms", Table::Gpu), ("CPU ms", Table::Cpu)].into_iter().chain(by_portal) {
            let comparison = if baseline.is_some() { "  baseline p50   change" } else { "" };
            writeln!(out, "\n{title:<28}{:>10}{:>10}{:>10}{:>10}{comparison}", "p50", "p95", "p99", "max")?;
            for (depth, name, times) in self.rows(table) {
                let label =
                    format!("{}{}", "  ".repeat(depth.min(DEEPEST_INDENT)), name.replace(char::is_control, " "));
                let Some(Percentiles { p50, p95, p99, max }) = times else {
                    // Planning has no GPU time to miss, but a frame or a level that could not be timed has.
                    if depth != 1 {
                        writeln!(out, "{label:<28}  unavailable on this device")?;
                    }
                    continue;
                };
                write!(out, "{label:<28}{p50:>10.3}{p95:>10.3}{p99:>10.3}{max:>10.3}")?;
                let before = baseline
                    .and_then(|other| other.rows(table).into_iter().find(|row| row.1 == name)?.2)
                    .filter(|before| before.p50 > 0.0);
                if let Some(before) = before {
                    write!(out, "{:>14.3}{:>+8.1}%", before.p50, (p50 / before.p50 - 1.0) * 100.0)?;
                }
                writeln!(out)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_times_that_frames_really_took() {
        let times = (1..=200).rev().map(|count| Some(Duration::from_millis(count)));
        assert_eq!(Percentiles::of(times), Some(Percentiles { p50: 100.0, p95: 190.0, p99: 198.0, max: 200.0 }));
        assert_eq!(Percentiles::of([None, None].into_iter()), None);
    }
}
