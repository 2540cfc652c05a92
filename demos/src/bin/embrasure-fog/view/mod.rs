//! What one team is shown of the game, and how its player gives orders.

mod gateway;
mod hud;
mod landmarks;
mod minimap;
mod models;
mod rig;
mod scenery;
mod troops;

use std::time::Duration;

use anyhow::Result;
use embrasure::fog::{FogMode, FogOverlay, FogSettings};
use embrasure::glam::{Vec2, Vec3, Vec3Swizzles};
use embrasure::{Color, Extent, Frame, Lighting, Resources, Space, Sun, World};
use embrasure_demos::app::{Demo, KeyCode, MouseButton, Tick};

use self::gateway::Gateway;
use self::landmarks::Landmarks;
use self::minimap::Minimap;
use self::rig::Rig;
use self::scenery::{Scenery, on_ground};
use self::troops::Troops;
use crate::game::{Order, rallying_point, squad_of, team_of};
use crate::session::{News, Session};

const TEAM_COLORS: [u32; 2] = [0x3d8bff, 0xff4a3d];
/// The unexplored ground and the background alike, so that the map has no visible edge.
const NIGHT: Color = Color::hex(0x0a0f1c);
const DUSK: Color = Color::rgba8(0x10, 0x1a, 0x3c, 0xdc);
/// The sigmas that B steps through.
const BLURS: [f32; 4] = [1.0, 2.0, 4.0, 0.0];
/// How near to a unit or the door a click must be, in cells.
const CLICK_REACH: f32 = 1.2;

pub struct View {
    session: Session,
    world: World,
    overlay: FogOverlay,
    blur: usize,
    rig: Rig,
    scenery: Scenery,
    landmarks: Landmarks,
    gateway: Gateway,
    troops: Troops,
    minimap: Minimap,
    selected_squad: usize,
}

impl View {
    pub fn new(session: Session, mode: FogMode, resources: &mut Resources) -> Result<Self> {
        let (land, mut world) = (session.land.clone(), World::new());
        let mut sun = Sun::new(Vec3::new(0.62, -0.7, -0.36)).color(Color::hex(0xfff1d6), 1.05).shadows(true);
        sun.shadow_range = 75.0;
        world.set_lighting(Space::default(), Lighting::default().ambient(Color::hex(0xbcd2ff), 0.5).sun(sun))?;

        let cells = Extent::new(land.size().x as u32, land.size().y as u32);
        let fog = resources.create_fog(FogSettings::new(cells).blur(BLURS[0]).upscale(2).fade(0.3))?;
        // Each team's first squad has that team's number.
        let selected_squad = usize::from(session.team.0);
        let mut view = Self {
            overlay: FogOverlay::new(fog).unexplored(NIGHT).explored(DUSK).mode(mode),
            blur: 0,
            rig: Rig { focus: rallying_point(&land, selected_squad) - Vec2::Y * 3.0, distance: 58.0 },
            scenery: Scenery::new(),
            landmarks: Landmarks::new(&land, resources, &mut world)?,
            gateway: Gateway::new(&land, resources, &mut world)?,
            troops: Troops::new(session.team, resources)?,
            minimap: Minimap::new(&land, fog, resources)?,
            selected_squad,
            session,
            world,
        };
        view.take_news(resources)?;
        resources.settle_fog(fog)?;
        Ok(view)
    }

    fn take_news(&mut self, resources: &mut Resources) -> Result<()> {
        let News { report, cells, knows_gates } = self.session.news();
        resources.update_fog(self.overlay.fog(), &cells)?;
        self.landmarks.door_is_open = report.door_is_open;
        if knows_gates {
            self.gateway.reveal(&mut self.world)?;
        }
        self.troops.take(&report, &mut self.world)
    }

    fn follow_keys(&mut self, tick: &mut Tick<'_>) -> Result<()> {
        let input = tick.input;
        let arrows = Vec2::new(
            input.axis(KeyCode::ArrowLeft, KeyCode::ArrowRight),
            input.axis(KeyCode::ArrowUp, KeyCode::ArrowDown),
        );
        self.rig.pan((input.wasd().xz() + arrows) * tick.seconds, &self.session.land);
        self.rig.zoom(input.scroll);
        if input.pressed(KeyCode::KeyE) {
            self.session.order(Order::ToggleDoor)?;
        }
        if input.pressed(KeyCode::KeyB) {
            self.blur = (self.blur + 1) % BLURS.len();
            tick.resources.set_fog_blur(self.overlay.fog(), BLURS[self.blur])?;
        }
        Ok(())
    }

    fn follow_pointer(&mut self, tick: &Tick<'_>) -> Result<()> {
        let Some(pointer) = tick.input.pointer else { return Ok(()) };
        let on_minimap = self.minimap.lens(tick.size, self.rig.focus).pick(pointer);
        let in_world = || self.rig.pick(tick.extent, pointer / tick.size * tick.extent.as_vec2(), &self.session.land);
        if tick.input.clicked(MouseButton::Right) {
            return self.send_squad(on_minimap.unwrap_or_else(in_world));
        }
        if !tick.input.clicked(MouseButton::Left) {
            return Ok(());
        }
        if let Some(place) = on_minimap {
            self.rig.focus = place;
            return Ok(());
        }
        let place = in_world();
        let is_near = |at: Vec2| at.distance(place) < CLICK_REACH;
        let clicked = self.troops.positions().find(|&(unit, at)| team_of(unit) == self.session.team && is_near(at));
        match clicked {
            Some((unit, _)) if squad_of(unit) != self.selected_squad => self.selected_squad = squad_of(unit),
            _ if self.session.land.door().is_some_and(is_near) => self.session.order(Order::ToggleDoor)?,
            _ => self.send_squad(place)?,
        }
        Ok(())
    }

    fn send_squad(&mut self, to: Vec2) -> Result<()> {
        self.landmarks.point_at(on_ground(&self.session.land, to), &mut self.world);
        self.session.order(Order::Move { squad: self.selected_squad, to })
    }
}

impl Demo for View {
    const TOUR: &[KeyCode] = &[KeyCode::KeyB; BLURS.len()];

    fn update(&mut self, tick: &mut Tick<'_>) -> Result<()> {
        self.follow_pointer(tick)?;
        self.follow_keys(tick)?;
        if self.session.advance(Duration::from_secs_f32(tick.seconds))? {
            self.take_news(tick.resources)?;
        }
        tick.resources.advance_fog(self.overlay.fog(), tick.seconds)?;

        let (land, in_view) = (&self.session.land, self.rig.footprint(tick.extent));
        self.scenery.cover(land, self.rig.bounds(tick.extent), tick.resources, &mut self.world)?;
        self.troops.animate(tick.seconds, land, self.selected_squad, &mut self.world)?;
        self.landmarks.animate(tick.seconds, &mut self.world)?;

        self.minimap.draw(tick.canvas, &self.minimap.lens(tick.size, self.rig.focus), self.troops.positions(), in_view);
        let enemies = self.troops.positions().filter(|(unit, _)| team_of(*unit) != self.session.team).count();
        hud::draw(tick.canvas, tick.size, enemies, BLURS[self.blur], land.fort.is_some());
        Ok(())
    }

    fn frame(&self) -> Frame<'_> {
        Frame::new(self.rig.camera()).world(&self.world).fog(self.overlay).background(NIGHT)
    }
}
