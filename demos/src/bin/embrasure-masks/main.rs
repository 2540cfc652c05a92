//! The demo of the canvas: a gallery of masks, a page of effects, and a playground for raw stencil.

mod effects;
mod lens;
mod lettering;
mod list;
mod nested;
mod playground;
mod pointer;
mod portraits;
mod spotlight;
mod tank;
mod theme;

use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use embrasure::glam::{Affine2, Vec2};
use embrasure::ui::Rect;
use embrasure::{Canvas, Frame};
use embrasure_demos::app::{self, AppFlags, Demo, KeyCode, MouseButton, Tick};
use pointer::{Pointer, Target};

/// The cards are laid out in this many units, which are then fitted to the window.
const LAYOUT: Vec2 = Vec2::new(1280.0, 720.0);
const UNITS_PER_SCROLLED_LINE: f32 = 90.0;

/// Nested masks, holes, hit testing, groups, SVG and raw stencil. Tab turns the page, and M shows the masks in place of the picture.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(flatten)]
    app: AppFlags,
    /// The page to start on
    #[arg(long, value_enum, default_value_t = Page::Gallery)]
    page: Page,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Page {
    Gallery,
    Effects,
    Playground,
}

const PAGES: [(Page, &str); 3] =
    [(Page::Gallery, "Gallery"), (Page::Effects, "Effects"), (Page::Playground, "Stencil playground")];

struct Masks {
    page: Page,
    show_masks: bool,
    time: f32,
    /// What the user is looking at, and so what the pointer is judged against.
    shown: Canvas,
    list: list::List,
    nested: nested::Nested,
    tank: tank::Tank,
    lettering: lettering::Lettering,
    spotlight: spotlight::Spotlight,
    effects: effects::Effects,
    playground: playground::Playground,
}

impl Masks {
    fn new(page: Page) -> embrasure::Result<Self> {
        Ok(Self {
            page,
            show_masks: false,
            time: 0.0,
            shown: Canvas::new(),
            list: list::List::new(),
            nested: nested::Nested::new(),
            tank: tank::Tank::new(),
            lettering: lettering::Lettering::new(),
            spotlight: spotlight::Spotlight::new(),
            effects: effects::Effects::new()?,
            playground: playground::Playground::new(),
        })
    }

    fn header(&mut self, canvas: &mut Canvas, pointer: &Pointer, right: f32) {
        theme::label(canvas, "Masks", 32.0, Vec2::new(18.0, 42.0), theme::INK);
        let keys = "Tab turns the page  ·  M shows the masks  ·  F3 shows the profiler";
        theme::label(canvas, keys, 13.0, Vec2::new(128.0, 47.0), theme::FAINT_INK);
        for (index, (page, name)) in PAGES.into_iter().enumerate() {
            let tab = Rect::new(right - 436.0 + 148.0 * index as f32, 28.0, 140.0, 32.0);
            if theme::button(canvas, pointer, (Target::Page, index), tab, name, self.page == page) {
                self.page = page;
            }
        }
    }

    fn gallery(&mut self, canvas: &mut Canvas, pointer: &Pointer, corner_top: f32, elapsed: f32) {
        self.list.show(canvas, Rect::new(16.0, 84.0, 272.0, 620.0), pointer, elapsed);
        self.nested.show(canvas, Rect::new(304.0, 84.0, 332.0, 270.0), pointer, self.time);
        self.tank.show(canvas, Rect::new(652.0, 84.0, 332.0, 270.0), pointer, self.time, elapsed);
        self.lettering.show(canvas, Rect::new(304.0, 370.0, 680.0, 146.0), self.time);
        lens::show(canvas, Rect::new(1000.0, corner_top, 264.0, 516.0 - corner_top), pointer, self.time);
        self.spotlight.show(canvas, Rect::new(304.0, 532.0, 960.0, 172.0), pointer, self.time, elapsed);
    }
}

impl Demo for Masks {
    const TOUR: &[KeyCode] = {
        use KeyCode::{KeyM, Tab};
        &[Tab, Tab, Tab, KeyM, Tab, Tab, Tab, KeyM]
    };

    fn update(&mut self, Tick { canvas, input, size, seconds, overlay, .. }: &mut Tick<'_>) -> anyhow::Result<()> {
        self.time += *seconds;
        self.show_masks ^= input.pressed(KeyCode::KeyM);
        if input.pressed(KeyCode::Tab) {
            self.page = PAGES[(self.page as usize + 1) % PAGES.len()].0;
        }
        let scale = (*size / LAYOUT).min_element();
        let fit =
            Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, ((*size - LAYOUT * scale) / 2.0).round());
        let pointer = Pointer {
            hit: input.pointer.and_then(|point| self.shown.hit_test(canvas.transform().transform_point2(point))),
            position: fit.inverse().transform_point2(input.pointer.unwrap_or_default()),
            held: input.pointer.is_some() && input.button_held(MouseButton::Left),
            clicked: input.clicked(MouseButton::Left),
            scrolled: input.scroll * UNITS_PER_SCROLLED_LINE,
        };
        // The tabs and the card in the top right corner make way for the overlay.
        let corner = if *overlay { Vec2::new(984.0, 250.0) } else { Vec2::new(1264.0, 84.0) };
        canvas.transformed(fit, |canvas| {
            self.header(canvas, &pointer, corner.x);
            match self.page {
                Page::Gallery => self.gallery(canvas, &pointer, corner.y, *seconds),
                Page::Effects => self.effects.show(canvas, &pointer, corner.y, self.time, *seconds),
                Page::Playground => self.playground.show(canvas, &pointer, corner.y),
            }
        });
        self.shown.clone_from(canvas);
        Ok(())
    }

    fn frame(&self) -> Frame<'_> {
        Frame::default().background(theme::BACKGROUND).show_stencil(self.show_masks)
    }
}

fn main() -> ExitCode {
    let Arguments { app, page } = Arguments::parse();
    embrasure_demos::cli::run(|| app::run("Embrasure masks", &app, |_| Ok(Masks::new(page)?)))
}

#[test]
fn after_its_warm_up_a_walk_makes_no_pipeline() {
    let Arguments { app, page } = Arguments::parse_from(["masks", "--size=320x180", "--validate"]);
    let keys =
        [&[KeyCode::Space; 12][..], &[KeyCode::KeyM, KeyCode::F3, KeyCode::KeyM, KeyCode::Tab]].concat().repeat(3);
    assert_eq!(app::pipelines_missed(&app, &keys, |_| Ok(Masks::new(page)?)).unwrap(), 0);
}
