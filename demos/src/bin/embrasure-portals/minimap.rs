//! A round map that turns with the player: the floor plan, the fog's own texture and a few marks, under one mask.

use anyhow::Result;
use embrasure::fog::Fog;
use embrasure::glam::{Affine2, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use embrasure::ui::{FillRule, Image, Path, Rect, Sprite};
use embrasure::{Canvas, Color, Extent, Resources, Shape};

use crate::exploration::{CELL, CELLS, ORIGIN};
use crate::level::Level;
use crate::physics::Player;

/// The world units from its middle to its edge.
const REACH: f32 = 26.0;
const PIXELS_A_CELL: u32 = 2;

pub struct Minimap {
    plan: Image,
    fog: Image,
}

impl Minimap {
    pub fn new(level: &Level, fog: Fog, resources: &mut Resources) -> Result<Self> {
        let extent = Extent::new(CELLS.width * PIXELS_A_CELL, CELLS.height * PIXELS_A_CELL);
        let color = |index: u32| {
            let pixel = vec2((index % extent.width) as f32, (index / extent.width) as f32) + 0.5;
            let at = ORIGIN + pixel * CELL / PIXELS_A_CELL as f32;
            let is_solid = |height: f32| {
                let point = vec3(at.x, height, at.y);
                level.solids.iter().any(|solid| solid.is_near(point, 0.0) && solid.distance(point) < 0.0)
            };
            Color::hex(if is_solid(0.4) {
                0xf2f5fa
            } else if is_solid(-0.5) {
                0x6f9cd0
            } else {
                0x000000
            })
        };
        let pixels: Vec<_> = (0..extent.width * extent.height).flat_map(|index| color(index).to_rgba8()).collect();
        let texture = resources.fog_texture(fog)?;
        Ok(Self {
            plan: Image::new(extent, &pixels)?,
            fog: Image::from_texture(texture, resources.texture_extent(texture)?),
        })
    }

    /// `marks` are places in the world, each with a radius in canvas units.
    pub fn draw(&self, ui: &mut Canvas, size: Vec2, player: &Player, marks: impl Iterator<Item = (Vec3, f32, Color)>) {
        let radius = 0.115 * size.min_element();
        let center = size - radius - 20.0;
        // The player is below the middle, to show more of what lies ahead.
        let here = center + Vec2::Y * radius * 0.25;
        let turn = player.heading().xz().angle_to(Vec2::NEG_Y);
        let from_world = Affine2::from_scale_angle_translation(Vec2::splat(radius / REACH), turn, here)
            * Affine2::from_translation(-player.eye.pose.position.xz());
        ui.fill(Shape::circle(center, radius + 4.0), Color::hex(0x161d2b));
        ui.fill(Shape::circle(center, radius + 1.5), Color::hex(0x9fadc4));
        ui.fill(Shape::circle(center, radius + 0.5), Color::BLACK);
        ui.masked(Shape::circle(center, radius), |ui| {
            let whole = Rect { min: ORIGIN, max: ORIGIN + CELLS.as_vec2() * CELL };
            ui.transformed(from_world, |ui| {
                ui.fill(Sprite::new(&self.plan, whole), Color::WHITE);
                ui.fill(Sprite::new(&self.fog, whole), Color::WHITE);
            });
            for (place, radius, color) in marks {
                ui.fill(Shape::circle(from_world.transform_point2(place.xz()), radius), color);
            }
            let arrow = [(0.0, -6.0), (4.5, 5.0), (0.0, 2.5), (-4.5, 5.0)].map(|corner| here + Vec2::from(corner));
            ui.fill(Shape::path(&Path::polygon(arrow), FillRule::NonZero), Color::hex(0xffe066));
        });
    }
}
