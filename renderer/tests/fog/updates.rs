//! Changing a fog from frame to frame.

use embrasure::fog::{EXPLORED, FogOverlay, FogSettings, VISIBLE};
use embrasure::glam::UVec2;
use embrasure::host::Target;
use embrasure::{Error, Extent, Frame, Msaa, Standalone};
use fastrand::Rng;

use crate::{brightness, gpu, random_cells};

const EXTENT: Extent = Extent::new(199, 140);

#[test]
fn updating_tiles_gives_what_a_new_fog_does() {
    let (mut gpu, mut rng) = (gpu(Msaa::X1), Rng::with_seed(3));
    let mut cells = random_cells(&mut rng, EXTENT);
    let mut settings = FogSettings::new(EXTENT).upscale(2);
    let fog = gpu.resources().create_fog(settings).unwrap();
    gpu.resources().update_fog(fog, &cells).unwrap();
    for round in 0..12 {
        if round == 6 {
            // Its reach is now more than a tile.
            gpu.resources().set_fog_blur(fog, 12.0).unwrap();
            settings = settings.blur(12.0);
        }
        let patch = Extent::new(rng.u32(1..30), rng.u32(1..30));
        let first = UVec2::new(rng.u32(..=EXTENT.width - patch.width), rng.u32(..=EXTENT.height - patch.height));
        let states = random_cells(&mut rng, patch);
        for (y, row) in (first.y..).zip(states.chunks(patch.width as usize)) {
            cells[(y * EXTENT.width + first.x) as usize..][..row.len()].copy_from_slice(row);
        }
        match round % 2 {
            0 => gpu.resources().update_fog_region(fog, first, patch, &states).unwrap(),
            _ => gpu.resources().update_fog(fog, &cells).unwrap(),
        }
        let fresh = gpu.resources().create_fog(settings).unwrap();
        gpu.resources().update_fog(fresh, &cells).unwrap();
        assert!(brightness(&mut gpu, fog) == brightness(&mut gpu, fresh), "round {round}");
        gpu.resources().destroy_fog(fresh).unwrap();
    }
    gpu.close().unwrap();
}

fn fog_scopes_of_a_frame(gpu: &mut Standalone) -> Vec<String> {
    gpu.render_offscreen(Extent::new(8, 8), &Frame::default()).unwrap();
    gpu.wait_idle().unwrap();
    let scopes = gpu.renderer().take_profiles().pop().unwrap().scopes;
    scopes.into_iter().map(|scope| scope.name).filter(|name| name.starts_with("fog")).collect()
}

#[test]
fn a_fog_that_does_not_change_records_nothing() {
    let mut gpu = gpu(Msaa::X1);
    gpu.renderer().set_profiling(true);
    let cells = random_cells(&mut Rng::with_seed(4), EXTENT);
    let fog = gpu.resources().create_fog(FogSettings::new(EXTENT).fade(1.0)).unwrap();
    for (seconds, works) in [(0.0, true), (0.0, false), (0.5, true), (0.6, true), (0.1, false)] {
        gpu.resources().update_fog(fog, &cells).unwrap();
        gpu.resources().advance_fog(fog, seconds).unwrap();
        let expected: &[&str] = if works { &["fog upload", "fog blur"] } else { &[] };
        assert_eq!(fog_scopes_of_a_frame(&mut gpu), expected, "after {seconds} s more");
    }
    gpu.close().unwrap();
}

#[test]
fn a_fade_goes_steadily_through_repeated_updates() {
    let (mut gpu, extent) = (gpu(Msaa::X1), Extent::new(2, 2));
    let fog = gpu.resources().create_fog(FogSettings::new(extent).blur(0.0).fade(0.5)).unwrap();
    let expected = [51, 102, 153, 204, 255, 255, 230, 204];
    for (frame, expected) in expected.into_iter().enumerate() {
        gpu.resources().update_fog(fog, &[if frame < 6 { VISIBLE } else { EXPLORED }; 4]).unwrap();
        gpu.resources().advance_fog(fog, 0.1).unwrap();
        assert!(brightness(&mut gpu, fog).iter().all(|texel| texel.abs_diff(expected) <= 1), "frame {frame}");
    }
    gpu.resources().settle_fog(fog).unwrap();
    assert!(brightness(&mut gpu, fog).iter().all(|texel| texel.abs_diff(128) <= 1));
    gpu.close().unwrap();
}

#[test]
fn an_abandoned_frame_loses_no_update() {
    let (mut gpu, extent) = (gpu(Msaa::X1), Extent::new(40, 40));
    let fog = gpu.resources().create_fog(FogSettings::new(extent)).unwrap();
    let target = Target::texture(gpu.resources().create_render_texture(extent).unwrap());
    for (state, expected) in [(VISIBLE, 255), (EXPLORED, 128)] {
        gpu.resources().update_fog(fog, &[state; 1600]).unwrap();
        let abandoned = gpu.submit(|renderer, commands| {
            // SAFETY: `submit` gives a buffer that is recording outside any pass, and the target is the renderer's.
            unsafe { renderer.render(commands, &Frame::default(), &target) }?;
            Err::<(), _>(Error::ZeroExtent("the host's window"))
        });
        assert!(matches!(abandoned, Err(Error::ZeroExtent(_))));
        assert!(brightness(&mut gpu, fog).iter().all(|texel| texel.abs_diff(expected) <= 1));
    }
    gpu.close().unwrap();
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let (mut gpu, mut other, extent) = (gpu(Msaa::X1), gpu(Msaa::X1), Extent::new(2, 2));
    let (resources, sound) = (gpu.resources(), FogSettings::new(extent));
    let fog = resources.create_fog(sound).unwrap();
    resources.update_fog(fog, &[VISIBLE; 4]).unwrap();
    let faults = [
        (resources.create_fog(FogSettings::new(Extent::new(0, 5))).map(drop), "zero extent"),
        (resources.create_fog(FogSettings::new(Extent::new(u32::MAX, u32::MAX))).map(drop), "limit is 8192"),
        (resources.create_fog(sound.blur(f32::NAN)).map(drop), "blur"),
        (resources.create_fog(sound.upscale(3)).map(drop), "upscale"),
        (resources.create_fog(sound.fade(-1.0)).map(drop), "fade"),
        (resources.place_fog(fog, [0.0, 0.0], [1.0, 0.0]), "size along Z"),
        (resources.set_fog_blur(fog, 16.5), "0 to 16"),
        (resources.update_fog(fog, &[0; 3]), "need 4 bytes, not 3"),
        (resources.update_fog(fog, &[0, 0, 0, 255]), "is 255"),
        (resources.update_fog_region(fog, UVec2::new(u32::MAX, 0), extent, &[0; 4]), "outside the grid"),
        (resources.advance_fog(fog, f32::NAN).map(drop), "time step"),
        (other.resources().update_fog(fog, &[0; 4]), "foreign fog"),
    ];
    for (result, word) in faults {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(word), "{message}");
    }
    assert!(brightness(&mut gpu, fog).iter().all(|&texel| texel == 255));

    let resources = gpu.resources();
    let texture = resources.fog_texture(fog).unwrap();
    resources.destroy_fog(fog).unwrap();
    assert!(matches!(resources.fog_binding(&FogOverlay::new(fog)), Err(Error::StaleHandle("fog"))));
    assert!(matches!(resources.texture_extent(texture), Err(Error::StaleHandle("texture"))));
    gpu.close().unwrap();
}
