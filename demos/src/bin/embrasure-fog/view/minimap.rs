//! A round minimap: the land, the fog's own texture over it and a dot for each unit, under one mask.

use anyhow::Result;
use embrasure::fog::Fog;
use embrasure::glam::{IVec2, Vec2};
use embrasure::ui::{Canvas, Image, Path, Rect, Shape, Sprite};
use embrasure::{Color, Extent, Resources};

use super::TEAM_COLORS;
use super::gateway::GLOW;
use super::scenery::ground_color;
use crate::game::land::{Cover, Land};
use crate::game::team_of;

const MARGIN: f32 = 20.0;
/// The most cells from its middle to its edge. On a larger map it follows the camera.
const MAX_REACH: f32 = 112.0;

pub struct Minimap {
    land: Image,
    fog: Image,
    size: Vec2,
}

/// Where the minimap is in a picture, and which part of the land it shows.
pub struct Lens {
    center: Vec2,
    radius: f32,
    shown: Vec2,
    pixels_a_cell: f32,
}

impl Lens {
    fn to_screen(&self, at: Vec2) -> Vec2 {
        self.center + (at - self.shown) * self.pixels_a_cell
    }

    /// The place on the land under a pixel, if that is on the minimap.
    pub fn pick(&self, pixel: Vec2) -> Option<Vec2> {
        (pixel.distance(self.center) <= self.radius).then(|| self.shown + (pixel - self.center) / self.pixels_a_cell)
    }
}

impl Minimap {
    pub fn new(land: &Land, fog: Fog, resources: &mut Resources) -> Result<Self> {
        let color = |cell: IVec2| {
            let ground = ground_color(land, cell.as_vec2() + 0.5, 1.0);
            match land.cover(cell) {
                Cover::Tree => Color::hex(0x24603f),
                Cover::Brush => Color::hex(0xc9b23c),
                Cover::Rampart | Cover::Door => Color::hex(0xe8e2d4),
                Cover::Gate => GLOW,
                Cover::Impassable if land.height(cell.as_vec2() + 0.5) > 0.0 => Color::hex(0x6b6056),
                _ => Color::linear(ground.x, ground.y, ground.z, 1.0),
            }
        };
        let pixels: Vec<u8> = land.cells().flat_map(|cell| color(cell).to_rgba8()).collect();
        let texture = resources.fog_texture(fog)?;
        Ok(Self {
            land: Image::new(Extent::new(land.size().x as u32, land.size().y as u32), &pixels)?,
            fog: Image::from_texture(texture, resources.texture_extent(texture)?),
            size: land.size().as_vec2(),
        })
    }

    pub fn lens(&self, size: Vec2, focus: Vec2) -> Lens {
        let radius = 0.17 * size.min_element();
        let reach = (self.size.length() / 2.0).min(MAX_REACH);
        let inset = (self.size / 2.0).min(Vec2::splat(reach * 0.7));
        let center = size - radius - MARGIN;
        Lens { center, radius, shown: focus.clamp(inset, self.size - inset), pixels_a_cell: radius / reach }
    }

    pub fn draw(&self, ui: &mut Canvas, lens: &Lens, units: impl Iterator<Item = (usize, Vec2)>, in_view: [Vec2; 4]) {
        let disc = |grown: f32| Shape::circle(lens.center, lens.radius + grown);
        ui.fill(disc(7.0), Color::hex(0x1b2233));
        ui.fill(disc(3.0), Color::hex(0xc8ab6a));
        ui.fill(disc(0.5), Color::BLACK);
        ui.masked(disc(0.0), |ui| {
            let whole = Rect { min: lens.to_screen(Vec2::ZERO), max: lens.to_screen(self.size) };
            ui.fill(Sprite::new(&self.land, whole), Color::WHITE);
            ui.fill(Sprite::new(&self.fog, whole.inset(-0.5)), Color::WHITE);
            for (unit, at) in units {
                let color = Color::hex(TEAM_COLORS[usize::from(team_of(unit).0)]);
                ui.fill(Rect::centered(lens.to_screen(at), Vec2::splat(2.0)), color);
            }
            ui.fill(
                Shape::stroke(&Path::polygon(in_view.map(|at| lens.to_screen(at))), 1.2),
                Color::WHITE.with_alpha(0.8),
            );
        });
    }
}
