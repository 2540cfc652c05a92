//! Reading scene files, as people save them and as they get them wrong.

mod refusals;

use std::path::Path;

use embrasure_demos::scene::{self, ObjectShape, SceneFile};

const VERSION_1: &str = include_str!("version-1.json");

/// Reads `bytes` as `scene.json` in a folder of its own, with `others` beside it. Errors lose the folder's name.
fn with_files<T>(
    bytes: impl AsRef<[u8]>,
    others: &[(&str, &[u8])],
    then: impl FnOnce(SceneFile) -> anyhow::Result<T>,
) -> Result<T, String> {
    let folder = tempfile::Builder::new().prefix("場面 with spaces").tempdir().unwrap();
    for (name, bytes) in others.iter().chain([&("scene.json", bytes.as_ref())]) {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let result = scene::read(&folder.path().join("scene.json")).and_then(then);
    result.map_err(|error| format!("{error:#}").replace(folder.path().join("").to_str().unwrap(), ""))
}

fn read(bytes: impl AsRef<[u8]>) -> Result<SceneFile, String> {
    with_files(bytes, &[], Ok)
}

fn seen_cells(scene: SceneFile) -> anyhow::Result<Vec<u8>> {
    Ok(scene.fog.as_ref().unwrap().seen_cells(&scene)?.remove(0).cells)
}

fn utf_16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn a_version_1_scene_still_reads() {
    let scene = read(VERSION_1).unwrap();
    assert_eq!((scene.size, scene.background.0.to_rgba8()), ([320, 180], [0x10, 0x20, 0x30, 0xff]));
    assert_eq!((scene.objects[2].shape, scene.objects[2].scale), (Some(ObjectShape::Sphere), [1.5; 3]));
    assert_eq!(scene.objects[3].color.0.to_rgba8(), [0x80, 0xc0, 0xff, 0x80]);
    assert_eq!((scene.portals[0].to.as_deref(), scene.portal_limits.views, scene.ui.len()), (Some("up"), 32, 2));
    let seen = seen_cells(scene).unwrap();
    assert_eq!(seen[..16], [2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 0]);
}

#[test]
fn keys_that_are_left_out_take_their_defaults() {
    let scene = read(
        r#"{"version": 1, "camera": {"position": [0, 9, 0], "look_at": [0, 0, 0]}, "objects": [{"shape": "box"}],
            "portal_limits": {"fade": 2}, "fog": {"rows": ["."]}}"#,
    )
    .unwrap();
    let (camera, object, limits) = (scene.camera.unwrap(), &scene.objects[0], scene.portal_limits);
    assert_eq!((scene.size, scene.background.0.to_rgba8()), ([1280, 720], [0, 0, 0, 255]));
    assert_eq!((camera.up, camera.near, camera.fov_y_degrees()), ([0.0, 1.0, 0.0], 0.05, 60.0));
    assert_eq!((object.scale, object.color.0.to_rgba8(), object.casts_shadow), ([1.0; 3], [255; 4], true));
    assert_eq!((limits.depth, limits.views, limits.min_pixels, scene.fog.unwrap().blur), (8, 256, 16.0, 1.5));
}

#[test]
fn a_scene_reads_the_same_however_it_was_saved() {
    let contents = |bytes: &[u8]| format!("{:?}", SceneFile { source: Default::default(), ..read(bytes).unwrap() });
    let forms = [
        format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n")).into_bytes(),
        VERSION_1.replace('\n', "\r").into_bytes(),
        utf_16(VERSION_1, u16::to_le_bytes),
        utf_16(VERSION_1, u16::to_be_bytes),
        VERSION_1.replace("\"size\"", "/* \"NaN\": [[[ 大きさ */ size").replace("\"up\"", "'up'").into_bytes(),
        VERSION_1.replace("[320, 180]", "[3.2e2, 180.0]").replace("#4f9d69", "#4F9D69FF").into_bytes(),
    ];
    for (index, form) in forms.iter().enumerate() {
        assert_eq!(contents(form), contents(VERSION_1.as_bytes()), "form {index}");
    }
}

#[test]
fn the_deepest_nesting_allowed_does_not_overflow_the_stack() {
    let nodes = (scene::MAX_NESTING - 2) / 2;
    let text = format!("{{version: 1, ui: [{}{{}}{}]}}", "{children: [".repeat(nodes), "]}".repeat(nodes));
    assert_eq!(read(&text).unwrap().ui.len(), 1);
    assert!(
        read(text.replace("{}", "{colr: 1}").replace("ui: [{children: [", "ui: [").replacen("]}", "", 1))
            .unwrap_err()
            .contains("colr")
    );
}

#[test]
fn a_map_is_read_from_beside_the_scene_as_text_or_as_an_image() {
    let text = "type octile\r\nheight 1\r\nwidth 4\r\nmap\r\n..@.";
    let mut png = std::io::Cursor::new(Vec::new());
    let pixels = vec![255, 255, 0, 0, 0, 255, 255, 255];
    image::GrayAlphaImage::from_raw(4, 1, pixels).unwrap().write_to(&mut png, image::ImageFormat::Png).unwrap();
    let maps = [("地図 1.map", text.into()), ("wide.map", utf_16(text, u16::to_le_bytes)), ("a.PNG", png.into_inner())];
    for (name, bytes) in maps {
        let scene = format!("{{version: 1, fog: {{map: {name:?}, viewers: [{{cell: [0, 0], radius: 9}}]}}}}");
        assert_eq!(with_files(scene, &[(name, &bytes)], seen_cells), Ok(vec![2, 2, 2, 0]), "{name}");
    }
}

#[test]
fn a_viewer_off_the_map_sees_nothing() {
    let scene = "{version: 1, fog: {rows: ['..'], viewers: [{cell: [-1, 0], radius: 9}, {cell: [2, 0], radius: 9}]}}";
    assert_eq!(with_files(scene, &[], seen_cells), Ok(vec![0, 0]));
}

#[test]
fn later_stages_can_name_the_line_of_any_key() {
    let place = |key| with_files(VERSION_1, &[], |scene| Err::<(), _>(scene.source.error(key, "why"))).unwrap_err();
    assert_eq!(place("objects[3].emissive"), "scene.json:11: objects[3].emissive: why");
    assert_eq!(place("objects[1].model"), "scene.json:9: objects[1].model: why");
    assert_eq!(place("ui[0].children[1].rect"), "scene.json:40: ui[0].children[1].rect: why");
}

#[test]
fn the_committed_schema_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/scene.schema.json");
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(&path, scene::schema()).unwrap();
    }
    let committed = std::fs::read_to_string(&path).unwrap();
    assert!(committed.lines().eq(scene::schema().lines()), "run this test with UPDATE_SCHEMA=1 to rewrite {path:?}");
}
