//! A scrolling list of masked portraits, with a drop-down that chooses the mask.

use std::cell::OnceCell;

use embrasure::Color;
use embrasure::glam::{Affine2, Vec2};
use embrasure::ui::{Canvas, Clip, Image, Path, Rect, Shape, Sprite};

use crate::pointer::{Pointer, Target};
use crate::portraits::portrait;
use crate::theme::{self, label, noise};

const ROWS: usize = 500;
const ROW_HEIGHT: f32 = 58.0;
/// Rows fade out over this distance at each end.
const FADE: f32 = 18.0;
const FRAMES: [&str; 4] = ["Mixed", "Circle", "Hexagon", "Star"];
const ROLES: [&str; 8] = ["Scout", "Archer", "Mason", "Herald", "Sapper", "Warden", "Pilot", "Smith"];
/// Units a second, until the list is first scrolled by hand.
const DRIFT: f32 = 24.0;

pub struct List {
    portraits: Vec<OnceCell<Image>>,
    /// Circle, hexagon and star, about the origin.
    frames: [Shape; 3],
    frame: usize,
    menu_open: bool,
    selected: usize,
    offset: f32,
    /// Where the offset is gliding to.
    wanted_offset: Option<f32>,
}

impl List {
    pub fn new() -> Self {
        let hexagon = theme::radial(Vec2::ZERO, 6, |_| 26.0);
        Self {
            portraits: vec![OnceCell::new(); ROWS],
            frames: [Shape::circle(Vec2::ZERO, 24.0), hexagon.into(), theme::star(Vec2::ZERO, 9, 26.0, 21.0).into()],
            frame: 0,
            menu_open: false,
            selected: 2,
            offset: 0.0,
            wanted_offset: None,
        }
    }

    pub fn show(&mut self, canvas: &mut Canvas, rect: Rect, pointer: &Pointer, elapsed: f32) {
        let room = theme::card(canvas, rect, "500 portraits", "Only rows in view are built");
        let range = ROWS as f32 * ROW_HEIGHT + FADE - room.size().y;
        self.respond(pointer, elapsed, range);
        canvas.fill(room, Target::List.paint(0, Color::TRANSPARENT));
        // The menu is recorded first and inside a clip, and still opens above the rows.
        let button = Rect::new(rect.max.x - 96.0, rect.min.y + 14.0, 84.0, 28.0);
        canvas.clipped(button, |canvas| self.menu(canvas, button, pointer));
        canvas.clipped(Clip::new(room).softness(Vec2::new(0.0, FADE)), |canvas| {
            canvas.transformed(Affine2::from_translation(room.min + Vec2::Y * (FADE / 2.0 - self.offset)), |canvas| {
                let visible = canvas.visible_rect();
                let [first, last] = [visible.min.y, visible.max.y].map(|y| (y / ROW_HEIGHT) as usize);
                (first..=last.min(ROWS - 1)).for_each(|row| self.row(canvas, row, room.size().x - 10.0, pointer));
            });
        });
        let thumb_top = room.min.y + (room.size().y - 40.0) * self.offset / range;
        canvas.fill(Shape::rounded_rect(Rect::new(room.max.x - 3.0, thumb_top, 4.0, 40.0), 2.0), theme::HOVERED);
    }

    fn respond(&mut self, pointer: &Pointer, elapsed: f32, range: f32) {
        if pointer.scrolled != 0.0 && pointer.over(Target::List).or(pointer.over(Target::Portrait)).is_some() {
            self.wanted_offset = Some((self.wanted_offset.unwrap_or(self.offset) - pointer.scrolled).clamp(0.0, range));
        }
        self.offset = match self.wanted_offset {
            Some(wanted) => wanted + (self.offset - wanted) * (-14.0 * elapsed).exp(),
            None => (self.offset + DRIFT * elapsed) % range,
        };
        self.selected = pointer.clicked_on(Target::Portrait).unwrap_or(self.selected);
        self.frame = pointer.clicked_on(Target::MenuItem).unwrap_or(self.frame);
        if pointer.clicked {
            self.menu_open = !self.menu_open && pointer.over(Target::Menu).is_some();
        }
    }

    fn row(&self, canvas: &mut Canvas, row: usize, width: f32, pointer: &Pointer) {
        let rect = Rect::new(0.0, row as f32 * ROW_HEIGHT, width, ROW_HEIGHT);
        if row == self.selected {
            canvas.fill(Shape::rounded_rect(rect, 10.0), theme::RAISED);
        }
        let center = rect.min + Vec2::new(34.0, ROW_HEIGHT / 2.0);
        let zoom = if pointer.over(Target::Portrait) == Some(row) { 1.1 } else { 1.0 };
        canvas.transformed(Affine2::from_scale_angle_translation(Vec2::splat(zoom), 0.0, center), |canvas| {
            let image = self.portraits[row].get_or_init(|| portrait(row));
            let sprite = Sprite::new(image, Rect::centered(Vec2::ZERO, Vec2::splat(52.0)));
            let frame = &self.frames[self.frame.checked_sub(1).unwrap_or(row % 3)];
            canvas.masked(frame, |canvas| canvas.fill(sprite, Target::Portrait.paint(row, Color::WHITE)));
        });
        let role = ROLES[(noise(row, 7) * ROLES.len() as f32) as usize];
        label(canvas, &format!("{role} {}", row + 1), 15.0, center + Vec2::new(38.0, -8.0), theme::INK);
        let bar = |share: f32| Shape::rounded_rect(Rect::new(72.0, center.y + 9.0, (width - 86.0) * share, 5.0), 2.5);
        canvas.fill(bar(1.0), theme::WELL);
        canvas.fill(bar(0.15 + 0.85 * noise(row, 8)), theme::spectrum(noise(row, 2)));
    }

    fn menu(&self, canvas: &mut Canvas, button: Rect, pointer: &Pointer) {
        let color = if pointer.over(Target::Menu).is_some() { theme::HOVERED } else { theme::RAISED };
        canvas.fill(Shape::rounded_rect(button, 8.0), Target::Menu.paint(0, color));
        let text_start = Vec2::new(10.0, 14.0);
        label(canvas, FRAMES[self.frame], 13.0, button.min + text_start, theme::INK);
        let tip = Vec2::new(button.max.x - 12.0, button.center().y + 2.0);
        let arrow = Path::polyline([tip + Vec2::new(-4.0, -4.0), tip, tip + Vec2::new(4.0, -4.0)]);
        canvas.fill(Shape::stroke(&arrow, 1.5), theme::FAINT_INK);
        if !self.menu_open {
            return;
        }
        canvas.push_escape();
        canvas.push_layer(1);
        let item = |index: usize| Rect::new(button.min.x, button.max.y + 4.0 + 28.0 * index as f32, 84.0, 28.0);
        canvas.masked(Shape::rounded_rect(Rect { min: item(0).min, max: item(FRAMES.len() - 1).max }, 8.0), |canvas| {
            for (index, name) in FRAMES.into_iter().enumerate() {
                let color = if pointer.over(Target::MenuItem) == Some(index) { theme::BLUE } else { theme::HOVERED };
                canvas.fill(item(index), Target::MenuItem.paint(index, color));
                label(canvas, name, 13.0, item(index).min + text_start, theme::INK);
            }
        });
        canvas.pop();
        canvas.pop();
    }
}
