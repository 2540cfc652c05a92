//! A herd of models, each at its own moment of a clip, against the same herd frozen.

use std::cell::RefCell;
use std::f32::consts::PI;

use anyhow::{Context, Result, ensure};
use embrasure::glam::{Affine3A, Vec2, Vec3, vec3};
use embrasure::model::{Clip, ModelData};
use embrasure::{
    Camera, Color, Extent, Frame, Model, ModelId, PlacedModel, Portal, PortalLimits, Pose, Standalone, World,
};
use embrasure_benches::{Goal, Row, Table, interleave};
use embrasure_demos::figure::figure;

use crate::Settings;
use crate::rooms::draw;

const SIZE: Extent = Extent::new(1280, 720);
const COLUMNS: u8 = 10;
const ROWS: u8 = 20;
/// The length of the ground that the herd stands on, and of the corridor.
const LENGTH: f32 = 24.0;

/// As large as Khronos's Fox: 576 triangles, shaded flat.
fn generated() -> Result<ModelData> {
    let mut data = figure(6)?;
    data.meshes[0].primitives[0].data.normals.clear();
    Ok(data)
}

struct Herd {
    world: World,
    members: Vec<ModelId>,
}

impl Herd {
    fn new(model: &Model, in_corridor: bool) -> Result<Self> {
        let (mut world, bounds) = (World::new(), model.bounds());
        let to_unit = Affine3A::from_scale(Vec3::splat(bounds.size().max_element().recip()))
            * Affine3A::from_translation(-bounds.center().with_y(bounds.min.y));
        let places = (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| [column, row].map(f32::from)));
        let member = |[column, row]: [f32; 2]| {
            let pose = Pose::at(vec3(column - 4.5, 0.0, -2.0 - row)).turned(column + row, 0.0, 0.0);
            world.add_model(PlacedModel::new(model).at(Affine3A::from(pose) * to_unit))
        };
        let members = places.map(member).collect::<Result<_, _>>()?;
        if in_corridor {
            let end = |z, yaw| Portal::rect(Pose::at(vec3(0.0, 3.0, z)).turned(yaw, 0.0, 0.0), Vec2::new(12.0, 6.0));
            world.link(end(-LENGTH, 0.0), end(0.0, PI))?;
        }
        Ok(Self { world, members })
    }

    fn play(&mut self, model: &Model, clip: &Clip, seconds: f64) -> Result<()> {
        for (place, &member) in self.members.iter().enumerate() {
            let mut posture = model.posture();
            posture.sample(clip, clip.looped(seconds + place as f64 * 0.0371))?;
            self.world.pose_model(member, &posture)?;
        }
        Ok(())
    }

    fn frame(&self) -> Frame<'_> {
        let camera = Camera::perspective(1.0).look_at(vec3(0.0, 4.0, 5.0), vec3(0.0, 0.5, -10.0), Vec3::Y);
        let limits = PortalLimits::default().depth(8).min_pixels(0.0);
        Frame::new(camera).world(&self.world).portal_limits(limits).background(Color::hex(0x405060))
    }
}

pub fn run(settings: &Settings, table: &mut Table) -> Result<()> {
    let gpu = RefCell::new(Standalone::headless(settings.options())?);
    let data = settings.model.as_ref().map_or_else(generated, |path| Ok(ModelData::read_gltf(path)?))?;
    let model = gpu.borrow_mut().resources().create_model(&data)?;
    let clip = model.clips().first().context("the model has no clip to play")?;
    for (place, in_corridor, views) in [("in the open", false, 1), ("in a corridor of 9 views", true, 9)] {
        let (mut moving, frozen, mut seconds) = (Herd::new(&model, in_corridor)?, Herd::new(&model, in_corridor)?, 0.0);
        let mut step = || {
            seconds += 1.0 / 60.0;
            moving.play(&model, clip, seconds)?;
            draw(&gpu, SIZE, &moving.frame())
        };
        let [ours, theirs] = interleave(settings.rounds, [&mut step, &mut || draw(&gpu, SIZE, &frozen.frame())])?;
        let stats = |herd: &Herd| gpu.borrow_mut().render_to_image(SIZE, &herd.frame()).map(|picture| picture.stats);
        let (drawn, at_rest) = (stats(&moving)?, stats(&frozen)?);
        ensure!(drawn.views == views && at_rest.views == views, "{place} there are {} views", drawn.views);
        let row = Row::new(format_args!("200 animated models {place}, posed and drawn"), "frozen", ours, theirs);
        table.add(
            row.goal(Goal::TimesTheCost(1.5))
                .check(format_args!("{} and {} triangles", drawn.triangles, at_rest.triangles)),
        );
        if !in_corridor {
            let mut pose = || {
                seconds += 1.0 / 60.0;
                moving.play(&model, clip, seconds)
            };
            let [posing, drawing] =
                interleave(settings.rounds, [&mut pose, &mut || draw(&gpu, SIZE, &frozen.frame())])?;
            table.add(Row::new("Sampling and posing 200 models", "drawing them frozen", posing, drawing));
        }
    }
    Ok(())
}
