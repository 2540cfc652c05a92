//! Every fault is named with its file, line and key.

use fastrand::Rng;

use super::{VERSION_1, read, seen_cells, with_files};

#[track_caller]
fn assert_refused(text: impl AsRef<[u8]>, expected: &str) {
    let message = read(text).map(drop).unwrap_err();
    assert!(message.starts_with(&format!("scene.json:{expected}")) && message.len() < 800, "{message:.900}");
}

#[test]
fn a_fault_in_any_key_is_placed_on_its_line() {
    let faults = [
        ("\"version\": 1,", "", "2: missing key `version`"),
        ("\"version\": 1,", "\"new\": 0, \"version\": 2,", "3: version: this release reads version 1, not version 2"),
        ("[320, 180]", "[320, 16385]", "4: size: must be 1 to 16384, not 16385"),
        ("[320, 180]", "[320.5, 180]", "4: size: 320.5 is not a whole number"),
        ("[320, 180]", "[320, 180, 1]", "4: size: the list is too long"),
        ("[320, 180]", "320", "4: size: expected a list"),
        ("\"#102030\",", "\"#102030\",\n\"size\": [1, 1],", "6: duplicate key `size`"),
        ("\"#102030\"", "\"#12345\"", "5: background: \"#12345\" is not a colour"),
        ("\"#102030\"", "\"#+12345\"", "5: background: \"#+12345\" is not a colour"),
        ("\"#102030\",", "\"#102030\"", "6: expected comma"),
        ("\"look_at\": [0, 1, 0]", "\"look_at\": [0, 3, 7]", "6: camera.look_at: is the camera's own position"),
        ("\"up\": [0, 1, 0]", "\"up\": [0, 2, 7]", "6: camera.up: is along the line"),
        ("\"near\": 0.1", "\"near\": 0", "6: camera.near: must be above 0"),
        ("\"fov_y\": 55", "\"fov_y\": 180", "6: camera.fov_y: must be above 0 and below 180"),
        ("\"fov_y\": 55", "\"fov_y\": 55, \"ortho_height\": 3", "6: camera.ortho_height: cannot be given with fov_y"),
        ("\"shape\": \"plane\",", "", "8: objects[0]: needs a shape or a model"),
        ("\"unlit\"", "\"unlt\"", "9: objects[1].unlt: unknown key `unlt`"),
        ("\"unlit\": true", "\"unlit\": true, \"unlit\": false", "9: objects[1]: duplicate key `unlit`"),
        ("[30, 0, 0]", "[30, NaN, 0]", "9: objects[1].rotation[1]: NaN is not a finite number"),
        ("[30, 0, 0]", "[30, -1e39, 0]", "9: objects[1].rotation[1]: -1e39 is not a finite number"),
        ("\"sphere\"", "\"ball\"", "10: objects[2].shape: unknown value `ball`"),
        (
            "\"scale\": 1.5",
            "\"scale\": \"big\"",
            "10: objects[2].scale: invalid type: string \"big\", expected a number, or",
        ),
        ("\"scale\": 1.5", "\"scale\": [1, 0, 1]", "10: objects[2].scale: must not be 0"),
        ("\"range\": 8", "\"range\": -8", "17: lights.points[0].range: must be 0 or more"),
        (
            "\"to\": \"up\"",
            "\"to\": \"bb\"",
            "20: portals[0].to: portal \"down\" leads to \"bb\", which does not exist",
        ),
        ("\"name\": \"up\"", "\"name\": \"down\"", "21: portals[1].name: \"down\" is also the name of portals[0]"),
        ("\"scale\": 0.5", "\"scale\": 0", "21: portals[1].scale: must be above 0"),
        ("\"mirror\": true", "\"mirror\": true, \"to\": \"up\"", "22: portals[2].to: cannot be given with mirror"),
        (", [0, 3]]", "]", "22: portals[2].outline: needs at least three points"),
        ("\"depth\": 4", "\"depth\": 256", "24: portal_limits.depth: must be 0 to 255, not 256"),
        ("\"views\": 32", "\"views\": 65537", "24: portal_limits.views: must be 1 to 65536"),
        ("\"views\": 32", "\"views\": -1", "24: portal_limits.views: -1 is below 0"),
        ("\"......O.\"", "\n\"..\"", "27: fog.rows[2]: row 2 has 2 cells, but the map is 8 wide"),
        ("\"radius\": 4", "\"radius\": -4", "30: fog.viewers[0].radius: must be 0 or more"),
        ("\"blur\": 0.5", "\"blur\": 17", "34: fog.blur: must be 0 to 16"),
        ("\"radius\": 3", "\"radius\": \"3\"", "40: ui[0].children[1].radius: "),
    ];
    for (sound, faulty, expected) in faults {
        assert!(VERSION_1.contains(sound), "{sound}");
        let text = VERSION_1.replacen(sound, faulty, 1);
        assert_refused(&text, expected);
        assert_refused(text.replace('\n', "\r\n"), expected);
    }
}

#[test]
fn a_file_that_is_no_scene_says_what_it_is() {
    assert_refused("", "1: the file is empty");
    assert_refused(" // to do\n", "1: the file is empty");
    assert_refused("[1, 2]", "1: this is not a scene");
    assert_refused(b"\x89PNG\r\n", "1: this is not text in UTF-8");
    assert_refused(b"{version: 1,\nportals: [{name: 'caf\xe9'}]}", "2: this is not text in UTF-8");
    assert_refused("{version: 1,\nsize: [64,\n", "2: size[1]: the file ends too early");
    assert_refused("{version: 1}\n{version: 1}", "2: trailing characters");
    assert_refused("{version: 1}\r\n\x1a", "2: trailing characters");
}

#[test]
fn lists_and_nesting_past_their_limits_are_refused() {
    let list = |item: &str, count| item.repeat(count);
    assert_refused(format!("{{objects: [{}]}}", list("{},", 1_000_001)), "1: objects[1000000]: the limit is 1000000");
    assert_refused(format!("{{portals: [{}]}}", list("{},\n", 4097)), "4097: portals[4096]: the limit is 4096");
    assert_refused(
        format!("{{portals: [{{outline: [{}]}}]}}", list("[0, 0],", 1025)),
        "1: portals[0].outline[1024]: the",
    );
    assert_refused(
        format!("{{lights: {{points: [{}]}}}}", list("{},", 16_385)),
        "1: lights.points[16384]: the limit is 16384",
    );
    assert_refused(
        format!("{{version: 1, fog: {{rows: ['{}']}}}}", list(".", 8193)),
        "1: fog.rows: the map's width is 8193",
    );
    let message = read(format!("{{ui: [{}", list("{children: [", 500_000))).unwrap_err();
    assert!(
        message.ends_with("the nesting is deeper than the limit of 2048 levels") && message.len() < 200,
        "{message}"
    );
}

#[test]
fn a_faulty_map_is_named_with_both_files() {
    let refusal = |name: &str, files: &[(&str, &[u8])]| {
        with_files(format!("{{version: 1,\nfog: {{map: {name:?}}}}}"), files, seen_cells).unwrap_err()
    };
    assert!(refusal("absent.map", &[]).starts_with("scene.json:2: fog.map: cannot read absent.map: "));
    let cut = refusal("a.map", &[("a.map", b"type octile\nheight 2\nwidth 2\nmap\n..\n")]);
    assert_eq!(cut, "scene.json:2: fog.map: a.map:5: the file ends after 1 of its 2 rows");
    assert!(refusal("scene.json", &[]).contains("scene.json:1: a MovingAI map starts with"));
    assert!(refusal("a.png", &[("a.png", b"\x89PNG\r\n\x1a\n")]).starts_with("scene.json:2: fog.map: a.png: "));
}

#[test]
fn a_mangled_scene_is_read_or_refused_with_a_line() {
    let mut rng = Rng::with_seed(1);
    let pieces = ["", "\"", "'", "\\", "/*", "//", "{", "}", "[", "]", ",", ":", "-", "é", "1e99", "null", "\u{2028}"];
    for _ in 0..1500 {
        let (mut text, at) = (VERSION_1.to_owned(), rng.usize(..VERSION_1.len()));
        let end = if rng.u8(..10) == 0 { text.len() } else { (at + rng.usize(..4)).min(text.len()) };
        text.replace_range(at..end, rng.choice(pieces).unwrap());
        if let Err(message) = read(&text) {
            let line =
                message.strip_prefix("scene.json:").and_then(|rest| rest.split(':').next()?.parse::<usize>().ok());
            assert!(line.is_some_and(|line| line <= text.lines().count() + 1), "{message}");
        }
    }
}
