//! The fog's compute blur against two fragment passes of the same Gaussian.
//!
//! Each side starts from a byte for each cell, and ends when the device has finished.

mod ping_pong;

use std::cell::RefCell;

use anyhow::{Result, ensure};
use embrasure::ash::vk;
use embrasure::fog::{EXPLORED, Fog, FogSettings, VISIBLE};
use embrasure::glam::Vec2;
use embrasure::host::PassLayout;
use embrasure::ui::{Image, Rect, Sprite};
use embrasure::{Canvas, Color, Extent, Frame, Standalone};
use embrasure_benches::{Goal, Row, Table, interleave};

use self::ping_pong::PingPong;
use crate::Settings;

const SIDE: u32 = 512;
const CELLS: Extent = Extent::new(SIDE, SIDE);
/// The baseline's shader has it too.
const SIGMA: f32 = 4.0;

/// Rings of the three states about a point, so that moving the point changes every tile.
fn rings(center: Vec2) -> Vec<u8> {
    let state =
        |index: u32| (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32).distance(center) / 14.0) as u8 % 3;
    (0..SIDE * SIDE).map(state).collect()
}

pub fn run(settings: &Settings, table: &mut Table) -> Result<()> {
    let gpu = RefCell::new(Standalone::headless(settings.options())?);
    let create = || gpu.borrow_mut().resources().create_fog(FogSettings::new(CELLS).blur(SIGMA).upscale(1));
    let (changing, nudged, still) = (create()?, create()?, create()?);
    let mut baseline = PingPong::new(&gpu.borrow(), SIDE)?;
    let masks = [Vec2::new(200.0, 300.0), Vec2::new(215.0, 290.0)].map(rings);
    let mut one_cell_changed = masks[0].clone();
    let cell = &mut one_cell_changed[(SIDE * 270 + 270) as usize];
    *cell = (*cell + 1) % 3;

    let in_turn = |first, second| [first, second].into_iter().cycle();
    let (mut all, mut all_again) = (in_turn(&masks[0], &masks[1]), in_turn(&masks[0], &masks[1]));
    let mut few = in_turn(&masks[0], &one_cell_changed);
    let [whole, part, unchanged, theirs] = interleave(
        settings.rounds,
        [
            &mut || all.next().map_or(Ok(()), |cells| compute(&mut gpu.borrow_mut(), changing, cells)),
            &mut || few.next().map_or(Ok(()), |cells| compute(&mut gpu.borrow_mut(), nudged, cells)),
            &mut || compute(&mut gpu.borrow_mut(), still, &masks[0]),
            &mut || {
                all_again.next().map_or(Ok(()), |cells| fragment(&mut gpu.borrow_mut(), &mut baseline, cells, false))
            },
        ],
    )?;

    let mut gpu = gpu.into_inner();
    fragment(&mut gpu, &mut baseline, &masks[0], true)?;
    // SAFETY: `fragment` waited for the device.
    let wanted = unsafe { baseline.staged() }.iter().map(|[visible, explored]| visible.midpoint(*explored));
    let worst = brightness(&mut gpu, still)?.zip(wanted).map(|(ours, theirs)| ours.abs_diff(theirs)).max().unwrap_or(0);
    ensure!(worst <= 4, "the two blurs differ by {worst}/255");
    let (against, check) = ("ping-pong fragment passes", format!("within {worst}/255"));
    table.add(Row::new("Fog blur, 512×512, sigma 4", against, whole, theirs).goal(Goal::TimesFaster(1.0)).check(check));
    table.add(Row::new("The same when one cell changes", against, part, theirs));

    gpu.renderer().set_profiling(true);
    compute(&mut gpu, still, &masks[0])?;
    let scopes = gpu.renderer().take_profiles().into_iter().flat_map(|profile| profile.scopes);
    ensure!(!scopes.into_iter().any(|scope| scope.name.starts_with("fog")), "an unchanged fog recorded work");
    table.add(Row::new("The same when none does", against, unchanged, theirs).check("no fog command is recorded"));
    drop(baseline);
    Ok(gpu.close()?)
}

fn compute(gpu: &mut Standalone, fog: Fog, cells: &[u8]) -> Result<()> {
    gpu.resources().update_fog(fog, cells)?;
    let (layout, area) = (PassLayout::new(&[vk::Format::R8G8B8A8_UNORM]), vk::Extent2D::from(CELLS).into());
    // SAFETY: the buffer is recording outside any pass. Preparing an empty frame records only what is pending.
    gpu.submit(|renderer, commands| unsafe { renderer.prepare(commands, &Frame::default(), layout, area) }.map(drop))?;
    Ok(gpu.wait_idle()?)
}

fn fragment(gpu: &mut Standalone, baseline: &mut PingPong, cells: &[u8], read_back: bool) -> Result<()> {
    // SAFETY: both sides wait for the device before they return.
    for (texel, &state) in unsafe { baseline.staged() }.iter_mut().zip(cells) {
        *texel = [VISIBLE, EXPLORED].map(|least| u8::from(state >= least) * 255);
    }
    gpu.submit(|_, commands| {
        // SAFETY: the buffer is recording outside any pass.
        unsafe { baseline.record(commands, read_back) };
        Ok(())
    })?;
    Ok(gpu.wait_idle()?)
}

/// The fog's minimap texture over white, which is the mean of how visible and how explored each texel is.
fn brightness(gpu: &mut Standalone, fog: Fog) -> Result<impl Iterator<Item = u8> + use<>> {
    let (image, mut canvas) = (Image::from_texture(gpu.resources().fog_texture(fog)?, CELLS), Canvas::new());
    canvas.fill(Sprite::new(&image, Rect::new(0.0, 0.0, SIDE as f32, SIDE as f32)), Color::WHITE);
    Ok(gpu
        .render_to_image(CELLS, &Frame::default().background(Color::WHITE).ui(&canvas))?
        .pixels
        .into_iter()
        .step_by(4))
}
