//! `embrasure-portals`, run as a user runs it.

use std::process::{Command, Output};

use embrasure::Color;
use embrasure::glam::Vec3;
use image::RgbImage;

const ORANGE_RIM: [u8; 3] = [0xff, 0x8a, 0x1e];
const BLUE_RIM: [u8; 3] = [0x2f, 0xb4, 0xff];

fn run(flags: &[&str]) -> (Output, Option<RgbImage>) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("portals.png");
    let mut demo = Command::new(env!("CARGO_BIN_EXE_embrasure-portals"));
    demo.args(["--size", "960x540", "--msaa", "1", "--validate", "--screenshot"]).arg(&file).args(flags);
    (demo.output().unwrap(), image::open(file).ok().map(image::DynamicImage::into_rgb8))
}

fn screenshot(flags: &[&str]) -> RgbImage {
    let (Output { status, stderr, .. }, picture) = run(flags);
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    picture.unwrap()
}

/// How the demo's exposure and tone curve, Khronos PBR Neutral, show an unlit colour.
fn toned([red, green, blue]: [u8; 3]) -> [u8; 3] {
    let light = Color::rgba8(red, green, blue, 255).to_linear().truncate() * 0.4f32.exp2();
    let least = light.min_element().min(0.08);
    let light = light - (least - 6.25 * least * least);
    let peak = light.max_element();
    let new_peak = if peak < 0.76 { peak } else { 1.0 - 0.24 * 0.24 / (peak - 0.52) };
    let shown = (light * new_peak / peak).lerp(Vec3::splat(new_peak), 1.0 - 1.0 / (0.15 * (peak - new_peak) + 1.0));
    let [red, green, blue, _] = Color::linear(shown.x, shown.y, shown.z, 1.0).to_rgba8();
    [red, green, blue]
}

fn is_near(color: [u8; 3], wanted: [u8; 3]) -> bool {
    color.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 12)
}

/// How many separate stretches of one colour lie along a line of pixels.
fn stretches(picture: &RgbImage, line: impl Iterator<Item = (u32, u32)>, color: [u8; 3]) -> usize {
    let hits: Vec<_> = line.map(|pixel| is_near(picture[pixel].0, toned(color))).collect();
    hits.array_windows().filter(|[before, here]| *here && !before).count()
}

/// Leaves out the minimap, the controls and the status.
fn count(picture: &RgbImage, is: impl Fn([u8; 3]) -> bool) -> usize {
    picture.enumerate_pixels().filter(|(x, _, pixel)| (320..800).contains(x) && is(pixel.0)).count()
}

#[test]
fn facing_portals_show_one_more_rim_for_each_level_of_depth() {
    let rims = |depth| stretches(&screenshot(&["--depth", depth]), (0..250).map(|y| (465, y)), ORANGE_RIM);
    assert_eq!(["0", "2"].map(rims), [1, 3]);
}

#[test]
fn the_corridor_repeats_its_one_amber_light() {
    let lights = |depth| {
        let picture = screenshot(&["--place", "corridor", "--depth", depth]);
        stretches(&picture, (0..510).map(|x| (x, 268)), [0xff, 0xc0, 0x4d])
    };
    assert_eq!(lights("0"), 1);
    assert!(lights("8") >= 2);
}

#[test]
fn the_player_shows_in_the_mirrors() {
    let has_robot = |depth| {
        let picture = screenshot(&["--place", "mirrors", "--depth", depth]);
        let body = image::imageops::crop_imm(&picture, 900, 270, 60, 40).to_image();
        body.pixels().any(|pixel| pixel.0.iter().all(|&channel| channel > 140))
    };
    assert_eq!(["0", "1"].map(has_robot), [false, true]);
}

#[test]
fn the_tunnel_and_the_house_have_insides_only_through_their_doors() {
    let violet_ring: fn([u8; 3]) -> bool = |color| is_near(color, toned([0x9b, 0x6b, 0xff]));
    let red_carpet: fn([u8; 3]) -> bool = |[red, green, blue]| red > 100 && green < 40 && blue > green;
    for (place, inside) in [("tunnel", violet_ring), ("house", red_carpet)] {
        let [shut, open] = ["0", "4"].map(|depth| count(&screenshot(&["--place", place, "--depth", depth]), inside));
        assert!(shut < 20 && open > 500, "{place}: {shut} pixels shut, {open} open");
    }
}

#[test]
fn after_a_second_of_falling_there_are_still_portals_below() {
    let picture = screenshot(&["--place", "fall", "--frames", "60"]);
    assert!(count(&picture, |color| is_near(color, toned(BLUE_RIM))) > 1000);
}

#[test]
fn the_sun_reaches_the_vaults_floor_only_through_a_portal() {
    let picture = screenshot(&["--place", "vault", "--depth", "0"]);
    let floor = image::imageops::crop_imm(&picture, 320, 380, 440, 160).to_image();
    // A sun of 0.9 meets the paving at 21°, which gives a red of about 130; the ambient light alone gives 30.
    let [sunlit, dark] =
        [110..=255, 0..=70].map(|reds| floor.pixels().filter(|pixel| reds.contains(&pixel[0])).count());
    assert!(sunlit > 3000 && dark > 3 * sunlit, "{sunlit} pixels in the sun, {dark} in the dark");
}

#[test]
fn a_figure_walks_into_the_tunnel_and_dwindles_there() {
    let coat = |frames| {
        let picture = screenshot(&["--place", "tunnel", "--frames", frames]);
        let doorway = image::imageops::crop_imm(&picture, 500, 280, 110, 100).to_image();
        doorway.pixels().filter(|&&image::Rgb([red, green, blue])| red < 60 && green > 70 && green >= blue).count()
    };
    let [near, far] = ["1", "90"].map(coat);
    assert!(near > 1000 && far > 100 && far < near * 3 / 4, "{near} pixels became {far}");
}

#[test]
fn fog_over_the_screen_goes_through_portals_as_fog_on_surfaces_does() {
    let [surface, screen] = ["surface", "screen"].map(|mode| screenshot(&["--fog-mode", mode]));
    let differing = surface.pixels().zip(screen.pixels()).filter(|(a, b)| !is_near(a.0, b.0)).count();
    assert!(differing < 960 * 540 / 5000, "{differing} pixels differ");
}
