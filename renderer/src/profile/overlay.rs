//! The profiler's overlay: a graph of frame times, and what each pass costs.

use std::collections::VecDeque;
use std::time::Duration;

use glam::Vec2;

use crate::color::Color;
use crate::timing::{FrameProfile, FrameStats, Pass};
use crate::ui::{Canvas, Font, Rect, Shape, Text};

const WIDTH: f32 = 264.0;
const MARGIN: f32 = 16.0;
const PADDING: f32 = 12.0;
const GRAPH_HEIGHT: f32 = 40.0;
const ROW_HEIGHT: f32 = 15.0;
/// The frames in the graph, two units each.
const HISTORY: usize = 120;
const MAX_ROWS: usize = 14;
/// Numbers are the means over this long, since ones that change every frame cannot be read.
const REFRESH: Duration = Duration::from_millis(400);

const PANEL: Color = Color::rgba8(0x16, 0x1d, 0x2b, 0xe8);
const INK: Color = Color::hex(0xf2f5fa);
const FAINT_INK: Color = Color::hex(0x9fadc4);
const FRAME: Color = Color::hex(0x354565);
const GPU: Color = Color::hex(0x3fe0c5);
const CPU: Color = Color::hex(0xffc14d);

/// In milliseconds.
#[derive(Clone, Copy, Default)]
struct Times {
    cpu: f32,
    /// `None` where the device cannot measure it.
    gpu: Option<f32>,
}

fn milliseconds(time: Duration) -> f32 {
    time.as_secs_f32() * 1000.0
}

/// Collects profiles, and paints a graph of frame times and the cost of each pass in a canvas's top right corner.
#[derive(Default)]
pub struct Overlay {
    intervals: VecDeque<f32>,
    totals: VecDeque<Times>,
    /// Since the numbers were last refreshed.
    recent_intervals: Vec<Duration>,
    recent_passes: Vec<Vec<Pass>>,
    interval: f32,
    rows: Vec<(String, u32, Times)>,
    stats: FrameStats,
}

impl Overlay {
    /// Takes in the time since the last frame, and the profiles that have completed in it.
    pub fn record<'a>(&mut self, interval: Duration, profiles: impl IntoIterator<Item = &'a FrameProfile>) {
        remember(&mut self.intervals, milliseconds(interval));
        self.recent_intervals.push(interval);
        for profile in profiles {
            remember(
                &mut self.totals,
                Times { cpu: milliseconds(profile.cpu_time()), gpu: profile.gpu_time().map(milliseconds) },
            );
            self.recent_passes.push(profile.passes());
            self.stats = profile.stats;
        }
        let elapsed: Duration = self.recent_intervals.iter().sum();
        if elapsed >= REFRESH || self.rows.is_empty() {
            self.interval = milliseconds(elapsed) / self.recent_intervals.len() as f32;
            self.recent_intervals.clear();
            self.refresh_rows();
        }
    }

    fn refresh_rows(&mut self) {
        let frames = std::mem::take(&mut self.recent_passes);
        let Some(latest) = frames.last() else { return };
        let mean = |pass: &Pass| {
            let same: Vec<_> = frames
                .iter()
                .flatten()
                .filter(|other| (&other.name, other.depth) == (&pass.name, pass.depth))
                .collect();
            let mean = |total: Duration| milliseconds(total) / same.len() as f32;
            let gpu = same.iter().map(|pass| pass.gpu).sum::<Option<Duration>>();
            Times { cpu: mean(same.iter().map(|pass| pass.cpu).sum()), gpu: gpu.map(mean) }
        };
        // Deeply nested scopes give way first, as their parents include them.
        let fits = |depth: &u32| latest.iter().filter(|pass| pass.depth <= *depth).count() <= MAX_ROWS;
        let deepest = (1..MAX_ROWS as u32).take_while(fits).last().unwrap_or(0);
        let shown = latest.iter().filter(|pass| pass.depth <= deepest).take(MAX_ROWS);
        self.rows = shown.map(|pass| (pass.name.clone(), pass.depth, mean(pass))).collect();
    }

    /// Paints it above all else on the canvas, in the canvas's current units. It takes no hits and uses no stencil.
    pub fn draw(&self, canvas: &mut Canvas) {
        let height = 2.0 * PADDING + 28.0 + GRAPH_HEIGHT + ROW_HEIGHT * (self.rows.len() as f32 + 5.4);
        let screen = canvas.visible_rect();
        let panel = Rect::new(screen.max.x - WIDTH - MARGIN, screen.min.y + MARGIN, WIDTH, height);
        let Rect { min, max } = panel.inset(PADDING);
        canvas.push_layer(i32::MAX);
        canvas.fill(Shape::rounded_rect(panel, 14.0), PANEL);
        canvas.fill(Text::new(format!("{:.1} ms", self.interval), 20.0).at(min - Vec2::Y * 2.0), INK);
        let rate = format!("{:.0} frames a second", 1000.0 / self.interval.max(0.01));
        canvas.fill(Text::new(rate, 12.0).anchor(Vec2::X).at(Vec2::new(max.x, min.y + 5.0)), FAINT_INK);
        let graph = Rect::new(min.x, min.y + 28.0, max.x - min.x, GRAPH_HEIGHT);
        self.graph(canvas, graph);

        let row = |index: f32| Rect::new(min.x, graph.max.y + ROW_HEIGHT * (index + 0.3), max.x - min.x, ROW_HEIGHT);
        columns(canvas, row(0.0), [("pass", FAINT_INK), ("CPU", CPU), ("GPU", GPU)]);
        let whole = self.rows.iter().filter(|row| row.1 == 0).filter_map(|row| row.2.gpu).sum::<f32>().max(1e-3);
        for (index, (name, depth, times)) in self.rows.iter().enumerate() {
            let line = row(index as f32 + 1.0);
            let share = times.gpu.map_or(0.0, |gpu| (gpu / whole).min(1.0));
            canvas.fill(
                Rect::new(line.min.x, line.min.y + 1.0, line.size().x * share, ROW_HEIGHT - 1.0),
                GPU.with_alpha(0.14),
            );
            let name = format!("{:indent$}{name:.20}", "", indent = *depth as usize);
            let gpu = times.gpu.map_or("n/a".into(), |gpu| format!("{gpu:.2}"));
            columns(canvas, line, [(&name, INK), (&format!("{:.2}", times.cpu), INK), (&gpu, INK)]);
        }
        let FrameStats {
            views, draw_calls, triangles, hidden_portals, hidden_objects, lamps, beams, gpu_bytes, ..
        } = self.stats;
        let counts = format!(
            "views {views} · draws {draw_calls} · triangles {triangles}\nhidden: portals {hidden_portals} · objects {hidden_objects}\n\
             lamps {lamps} · beams {beams} · shadow maps drawn {}\n{} MiB of GPU memory",
            self.stats.shadow_maps_drawn,
            gpu_bytes >> 20
        );
        canvas.fill(Text::new(counts, 12.0).at(row(self.rows.len() as f32 + 1.4).min), FAINT_INK);
        canvas.pop();
    }

    fn graph(&self, canvas: &mut Canvas, area: Rect) {
        // One slow frame is cut off at the top, and does not flatten the rest.
        let top = (2.0 * self.interval).max(1.0).log2().ceil().exp2();
        canvas.fill(area, Color::BLACK.with_alpha(0.35));
        let mut bars = |times: &mut dyn DoubleEndedIterator<Item = f32>, color: Color| {
            let width = area.size().x / HISTORY as f32;
            for (age, time) in times.rev().enumerate() {
                let height = area.size().y * (time / top).min(1.0);
                canvas
                    .fill(Rect::new(area.max.x - width * (age + 1) as f32, area.max.y - height, width, height), color);
            }
        };
        bars(&mut self.intervals.iter().copied(), FRAME);
        bars(&mut self.totals.iter().map(|times| times.gpu.unwrap_or(0.0)), GPU.with_alpha(0.75));
        bars(&mut self.totals.iter().map(|times| times.cpu), CPU);
        canvas.fill(Text::new(format!("{top} ms"), 10.0).at(area.min + Vec2::new(3.0, 1.0)), FAINT_INK);
    }
}

fn remember<T>(history: &mut VecDeque<T>, latest: T) {
    history.push_back(latest);
    history.drain(..history.len().saturating_sub(HISTORY));
}

/// A name at the left and two numbers at the right.
fn columns(canvas: &mut Canvas, row: Rect, cells: [(&str, Color); 3]) {
    let places = [(row.min.x + 2.0, 0.0), (row.max.x - 50.0, 1.0), (row.max.x - 2.0, 1.0)];
    for ((text, color), (x, anchor)) in cells.into_iter().zip(places) {
        let text = Text::new(text, 11.0).font(&Font::monospace());
        canvas.fill(text.anchor(Vec2::new(anchor, 0.5)).at(Vec2::new(x, row.center().y)), color);
    }
}
