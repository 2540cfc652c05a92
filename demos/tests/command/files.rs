//! What is read by a careless name, and what is never written over.

use image::{ImageFormat, Rgb, RgbImage};

use crate::failures::assert_fails;
use crate::{Desk, MIRROR};

/// An unlit triangle that fills the picture with the texture `art\paint.jpg`, as an exporter on Windows names it.
const MODEL: &str = r#"{
  "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
  "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "extensions": {"KHR_materials_unlit": {}}}],
  "textures": [{"source": 0, "sampler": 0}], "samplers": [{"wrapS": 33071, "wrapT": 33071}], "images": [{"uri": "art\\paint.jpg"}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-9, -9, 0], "max": [9, 9, 0]}],
  "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "art%5Ccorners.bin", "byteLength": 36}]
}"#;

/// A desk whose `painted.json` shows that model, and its texture in the top left corner.
fn painted_desk() -> Desk {
    let desk = Desk::new();
    std::fs::create_dir_all(desk.path("my models/art")).unwrap();
    desk.write("my models/wall.gltf", MODEL);
    let corners = [-9f32, -9., 0., 9., -9., 0., 0., 9., 0.].map(f32::to_le_bytes);
    std::fs::write(desk.path("my models/art/corners.bin"), corners.concat()).unwrap();
    let paint = |_, y| Rgb(if y < 64 { [0, 0, 254] } else { [fastrand::Rng::with_seed(u64::from(y)).u8(..); 3] });
    RgbImage::from_fn(256, 256, paint).save(desk.path("my models/art/paint.jpg")).unwrap();
    desk.write(
        "painted.json",
        r#"{"version": 1, "size": [32, 32], "camera": {"position": [0, 0, 2], "look_at": [0, 0, 0]},
            "objects": [{"model": "my models\\wall.gltf"}],
            "ui": [{"image": {"rect": [0, 0, 8, 8], "file": ".\\my models\\art\\paint.jpg"}}]}"#,
    );
    desk
}

fn messages(desk: &Desk, words: &str) -> String {
    let output = desk.command(words).output().unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{messages}");
    messages
}

#[track_caller]
fn assert_near(got: Rgb<u8>, wanted: [u8; 3]) {
    assert!(got.0.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= 3), "{got:?}, not {wanted:?}");
}

#[test]
fn backslashes_part_folders_in_scenes_and_in_models() {
    let desk = painted_desk();
    assert_eq!(messages(&desk, "render painted.json --out a.png"), "");
    assert_near(desk.picture("a.png")[(16, 16)], [0, 0, 254]);
}

#[test]
fn a_jpeg_that_is_cut_in_half_is_drawn_with_a_warning() {
    let desk = painted_desk();
    let (path, whole) =
        (desk.path("my models/art/paint.jpg"), std::fs::read(desk.path("my models/art/paint.jpg")).unwrap());
    std::fs::write(path, &whole[..whole.len() / 2]).unwrap();
    let messages = messages(&desk, "render painted.json --out a.png");
    assert_eq!(messages.matches("paint.jpg is a JPEG that is cut short").count(), 2, "{messages}");
    assert_near(desk.picture("a.png")[(16, 16)], [0, 0, 254]);
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let desk = painted_desk();
    desk.write("fog.json", r#"{"version": 1, "fog": {"rows": ["."]}}"#);
    for (words, cause) in [
        ("render scene.json --out scene.json", "replace the input"),
        ("render scene.json --out a.png --stats ./scene.json", "replace the input"),
        ("render scene.json --out a.png --stencil ./a.png", "two outputs"),
        ("render scene.json --out new.png --stats ./new.png", "two outputs"),
        ("profile scene.json --trace scene.json", "replace the input"),
        ("view scene.json --screenshot scene.json", "replace the input"),
        ("sight fog.json --out fog.json", "replace the input"),
    ] {
        assert_fails(&desk, &mut desk.command(words), 1, cause);
    }
    let mut over_a_texture = desk.command("render painted.json --out");
    assert_fails(&desk, over_a_texture.arg("my models/art/corners.bin"), 1, "replace the input");
    assert_eq!(desk.read("scene.json"), MIRROR);
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let desk = Desk::new();
    desk.write("kept.png", "older");
    let mut permissions = desk.path("kept.png").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(desk.path("kept.png"), permissions).unwrap();
    assert_fails(&desk, &mut desk.command("render scene.json --out kept.png"), 1, "kept.png: it is read-only");
    assert_eq!(desk.read("kept.png"), "older");
}

#[test]
fn a_picture_that_is_named_like_a_jpeg_is_one() {
    let desk = Desk::new();
    desk.run("render scene.json --out a.JPG --stencil b.dat");
    let format = |name| image::guess_format(&std::fs::read(desk.path(name)).unwrap()).unwrap();
    assert_eq!(["a.JPG", "b.dat"].map(format), [ImageFormat::Jpeg, ImageFormat::Png]);
    assert_near(desk.picture("a.JPG")[(140, 45)], [255, 0, 0]);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::PermissionsExt;
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};

    use super::*;

    #[test]
    fn a_replaced_file_keeps_its_mode_and_a_link_to_the_scene_is_the_scene() {
        let desk = Desk::new();
        desk.write("b.png", "older");
        std::fs::set_permissions(desk.path("b.png"), PermissionsExt::from_mode(0o600)).unwrap();
        desk.run("render scene.json --out b.png");
        assert_eq!(desk.picture("b.png").width(), 160);
        assert_eq!(desk.path("b.png").metadata().unwrap().permissions().mode() & 0o777, 0o600);

        std::os::unix::fs::symlink("scene.json", desk.path("link")).unwrap();
        assert_fails(&desk, &mut desk.command("render scene.json --out link"), 1, "replace the input");
    }

    /// Presses Ctrl-C once some draft has `bytes`, and returns the names of the files that are left.
    fn interrupted(desk: &Desk, words: &str, bytes: u64) -> Vec<String> {
        let files = || desk.path("").read_dir().unwrap().map(Result::unwrap);
        let name = |file: std::fs::DirEntry| file.file_name().into_string().unwrap();
        let (mut child, start) = (desk.command(words).stderr(Stdio::null()).spawn().unwrap(), Instant::now());
        let begun = || files().any(|file| file.metadata().unwrap().len() >= bytes && name(file).starts_with(".tmp"));
        while !begun() && start.elapsed() < Duration::from_secs(120) {
            std::thread::sleep(Duration::from_millis(10));
        }
        assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), Some(130), "{words}");
        let mut names: Vec<_> = files().map(name).filter(|name| name != "cache").collect();
        names.sort();
        names
    }

    #[test]
    fn ctrl_c_keeps_the_trace_so_far_and_leaves_nothing_else() {
        for words in
            ["profile scene.json --frames 1000000 --csv a.csv", "view scene.json --frames 1000000 --screenshot a.png"]
        {
            let desk = Desk::new();
            assert_eq!(interrupted(&desk, words, 0), ["scene.json"]);
            assert_eq!(interrupted(&desk, &format!("{words} --trace t.json"), 1), ["scene.json", "t.json"]);
            assert!(
                desk.json("t.json")["traceEvents"].as_array().unwrap().iter().any(|event| event["name"] == "world")
            );
        }
    }
}
