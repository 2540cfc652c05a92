//! What masks, text and SVG cost, each against a simpler case. `benches/peers` compares with other renderers.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use embrasure::glam::Vec2;
use embrasure::ui::{Gradient, Image, Path, Rect, SoftMask, Sprite, Text};
use embrasure::{Canvas, Color, Extent, Frame, Shape, Standalone, Svg};
use embrasure_benches::{Goal, Row, Table, Timing, interleave};

const SIZE: Extent = Extent::new(1280, 720);
const COUNTS: [usize; 2] = [10_000, 1_000];

fn star(tile: Rect) -> Shape {
    let corner = |index: u8| Vec2::from_angle(std::f32::consts::TAU * 0.4 * f32::from(index));
    Path::polygon((0..5).map(|index| tile.center() + corner(index) * tile.size() / 2.0)).into()
}

struct Tiles {
    gpu: Standalone,
    tiles: Vec<(Shape, Rect)>,
    times: Vec<Duration>,
    draw_calls: u32,
}

impl Tiles {
    fn new(settings: &crate::Settings, count: usize, mask: fn(Rect) -> Shape) -> Result<Self> {
        let mut gpu = Standalone::headless(settings.options())?;
        gpu.renderer().set_profiling(true);
        let tiles = (0..count).map(|index| Rect::new((index % 140) as f32 * 9.0, (index / 140) as f32 * 9.0, 8.0, 8.0));
        Ok(Self { gpu, tiles: tiles.map(|tile| (mask(tile), tile)).collect(), times: Vec::new(), draw_calls: 0 })
    }

    fn frame(&mut self) -> Result<()> {
        let (start, mut canvas) = (Instant::now(), Canvas::new());
        for (mask, tile) in &self.tiles {
            canvas.masked(mask, |canvas| canvas.fill(*tile, Color::WHITE));
        }
        let recording = start.elapsed();
        self.draw_calls = self.gpu.render_offscreen(SIZE, &Frame::default().ui(&canvas))?.ui_draw_calls;
        self.gpu.wait_idle()?;
        let profile = self.gpu.renderer().take_profiles().pop().context("the frame has no profile")?;
        let compiling =
            profile.scopes.iter().find(|scope| scope.name == "compile ui").context("nothing was compiled")?;
        self.times.push(recording + compiling.cpu.duration);
        Ok(())
    }
}

pub fn run(settings: &crate::Settings, table: &mut Table) -> Result<()> {
    for (name, mask) in [("round", Shape::ellipse as fn(Rect) -> Shape), ("star", star)] {
        let (mut many, mut few) = (Tiles::new(settings, COUNTS[0], mask)?, Tiles::new(settings, COUNTS[1], mask)?);
        interleave(settings.rounds, [&mut || many.frame(), &mut || few.frame()])?;
        let work = format!("record and compile {} {name} tiles", COUNTS[0]);
        let row = Row::new(work, format!("{} of them", COUNTS[1]), Timing::of(many.times), Timing::of(few.times));
        table
            .add(row.goal(Goal::TimesTheCost(12.0)).check(format!("{} and {} draws", many.draw_calls, few.draw_calls)));
    }
    soft_tiles(settings, table)?;
    css_classes(settings, table)?;
    text(settings, table)
}

/// Whole frames of 500 tiles, each recorded by `tile`.
fn tile_frames(settings: &crate::Settings, tile: impl Fn(&mut Canvas, Rect)) -> Result<impl FnMut() -> Result<()>> {
    let (mut gpu, mut canvas) = (Standalone::headless(settings.options())?, Canvas::sized(SIZE, 1.0));
    Ok(move || {
        canvas.clear();
        (0..500).for_each(|index| {
            tile(&mut canvas, Rect::new((index % 30) as f32 * 42.0, (index / 30) as f32 * 42.0, 36.0, 36.0))
        });
        gpu.render_offscreen(SIZE, &Frame::default().ui(&canvas))?;
        Ok(gpu.wait_idle()?)
    })
}

fn soft_tiles(settings: &crate::Settings, table: &mut Table) -> Result<()> {
    let content = |canvas: &mut Canvas, tile: Rect| canvas.fill(tile, Color::hex(0x3fe0c5));
    let blot = Vec::from_iter((0..64 * 64).flat_map(|index| [255, 255, 255, (index % 64 * (index / 64) / 16) as u8]));
    let blot = Image::new(Extent::new(64, 64), &blot)?;
    let gradient = |source: &mut Canvas, tile: Rect| {
        source.fill(tile, Gradient::radial(tile.center(), 18.0, [(0.5, Color::WHITE), (1.0, Color::TRANSPARENT)]));
    };
    let image = |source: &mut Canvas, tile| source.fill(Sprite::new(&blot, tile), Color::WHITE);
    let layered = |source: &mut Canvas, tile: Rect| {
        [0.0, 6.0]
            .into_iter()
            .for_each(|inset| source.fill(Shape::ellipse(tile.inset(inset)), Color::WHITE.with_alpha(0.6)));
    };
    let sources = [
        ("a gradient", &gradient as &dyn Fn(&mut Canvas, Rect)),
        ("an image", &image),
        ("two discs, which take a layer", &layered),
    ];
    let mut round =
        tile_frames(settings, |canvas, tile| canvas.masked(Shape::ellipse(tile), |canvas| content(canvas, tile)))?;
    for (name, source) in sources {
        let mut soft = tile_frames(settings, |canvas, tile| {
            canvas.soft_masked(SoftMask::alpha(), |canvas| source(canvas, tile), |canvas| content(canvas, tile));
        })?;
        let [soft, round] = interleave(settings.rounds, [&mut soft, &mut round])?;
        table.add(
            Row::new(format!("500 tiles under soft masks of {name}"), "round masks", soft, round)
                .goal(Goal::TimesTheCost(2.5)),
        );
    }
    Ok(())
}

fn css_classes(settings: &crate::Settings, table: &mut Table) -> Result<()> {
    let [mut many, mut few] = COUNTS.map(|count| {
        let rules = String::from_iter((0..count).map(|index| format!(".c{index} {{ fill: #{index:06x} }}")));
        let shapes =
            String::from_iter((0..count).map(|index| format!("<rect class='c{index}' width='1' height='1'/>")));
        let text = format!("<svg viewBox='0 0 9 9'><style>{rules}</style>{shapes}</svg>");
        move || Ok(Svg::from_bytes(text.as_bytes()).map(drop)?)
    });
    let [many, few] = interleave(settings.rounds, [&mut many, &mut few])?;
    let work = format!("read an SVG with {} CSS classes", COUNTS[0]);
    table.add(Row::new(work, format!("{} of them", COUNTS[1]), many, few).goal(Goal::TimesTheCost(12.0)));
    Ok(())
}

/// Shapes a line of 30 characters that has not been seen before, in words of five from the `alphabet`.
fn new_line(alphabet: std::ops::Range<u32>, seed: u32) -> impl FnMut() -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    move || {
        let character = |place| if place % 6 == 5 { Some(' ') } else { char::from_u32(rng.u32(alphabet.clone())) };
        std::hint::black_box(Text::new(String::from_iter((0..30).filter_map(character)), 16.0).measure());
        Ok(())
    }
}

/// It means something only where a font for these scripts is installed.
fn text(settings: &crate::Settings, table: &mut Table) -> Result<()> {
    for (script, alphabet) in [("Chinese", 0x4e00..0x9fa0), ("Japanese", 0x3041..0x30fb), ("Korean", 0xac00..0xd7a0)] {
        let seed = alphabet.start;
        let [foreign, latin] =
            interleave(settings.rounds, [&mut new_line(alphabet, seed), &mut new_line(0x61..0x7b, seed)])?;
        let work = format!("a new line of {script} in the default font");
        table.add(Row::new(work, "a line of Latin", foreign, latin).goal(Goal::TimesTheCost(10.0)));
    }
    Ok(())
}
