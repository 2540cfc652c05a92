//! Runs each example, as `cargo test` has built it.

use std::path::{Path, PathBuf};
use std::process::Command;

use embrasure::Color;

fn example(name: &str) -> PathBuf {
    let path = std::env::current_exe()
        .unwrap()
        .ancestors()
        .nth(2)
        .unwrap()
        .join("examples")
        .join(name)
        .with_extension(std::env::consts::EXE_EXTENSION);
    assert!(path.exists(), "{} is not built: run the tests with no --test filter, or add --examples", path.display());
    path
}

fn picture_from(name: &str, arguments: &[&str], file: &str) -> image::RgbaImage {
    let folder = tempfile::tempdir().unwrap();
    assert!(Command::new(example(name)).args(arguments).current_dir(&folder).status().unwrap().success());
    image::open(folder.path().join(file)).unwrap().into_rgba8()
}

fn count(picture: &image::RgbaImage, rgb: u32) -> usize {
    picture.pixels().filter(|pixel| pixel.0 == Color::hex(rgb).to_rgba8()).count()
}

#[test]
fn the_first_picture_has_its_round_badge_and_its_portal_and_is_the_readmes() {
    let picture = picture_from("first_picture", &[], "first.png");
    assert_eq!([(60, 60), (23, 23)].map(|(x, y)| picture[(x, y)].0), [[255; 4], [0, 0, 0, 255]]);
    assert!(count(&picture, 0x3cb4ff) > 5000);
    let read =
        |path| std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap().replace('\r', "");
    assert!(read("../README.md").contains(read("examples/first_picture.rs").split_once("\n\n").unwrap().1));
}

#[test]
fn the_plain_ash_host_gains_a_mirror_fog_and_a_mask() {
    let picture = picture_from("plain_ash", &[], "plain_ash.png");
    assert_eq!(
        [(60, 60), (23, 23), (620, 145)].map(|(x, y)| picture[(x, y)].0),
        [0x3cb4ff, 0x102030, 0x000000].map(|rgb| Color::hex(rgb).to_rgba8())
    );
    let in_mirror = image::imageops::crop_imm(&picture, 330, 100, 100, 50).to_image();
    assert!(count(&in_mirror, 0xff9a3c) > 200 && count(&picture, 0x4f9d69) > 5000);
}

#[test]
fn the_deferred_host_writes_the_picture_that_it_is_asked_for() {
    let picture = picture_from("deferred", &["mine.png"], "mine.png");
    assert!([0x3cb4ff, 0xff9a3c].into_iter().all(|rim| count(&picture, rim) > 100));
}

#[cfg(feature = "window")]
#[test]
fn the_window_draws_its_frames_and_closes() {
    let mut command = Command::new(if cfg!(target_os = "linux") { "xvfb-run" } else { "env" });
    let output = command
        .args(cfg!(target_os = "linux").then_some("-a"))
        .arg(example("window"))
        .arg("5")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("drew 5 frames"), "{output:?}");
}

#[cfg(all(feature = "egui-038", feature = "text"))]
#[test]
fn egui_paints_its_windows() {
    let picture = picture_from("egui", &["egui.png"], "egui.png");
    assert!(picture.pixels().collect::<std::collections::HashSet<_>>().len() > 100);
}

#[cfg(feature = "glsl")]
#[test]
fn the_skinned_column_follows_its_shader_as_that_is_saved() {
    use std::io::{BufRead, BufReader};
    let folder = tempfile::tempdir().unwrap();
    let (shader, good) = (folder.path().join("skin.vert"), include_str!("../../../shaders/glsl/example/skin.vert"));
    std::fs::write(&shader, good).unwrap();
    let mut child = Command::new(example("skinning"))
        .arg("skin.vert")
        .current_dir(&folder)
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut after_saving = |text: &str| {
        std::fs::write(&shader, text).unwrap();
        let said: Vec<_> = lines.by_ref().take_while(|line| !line.starts_with("drew")).collect();
        (said.concat(), image::open(folder.path().join("skinning.png")).unwrap().into_rgba8())
    };
    let [(_, bent), (error, kept), (_, straight)] =
        [good, &good.replace("mat4(0.0)", "oops"), &good.replace("bones[int(joints[i])]", "bones[0]")]
            .map(&mut after_saving);
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(error.contains("skin.vert:14") && kept == bent, "{error}");
    let reaches_right =
        |picture: &image::RgbaImage| picture.enumerate_pixels().any(|(x, _, pixel)| x > 300 && pixel.0[0] > 0);
    assert!(reaches_right(&bent) && !reaches_right(&straight));
}
