//! `render`, `sight` and `devices`.

use std::collections::HashSet;

use crate::{Desk, example_scenes, succeeded};

/// In the mirror, beside it, inside the mask, and in the mask's notch.
const PLACES: [(u32, u32); 4] = [(80, 45), (140, 45), (3, 3), (30, 30)];

#[test]
fn a_scene_is_drawn_with_its_stencil_and_its_counts() {
    let desk = Desk::new();
    desk.run("render scene.json --out a.png --stencil b.png --stats c.json --validate");
    let (picture, stencil, stats) = (desk.picture("a.png"), desk.picture("b.png"), desk.json("c.json"));
    assert_eq!(picture.dimensions(), (160, 90));
    assert_eq!(PLACES.map(|place| picture[place].0), [[0, 255, 0], [255, 0, 0], [0, 0, 255], [255, 0, 0]]);
    let [mirror, wall, mask, notch] = PLACES.map(|place| stencil[place].0);
    assert!(HashSet::from([mirror, wall, mask]).len() == 3 && notch == wall);
    assert_eq!((&stats["views"], &stats["deepest_level"]), (&2.into(), &1.into()));
    assert!(stats["draw_calls"].as_u64() > stats["ui_draw_calls"].as_u64() && stats["gpu_bytes"].as_u64() > Some(0));
}

#[test]
fn every_way_of_drawing_gives_the_same_colours() {
    let desk = Desk::new();
    for flags in ["--msaa 1", "--depth-format d32s8", "--portal-clip oblique", "--size 160X90"] {
        desk.run(&format!("render scene.json --out a.png --validate {flags}"));
        let picture = desk.picture("a.png");
        assert_eq!([0, 1].map(|place| picture[PLACES[place]].0), [[0, 255, 0], [255, 0, 0]], "{flags}");
    }
}

#[test]
fn the_example_scenes_draw_with_no_warning() {
    let desk = Desk::new();
    for scene in example_scenes() {
        let output = desk.command("render --out a.png --size 320x180 --validate").arg(&scene).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        assert!(desk.picture("a.png").pixels().collect::<HashSet<_>>().len() > 200, "{}", scene.display());
    }
}

#[test]
fn sight_needs_no_driver() {
    let desk = Desk::new();
    desk.write("fog.json", r#"{"version": 1, "fog": {"rows": ["..@.."], "viewers": [{"cell": [0, 0], "radius": 9}]}}"#);
    succeeded(desk.command("sight fog.json --out a.png").env("VK_ICD_FILENAMES", "none").output().unwrap());
    assert_eq!(desk.picture("a.png").pixels().map(|pixel| pixel[0]).collect::<Vec<_>>(), [255, 255, 255, 0, 0]);
}

#[test]
fn the_default_device_is_the_one_that_draws() {
    let desk = Desk::new();
    desk.run("render scene.json --out a.png --stats c.json");
    let (list, stats) = (desk.run("devices"), desk.json("c.json"));
    assert!(list.starts_with(&format!("{}  [default]", stats["device"].as_str().unwrap())), "{list}");
    assert!(list.contains(stats["depth_format"].as_str().unwrap()));
}
