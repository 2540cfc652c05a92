//! A world to time, and how to time it: a room strewn with small boxes, or whatever a scene file holds.

use std::cell::RefCell;
use std::f32::consts::{FRAC_PI_2, PI};
use std::path::Path;

use anyhow::{Context, Result};
use embrasure::fog::FogMode;
use embrasure::glam::{Vec2, Vec3};
use embrasure::{
    Camera, Color, Extent, Frame, MeshData, Object, Portal, PortalLimits, Pose, Resources, Standalone, World,
};
use embrasure_benches::{Timing, WARM_UP};
use embrasure_demos::cli::DEFAULT_SIZE;
use embrasure_demos::stage::{Document, Stage};

const BOXES: usize = 2000;
/// Width, height and depth.
const ROOM: Vec3 = Vec3::new(12.0, 5.0, 12.0);
const WALL: f32 = 0.2;

#[derive(Clone)]
pub struct Workload {
    pub name: String,
    pub size: Extent,
    pub camera: Camera,
    pub world: World,
    pub limits: PortalLimits,
    pub background: Color,
}

/// Plans, records and submits a frame, and waits for it.
pub fn draw(gpu: &RefCell<Standalone>, size: Extent, frame: &Frame<'_>) -> Result<()> {
    let mut gpu = gpu.borrow_mut();
    gpu.render_offscreen(size, frame)?;
    Ok(gpu.wait_idle()?)
}

/// The time that planning and recording take, by the profiler, with the workloads taking turns.
pub fn cpu_times<const N: usize>(gpu: &RefCell<Standalone>, rounds: usize, all: [&Workload; N]) -> Result<[Timing; N]> {
    let mut samples = [const { Vec::new() }; N];
    gpu.borrow_mut().renderer().set_profiling(true);
    for round in 0..WARM_UP + rounds.max(1) {
        for (workload, samples) in all.iter().zip(&mut samples) {
            draw(gpu, workload.size, &workload.frame())?;
            let profile = gpu.borrow_mut().renderer().take_profiles().pop().context("the frame has no profile")?;
            samples.extend((round >= WARM_UP).then(|| profile.cpu_time()));
        }
    }
    gpu.borrow_mut().renderer().set_profiling(false);
    Ok(samples.map(Timing::of))
}

impl Workload {
    pub fn frame(&self) -> Frame<'_> {
        Frame::new(self.camera).world(&self.world).portal_limits(self.limits).background(self.background)
    }

    /// A scene file's world, without its fog and UI.
    pub fn read(path: &Path, resources: &mut Resources) -> Result<Self> {
        let document = Document::read(path)?;
        let size = document.size();
        let Stage { camera, world, limits, background, .. } =
            Stage::load(&document, size, FogMode::Surface, resources)?;
        let camera = camera.with_context(|| format!("{} has no camera", path.display()))?;
        Ok(Self {
            name: path.file_stem().unwrap_or_default().display().to_string(),
            size,
            camera,
            world,
            limits,
            background,
        })
    }

    /// Two portals that face each other.
    pub fn corridor(resources: &mut Resources) -> Result<Self> {
        let mut room = Self::room("corridor", Vec3::new(0.5, 1.7, -1.0), Vec3::new(0.0, 2.0, -6.0), 16, resources)?;
        room.world.link(door(0.0, 0.0, 3.0), door(PI, 0.0, 3.0))?;
        Ok(room)
    }

    /// Two portals in each wall.
    pub fn hall(resources: &mut Resources) -> Result<Self> {
        let mut room = Self::room("hall", Vec3::new(1.0, 1.7, 3.0), Vec3::new(-2.0, 2.0, -6.0), 8, resources)?;
        let pairs = [
            [(0.0, -2.5), (PI, 2.5)],
            [(0.0, 2.5), (-FRAC_PI_2, 2.5)],
            [(PI, -2.5), (FRAC_PI_2, 2.5)],
            [(FRAC_PI_2, -2.5), (-FRAC_PI_2, -2.5)],
        ];
        for [a, b] in pairs.map(|pair| pair.map(|(yaw, aside)| door(yaw, aside, 4.0))) {
            room.world.link(a, b)?;
        }
        Ok(room)
    }

    fn room(name: &str, eye: Vec3, target: Vec3, depth: u8, resources: &mut Resources) -> Result<Self> {
        let (cube, mut world, mut random) =
            (resources.create_mesh(&MeshData::cube())?, World::new(), fastrand::Rng::with_seed(1));
        let mut add = |pose: Pose, size, random: &mut fastrand::Rng| {
            world.add(Object::new(cube).at(pose).stretched(size).color(Color::hex(random.u32(..1 << 24) | 0x404040)));
        };
        for outward in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let center = Vec3::Y * ROOM.y / 2.0 + outward * (ROOM + WALL) / 2.0;
            add(Pose::at(center), ROOM + outward.abs() * (WALL - ROOM), &mut random);
        }
        for _ in 0..BOXES {
            let mut spread = |half: f32| (random.f32() * 2.0 - 1.0) * half;
            let place = Vec3::new(spread(5.7), ROOM.y / 2.0 + 2.4f32.copysign(spread(1.0)), spread(5.7));
            let size = Vec3::new(spread(0.07), spread(0.07), spread(0.07)) + 0.15;
            add(Pose::at(place).turned(spread(PI), 0.0, 0.0), size, &mut random);
        }
        Ok(Self {
            name: name.into(),
            size: DEFAULT_SIZE,
            camera: Camera::perspective(60f32.to_radians()).look_at(eye, target, Vec3::Y),
            world,
            limits: PortalLimits::default().depth(depth).views(4096).min_pixels(0.0),
            background: Color::hex(0x102030),
        })
    }

    /// The same, with nine more copies of every object, far overhead.
    pub fn crowded(&self) -> Self {
        let mut crowded = self.clone();
        for (copy, (_, object)) in (1..10u8).flat_map(|copy| self.world.objects().map(move |object| (copy, object))) {
            let mut object = object.clone();
            object.transform.translation.y += 1000.0 + 20.0 * f32::from(copy);
            crowded.world.add(object);
        }
        crowded
    }
}

/// A portal in the wall that faces `yaw`, `aside` to the right of its middle.
fn door(yaw: f32, aside: f32, width: f32) -> Portal {
    let mut pose = Pose::IDENTITY.turned(yaw, 0.0, 0.0);
    pose.position = pose.rotation * Vec3::new(aside, 2.0, -ROOM.z / 2.0);
    Portal::rect(pose, Vec2::new(width, 3.6)).end_color(Color::hex(0xff00ff))
}
