//! Each failure is one message, an exit status, and no harm to an existing output.

use std::process::Command;

use crate::Desk;

#[track_caller]
pub fn assert_fails(desk: &Desk, command: &mut Command, status: i32, cause: &str) {
    desk.write("a.png", "older");
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(status) && message.contains(cause), "{}: {message}", output.status);
    assert_eq!(message.matches("error:").count(), 1, "{message}");
    assert_eq!(desk.read("a.png"), "older");
}

#[test]
fn no_driver_and_no_such_device_say_what_to_do() {
    let desk = Desk::new();
    for words in ["render scene.json --out a.png", "profile scene.json", "devices"] {
        let mut command = desk.command(words);
        assert_fails(
            &desk,
            command.env("VK_ICD_FILENAMES", "none").env("VK_DRIVER_FILES", "none"),
            1,
            "no Vulkan driver",
        );
    }
    assert_fails(&desk, &mut desk.command("render scene.json --out a.png --gpu abacus"), 1, "abacus");
}

#[test]
fn a_missing_validation_layer_fails_a_run_that_asks_for_it() {
    let desk = Desk::new();
    let mut command = desk.command("render scene.json --out a.png --validate");
    assert_fails(&desk, command.env("VK_LAYER_PATH", desk.path("")), 1, "validation layer");
}

#[test]
fn a_file_that_is_missing_cut_short_or_of_another_kind_is_named() {
    let desk = Desk::new();
    desk.write("cut.json", &crate::MIRROR[..200]);
    desk.write("cut.glb", "glTF\u{2}\0\0\0");
    desk.write("scene.gltf", crate::MIRROR);
    desk.write("scene.svg", crate::MIRROR);
    desk.write("names.json", r#"{"version": 1, "objects": [{"model": "cut.glb"}]}"#);
    for file in ["absent.json", "absent.glb", "absent.svg", "cut.json", "cut.glb", "scene.gltf", "scene.svg"] {
        assert_fails(&desk, &mut desk.command(&format!("render {file} --out a.png")), 1, file);
    }
    assert_fails(&desk, &mut desk.command("render names.json --out a.png"), 1, "names.json:1: objects[0].model");
}

#[test]
fn one_output_that_cannot_be_written_keeps_the_others_as_they_were() {
    let desk = Desk::new();
    assert_fails(&desk, &mut desk.command("render scene.json --out a.png --stats absent/c.json"), 1, "absent/c.json");
}

#[test]
fn wrong_usage_is_status_2_and_a_passed_limit_is_status_1() {
    let desk = Desk::new();
    for (flags, status, cause) in
        [("--msaa 3", 2, "--msaa"), ("--size 0x9", 2, "--size"), ("--size 99999x9", 1, "limit")]
    {
        assert_fails(&desk, &mut desk.command(&format!("render scene.json --out a.png {flags}")), status, cause);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_window_with_no_display_points_to_screenshots() {
    let desk = Desk::new();
    let mut command = desk.command("view scene.json");
    assert_fails(&desk, command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"), 1, "--screenshot");
}
