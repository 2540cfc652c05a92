//! `embrasure-fog`, run as a user runs it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Output, Stdio};

use image::RgbImage;

fn demo() -> Command {
    Command::new(env!("CARGO_BIN_EXE_embrasure-fog"))
}

fn screenshot(flags: &[&str]) -> RgbImage {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("fog.png");
    let run =
        demo().args(["--size", "960x540", "--msaa", "1", "--validate", "--screenshot"]).arg(&file).args(flags).output();
    let Output { status, stderr, .. } = run.unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    image::open(file).unwrap().into_rgb8()
}

/// There is grass in sight, ground that was never seen, and the player's blue army.
#[track_caller]
fn assert_shows_a_game(picture: &RgbImage) {
    let count = |is: fn([u8; 3]) -> bool| picture.pixels().filter(|pixel| is(pixel.0)).count();
    assert!(count(|[red, green, blue]| green > 140 && green > red && red > blue) > 20_000);
    assert!(count(|color| color.iter().zip([0x0a, 0x0f, 0x1c]).all(|(a, b)| a.abs_diff(b) <= 1)) > 2000);
    assert!(count(|[red, _, blue]| blue > 200 && red < 90) > 200);
}

#[test]
fn both_fog_modes_show_the_same_game() {
    let [surface, screen] = ["surface", "screen"].map(|mode| screenshot(&["--fog-mode", mode]));
    assert_shows_a_game(&surface);
    let rims = surface.pixels().filter(|pixel| pixel.0 == [0x58, 0xe6, 0xd9]).count();
    assert!((50..500).contains(&rims), "{rims} pixels of the gates' rims");
    let compared = surface.pixels().zip(screen.pixels());
    let differing = compared.flat_map(|(a, b)| a.0.into_iter().zip(b.0)).filter(|(a, b)| a.abs_diff(*b) > 2).count();
    assert!(differing < surface.len() / 1000, "{differing} channels differ");
}

#[test]
fn a_server_with_no_vulkan_driver_hands_its_map_to_a_client() {
    let folder = tempfile::tempdir().unwrap();
    let (map, row) = (folder.path().join("pillars.map"), format!("{}\r\n", "...................@".repeat(10)));
    std::fs::write(&map, format!("type octile\r\nheight 300\r\nwidth 200\r\nmap\r\n{}", row.repeat(300))).unwrap();
    let mut server = demo();
    // The ticks bound its life, should this test fail before it ends the server.
    server.args(["--serve", "127.0.0.1:0", "--frames", "2000", "--map"]).arg(map).env("VK_ICD_FILENAMES", "none");
    let mut server = server.stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(server.stderr.take().unwrap()).lines();
    let greeting = messages.next().unwrap().unwrap();
    let picture = screenshot(&["--connect", greeting.rsplit(' ').next().unwrap(), "--frames", "2"]);
    server.kill().and_then(|()| server.wait()).unwrap();
    assert_shows_a_game(&picture);
}

#[test]
fn a_faulty_map_is_one_message_and_status_1() {
    let folder = tempfile::tempdir().unwrap();
    let faults = [("width 2\nmap\n.\n", "bad.map:5: row 0 has 1 cells"), ("width 1\nmap\n@\n", "no open ground")];
    for (rest, expected) in faults {
        std::fs::write(folder.path().join("bad.map"), format!("type octile\nheight 1\n{rest}")).unwrap();
        let run = demo().current_dir(&folder).args(["--map", "bad.map", "--screenshot", "out.png"]).output().unwrap();
        let message = String::from_utf8_lossy(&run.stderr);
        assert!(run.status.code() == Some(1) && message.contains(expected), "{message}");
    }
}

#[test]
fn a_map_is_baked_from_a_worlds_objects_even_if_mirrored() {
    use embrasure::glam::vec3;
    use embrasure::{MeshData, Object, Options, Pose, Standalone};
    use embrasure_vision::{Grid, Map};

    let mut gpu = Standalone::headless(Options::default().validate(true)).unwrap();
    let cube = Object::new(gpu.resources().create_mesh(&MeshData::cube()).unwrap());
    let mut map = Map::new(Grid::new(6, 4).unwrap());
    let boxes = [(vec3(1.5, 1.0, 2.0), vec3(1.0, 2.0, 2.0)), (vec3(4.0, 1.0, 1.5), vec3(-2.0, 2.0, 1.0))];
    for (center, size) in boxes.into_iter().chain([(vec3(3.0, 0.0, 2.0), vec3(6.0, 0.2, 4.0))]) {
        let triangles = gpu.resources().triangles(&cube.clone().at(Pose::at(center)).stretched(size)).unwrap();
        map.bake_walls(&triangles, 1.0..1.5).unwrap();
    }
    assert_eq!(map, Map::from_rows(&["......", ".@.@@.", ".@....", "......"]).unwrap());
}

/// Runs `embrasure sight`, and returns each row as `o` for a cell that is seen and `.` for another, and the messages.
fn sight_of(scene: &str, flags: &[&str]) -> (Vec<String>, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.json"), scene).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_embrasure"));
    let run =
        command.current_dir(&folder).args(["sight", "scene.json", "--out", "seen.png"]).args(flags).output().unwrap();
    let messages = String::from_utf8_lossy(&run.stderr).into_owned();
    assert!(run.status.success(), "{messages}");
    let picture = image::open(folder.path().join("seen.png")).unwrap().into_luma8();
    (picture.rows().map(|row| row.map(|cell| if cell[0] > 0 { 'o' } else { '.' }).collect()).collect(), messages)
}

#[test]
fn a_scenes_sight_passes_as_many_portals_as_it_says_with_its_radius_in_cells() {
    // Cells are two units by a half. Each of three rooms leads east into the next, through the wall between them.
    let scene = |depth| {
        format!(
            r#"{{"version": 1, "portals": [
                {{"to": "b", "position": [4, 0, 0], "rotation": [-90, 0, 0], "size": [0.5, 2]}},
                {{"name": "b", "position": [8, 0, 0], "rotation": [90, 0, 0], "size": [0.5, 2]}},
                {{"to": "d", "position": [12, 0, 0], "rotation": [-90, 0, 0], "size": [0.5, 2]}},
                {{"name": "d", "position": [16, 0, 0], "rotation": [90, 0, 0], "size": [0.5, 2]}}],
            "fog": {{"rows": ["..@@..@@...."], "center": [12, 0], "size": [24, 0.5], "through_portals": {depth},
                "viewers": [{{"cell": [0, 0], "radius": 5}}]}}}}"#
        )
    };
    assert_eq!(
        [0, 1, 2].map(|depth| sight_of(&scene(depth), &[]).0),
        [["ooo........."], ["ooo.ooo....."], ["ooo.ooo.oo.."]]
    );
}

#[test]
fn a_scenes_layers_are_seen_through_its_portals_and_drawn_each_on_its_own_floor() {
    let scene = r##"{"version": 1, "size": [40, 40], "background": "#0000ff",
        "camera": {"position": [0, 2, 5], "look_at": [0, 2, 0], "ortho_height": 4},
        "objects": [{"shape": "box", "position": [0, 2, 0], "scale": [4, 4, 0.5], "color": "#ffffff", "unlit": true}],
        "portals": [{"to": "head", "position": [2, 1, 0], "rotation": [-90, 0, 0], "size": [1, 2]},
                    {"name": "head", "position": [2, 3, 0], "rotation": [-90, 0, 0], "size": [1, 2]}],
        "fog": {"rows": ["...."], "blur": 0, "through_portals": 1, "viewers": [{"cell": [3, 0], "radius": 2}],
                "layers": [{"rows": ["...."], "heights": [2, 4]}]}}"##;
    assert_eq!([sight_of(scene, &[]).0, sight_of(scene, &["--layer", "0"]).0], [[".ooo"], ["..oo"]]);

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.json"), scene).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_embrasure"));
    command.current_dir(&folder).args(["render", "scene.json", "--out", "out.png", "--validate"]);
    assert!(command.status().unwrap().success());
    let picture = image::open(folder.path().join("out.png")).unwrap().into_luma8();
    let floors = [10, 30].map(|y| [4, 14, 25, 35].map(|x| picture.get_pixel(x, y)[0] > 128));
    assert_eq!(floors, [[false, false, true, true], [false, true, true, true]]);
}

#[test]
fn a_hash_in_a_scenes_rows_is_open_ground_and_is_warned_of() {
    let (seen, messages) = sight_of(
        r##"{"version": 1, "fog": {"rows": ["...", ".#."], "viewers": [{"cell": [0, 1], "radius": 5}]}}"##,
        &[],
    );
    assert_eq!(seen, ["ooo", "ooo"]);
    assert!(messages.contains("scene.json:1: fog.rows[1]") && messages.contains("write @ for a wall"), "{messages}");
}
