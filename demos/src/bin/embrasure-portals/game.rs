//! One frame of play: the keys, the movement, the fog and the UI.

use anyhow::Result;
use clap::ValueEnum;
use embrasure::fog::{FogMode, FogOverlay};
use embrasure::glam::{Vec3, vec3};
use embrasure::{Camera, Color, Frame, ObjectId, PortalLimits, Pose, Resources, Space, ToneCurve, Traveller, World};
use embrasure_demos::app::{Demo, KeyCode, MouseButton, Tick};

use crate::cubes::Cubes;
use crate::exploration::Exploration;
use crate::flashlight::Flashlight;
use crate::gun::{End, Gun};
use crate::level::{self, Level, Place};
use crate::minimap::Minimap;
use crate::physics::{self, Cube, Player, Surroundings, Wish};
use crate::walkers::Walkers;
use crate::{hud, look};

const FIELD_OF_VIEW: f32 = 1.12;
/// In stops. It makes up for what the tone curve takes from the shadows.
const EXPOSURE: f32 = 0.4;
/// The depths that - and + step through.
const DEPTHS: [u8; 13] = [0, 1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 128, 255];
const UNEXPLORED: Color = Color::rgba8(0x0c, 0x10, 0x20, 0xf0);
const PLACE_KEYS: [KeyCode; 7] = [
    KeyCode::Digit1,
    KeyCode::Digit2,
    KeyCode::Digit3,
    KeyCode::Digit4,
    KeyCode::Digit5,
    KeyCode::Digit6,
    KeyCode::Digit7,
];

/// What the keys switch.
pub struct Settings {
    pub depth: u8,
    pub levels: bool,
    pub fog: Option<FogMode>,
    pub help: bool,
}

pub struct Game {
    settings: Settings,
    fog_mode: FogMode,
    level: Level,
    player: Player,
    /// The player's head and body.
    robot: [ObjectId; 2],
    gun: Gun,
    flashlight: Flashlight,
    cubes: Cubes,
    walkers: Walkers,
    exploration: Exploration,
    minimap: Minimap,
    /// For how many more seconds to say that a shot found no room.
    miss_seconds: f32,
    random: fastrand::Rng,
}

impl Game {
    pub fn new(place: Place, settings: Settings, resources: &mut Resources) -> Result<Self> {
        let mut level = Level::new()?;
        look::add_scenery(&mut level, resources)?;
        look::add_sky(&mut level.world, resources)?;
        look::add_signs(&mut level);
        let exploration = Exploration::new(&level, resources)?;
        let mut game = Self {
            fog_mode: settings.fog.unwrap_or_default(),
            settings,
            player: place.player(),
            robot: look::models::robot(resources)?.map(|part| level.world.add(part)),
            gun: Gun::default(),
            flashlight: Flashlight::new(resources)?,
            cubes: Cubes::new(resources)?,
            walkers: Walkers::new(&mut level.world, resources)?,
            minimap: Minimap::new(&level, exploration.fog, resources)?,
            miss_seconds: 0.0,
            random: fastrand::Rng::with_seed(1),
            exploration,
            level,
        };
        game.scatter_cubes();
        game.visit(Place::Courtyard, resources)?;
        game.visit(place, resources)?;
        Ok(game)
    }

    /// One on its way through the first portal, and some lying about.
    fn scatter_cubes(&mut self) {
        let flying = Traveller::new(Pose::at(vec3(-0.36, 0.62, 3.1)).turned(0.6, 0.5, 0.3));
        self.cubes.add(Cube::new(flying.moving(vec3(0.6, 2.0, -3.0), vec3(-3.0, 1.0, 0.0))), &mut self.level.world);
        for (x, z, yaw) in [(2.2, 2.1, 0.4), (3.1, 1.0, 1.1), (-3.2, 0.6, 0.8)] {
            let lying = Traveller::new(Pose::at(vec3(x, Cube::SIDE / 2.0, z)).turned(yaw, 0.0, 0.0));
            self.cubes.add(Cube::new(lying), &mut self.level.world);
        }
        for (x, z, yaw) in [(0.3, -2.1, 0.5), (-1.7, -2.4, 0.2)] {
            let pose = Pose::at(level::VAULT_AT + vec3(x, Cube::SIDE / 2.0, z)).turned(yaw, 0.0, 0.0);
            self.cubes.add(Cube::new(Traveller::new(pose).in_space(level::VAULT)), &mut self.level.world);
        }
    }

    fn visit(&mut self, place: Place, resources: &mut Resources) -> Result<()> {
        self.player = place.player();
        for (end, (space, pose)) in End::BOTH.into_iter().zip(place.portals().into_iter().flatten()) {
            self.gun.place(end, space, pose, &mut self.level.world)?;
        }
        self.flashlight.switch(place == Place::Vault, &mut self.level.world)?;
        self.cubes.wake();
        self.exploration.look(&self.player, &self.level.world, resources)?;
        Ok(resources.settle_fog(self.exploration.fog)?)
    }

    fn follow_switches(&mut self, tick: &mut Tick<'_>) -> Result<()> {
        let (input, settings) = (tick.input, &mut self.settings);
        settings.levels ^= input.pressed(KeyCode::KeyL);
        settings.help ^= input.pressed(KeyCode::KeyH);
        if input.pressed(KeyCode::KeyG) {
            settings.fog = settings.fog.xor(Some(self.fog_mode));
        }
        if input.pressed(KeyCode::Equal) || input.pressed(KeyCode::NumpadAdd) {
            settings.depth = DEPTHS.into_iter().find(|&depth| depth > settings.depth).unwrap_or(u8::MAX);
        }
        if input.pressed(KeyCode::Minus) || input.pressed(KeyCode::NumpadSubtract) {
            settings.depth = DEPTHS.into_iter().rfind(|&depth| depth < settings.depth).unwrap_or(0);
        }
        let asked = PLACE_KEYS.into_iter().zip(Place::value_variants()).find(|(key, _)| input.pressed(*key));
        let lost = physics::is_lost(&self.player.eye).then_some(Place::Courtyard);
        asked.map(|(_, place)| *place).or(lost).map_or(Ok(()), |place| self.visit(place, tick.resources))
    }

    fn follow_hands(&mut self, tick: &mut Tick<'_>) -> Result<()> {
        let (input, captured) = (tick.input, *tick.capture_pointer);
        // The click that captures the pointer does not shoot.
        *tick.capture_pointer |= input.clicked(MouseButton::Left);
        self.player.turn(input.look(captured, tick.seconds));
        self.miss_seconds -= tick.seconds;
        let triggers =
            [(End::Blue, KeyCode::KeyQ, MouseButton::Left), (End::Orange, KeyCode::KeyE, MouseButton::Right)];
        for (end, key, button) in triggers {
            if input.pressed(key) || (captured && input.clicked(button)) {
                let placed = self.gun.shoot(end, &self.player, &mut self.level, tick.resources)?;
                self.miss_seconds = if placed { 0.0 } else { 1.2 };
                self.cubes.wake();
            }
        }
        if input.pressed(KeyCode::KeyT) {
            self.flashlight.switch(!self.flashlight.is_on(), &mut self.level.world)?;
        }
        if input.pressed(KeyCode::KeyR) {
            self.gun.clear(&mut self.level.world)?;
            self.cubes.wake();
        }
        if input.pressed(KeyCode::KeyF) {
            let spin = Vec3::from_array([(); 3].map(|()| self.random.f32() * 8.0 - 4.0));
            let cube = Cube::thrown(&self.player, &Surroundings::new(&self.level.world, &self.level.solids), spin)?;
            self.cubes.add(cube, &mut self.level.world);
        }
        Ok(())
    }

    fn advance(&mut self, wish: Wish, seconds: f32) -> Result<()> {
        let around = Surroundings::new(&self.level.world, &self.level.solids);
        for step in physics::steps(seconds) {
            self.player.step(&around, wish, step)?;
            self.cubes.step(&around, &self.player, step)?;
        }
        for (part, pose) in self.robot.into_iter().zip([self.player.eye.pose, self.player.shoulders()]) {
            place(&mut self.level.world, part, self.player.eye.space, pose)?;
        }
        self.walkers.advance(seconds, &mut self.level.world)?;
        self.flashlight.follow(&self.player.eye, &mut self.level.world)?;
        Ok(self.cubes.show(&mut self.level.world)?)
    }

    fn draw_ui(&self, tick: &mut Tick<'_>) {
        let (ui, eye) = (&mut *tick.canvas, &self.player.eye);
        let mut detail = format!("depth {}", self.settings.depth);
        if tick.stats.views > 1 {
            detail += &format!("  ·  {} views, to level {}", tick.stats.views, tick.stats.deepest_level);
        }
        if (eye.pose.scale - 1.0).abs() > 0.01 {
            detail += &format!("  ·  you are {:.0}% of your size", eye.pose.scale * 100.0);
        }
        hud::status(ui, level::name_of(eye.space), &detail);
        hud::sights(ui, tick.size / 2.0, &self.gun);
        if self.miss_seconds > 0.0 {
            hud::notice(ui, tick.size / 2.0, "No room for a portal there");
        }
        if self.settings.help {
            hud::controls(ui, tick.size);
        }
        let portals = End::BOTH.into_iter().filter_map(|end| {
            Some((self.level.world.portal(self.gun.portal(end)?).ok()?.pose.position, 3.5, end.color()))
        });
        let cubes = self.cubes.iter().map(|cube| (cube.body.pose.position, 1.5, Color::WHITE));
        self.minimap.draw(ui, tick.size, &self.player, cubes.chain(portals));
    }
}

impl Demo for Game {
    /// Each mix of the flashlight, the fog and the tint of levels.
    const TOUR: &[KeyCode] = {
        use KeyCode::{KeyG, KeyL, KeyT};
        &[KeyT, KeyG, KeyT, KeyL, KeyT, KeyG, KeyT, KeyL]
    };

    fn update(&mut self, tick: &mut Tick<'_>) -> Result<()> {
        self.follow_switches(tick)?;
        self.follow_hands(tick)?;
        let pace = if tick.input.held(KeyCode::ShiftLeft) { 1.7 } else { 1.0 };
        self.advance(Wish { heading: tick.input.wasd() * pace, jump: tick.input.held(KeyCode::Space) }, tick.seconds)?;
        self.exploration.look(&self.player, &self.level.world, tick.resources)?;
        tick.resources.advance_fog(self.exploration.fog, tick.seconds)?;
        self.draw_ui(tick);
        Ok(())
    }

    fn frame(&self) -> Frame<'_> {
        let Settings { depth, levels, fog, .. } = self.settings;
        let camera = Camera::perspective(FIELD_OF_VIEW).at(self.player.eye.pose).in_space(self.player.eye.space);
        let frame = Frame::new(camera)
            .world(&self.level.world)
            .portal_limits(PortalLimits::default().depth(depth).views(64 + u32::from(depth)).fade(depth / 2))
            .tone_curve(ToneCurve::PbrNeutral)
            .exposure(EXPOSURE)
            .tint_levels(if levels { 0.6 } else { 0.0 });
        // Mirrors show what is out of the field of view, so only the minimap dims it.
        let overlay = FogOverlay::new(self.exploration.fog).unexplored(UNEXPLORED).explored(Color::TRANSPARENT);
        fog.map_or(frame, |mode| frame.fog(overlay.mode(mode)))
    }
}

/// Moves an object, unless it is there already: an untouched world keeps its shadow maps.
pub fn place(world: &mut World, id: ObjectId, space: Space, pose: Pose) -> embrasure::Result<()> {
    let object = world.object(id)?;
    if object.space != space || !object.transform.abs_diff_eq(pose.into(), 1e-4 * pose.scale) {
        let object = world.object_mut(id)?;
        (object.space, object.transform) = (space, pose.into());
    }
    Ok(())
}
