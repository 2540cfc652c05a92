//! The scene keys for animation, air and tone, and the look of a bare model.

use std::path::Path;

use crate::Desk;

const MIDDLE: (u32, u32) = (32, 32);

/// It has a worm from y = 0 to 2, whose clip "nod" bends its head towards -X over one second.
fn desk() -> Desk {
    let desk = Desk::new();
    let worm = Path::new(env!("CARGO_MANIFEST_DIR")).join("../renderer/tests/world/worm/plain.glb");
    std::fs::copy(worm, desk.path("worm.glb")).unwrap();
    desk
}

/// The camera looks along -Z at the origin from 4 units away, and sees 4 units across there.
fn write_scene(desk: &Desk, keys: &str) {
    let camera = "camera: {position: [0, 0, 4], look_at: [0, 0, 0], fov_y: 53.13}";
    desk.write("look.json", &format!("{{version: 1, size: [64, 64], {camera},\n{keys}}}"));
}

fn draw(desk: &Desk, keys: &str) -> image::RgbImage {
    write_scene(desk, keys);
    desk.run("render look.json --out a.png --msaa 1 --validate");
    desk.picture("a.png")
}

#[track_caller]
fn assert_linear(got: image::Rgb<u8>, [red, green, blue]: [f32; 3]) {
    let wanted = embrasure::Color::linear(red, green, blue, 1.0).to_rgba8();
    assert!(got.0.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= 2), "{got:?} is not {wanted:?}");
}

#[test]
fn a_clip_is_chosen_by_number_or_name_and_held_at_its_ends() {
    let desk = desk();
    let posed =
        |keys| draw(&desk, &format!("objects: [{{model: 'worm.glb', position: [0, -1, 0], unlit: true, {keys}}}]"));
    let (rest, end) = (posed(""), posed("animation: {clip: 'nod', time: 1}"));
    assert_eq!([&rest, &end].map(|picture| picture[(20, 22)].0 != [0; 3]), [false, true]);
    assert!(
        end == posed("animation: {clip: 0, time: 7.5}") && posed("animation: {time: -3}") == posed("animation: {}")
    );
}

#[test]
fn the_viewer_plays_on_from_the_scenes_moment_and_loops() {
    let desk = desk();
    let worm = |time| format!("objects: [{{model: 'worm.glb', position: [0, -1, 0], animation: {{time: {time}}}}}]");
    let differing =
        |a: &image::RgbImage, b: &image::RgbImage| a.pixels().zip(b.pixels()).filter(|(a, b)| a != b).count();
    let (start, wanted) = (draw(&desk, &worm(0.75)), draw(&desk, &worm(0.25)));
    write_scene(&desk, &worm(0.75));
    desk.run("view look.json --screenshot b.png --frames 30 --msaa 1 --validate");
    let played = desk.picture("b.png");
    assert!(differing(&played, &wanted) < 10 && differing(&played, &start) > 100, "{}", differing(&played, &wanted));
}

#[test]
fn each_space_shows_its_own_sky_through_a_tint() {
    let desk = desk();
    let mut hdr = std::fs::File::create(desk.path("bright.hdr")).unwrap();
    image::Rgb32FImage::from_pixel(8, 4, image::Rgb([4.0, 2.0, 1.0]))
        .write_to(&mut hdr, image::ImageFormat::Hdr)
        .unwrap();
    let through = |sky: &str, tint: &str| {
        let skies = format!("sky: {{panorama: 'bright.hdr', intensity: 0.125}}, skies: {{cellar: {sky}}}");
        let portals =
            format!("portals: [{{to: 'b', size: [1, 1], {tint}}}, {{name: 'b', size: [1, 1], space: 'cellar'}}]");
        let picture = draw(&desk, &format!("background: '#0000ff', {skies}, {portals}"));
        assert_linear(picture[(2, 2)], [0.5, 0.25, 0.125]);
        picture[MIDDLE]
    };
    let yellow = "{gradient: {zenith: '#ffff00', horizon: '#ffff00'}}";
    assert_linear(through(yellow, ""), [1.0, 1.0, 0.0]);
    assert_linear(through(yellow, "tint: '#00ffff'"), [0.0, 1.0, 0.0]);
    assert_linear(through("null", ""), [0.0, 0.0, 1.0]);
}

#[test]
fn haze_exposure_and_the_tone_curve_reach_the_picture() {
    let desk = desk();
    let wall = |keys: &str| draw(&desk, &format!("objects: [{{shape: 'quad', unlit: true}}], {keys}"))[MIDDLE];
    assert_linear(wall("haze: {color: '#ff0000', density: 0.25}"), [1.0, (-1f32).exp(), (-1f32).exp()]);
    assert_linear(wall("exposure: -2"), [0.25; 3]);
    // Below its shoulder, PBR Neutral only takes off what a plain surface reflects.
    assert_linear(wall("exposure: -2, tone_curve: 'pbr_neutral'"), [0.21; 3]);
    assert!(wall("tone_curve: 'agx'")[0] < wall("tone_curve: 'pbr_neutral'")[0]);
}

#[test]
fn an_additive_billboard_faces_the_eye_and_adds_its_light() {
    let desk = desk();
    let spark = "shape: 'quad', rotation: [180, 0, 0], unlit: true, color: '#00ff00'";
    let seen = |keys| draw(&desk, &format!("background: '#ff0000', objects: [{{{spark}, {keys}}}]"))[MIDDLE].0;
    let colors = ["", "billboard: 'upright'", "billboard: 'facing', additive: true"].map(seen);
    assert_eq!(colors, [[255, 0, 0], [0, 255, 0], [255, 255, 0]]);

    draw(&desk, &format!("background: '#00000000', objects: [{{{spark}, billboard: 'facing', additive: true}}]"));
    assert_eq!(image::open(desk.path("a.png")).unwrap().into_rgba8()[MIDDLE].0, [0, 255, 0, 255]);
}

/// The worm as white paint or polished gold, perhaps with a lamp before it as strong as Blender exports one.
fn write_variant(desk: &Desk, is_gold: bool, has_lamp: bool) {
    let glb = std::fs::read(desk.path("worm.glb")).unwrap();
    let (text, rest) = glb[20..].split_at(u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize);
    let mut file: serde_json::Value = serde_json::from_slice(text).unwrap();
    std::fs::write(desk.path("worm.bin"), &rest[8..]).unwrap();
    file["buffers"][0]["uri"] = "worm.bin".into();
    file["meshes"][0]["primitives"][0]["attributes"].as_object_mut().unwrap().remove("COLOR_0");
    file["materials"][0]["pbrMetallicRoughness"] = match is_gold {
        true => serde_json::json!({"baseColorFactor": [1, 0.766, 0.336, 1], "roughnessFactor": 0.1}),
        false => serde_json::json!({"metallicFactor": 0}),
    };
    if has_lamp {
        file["extensions"] =
            serde_json::json!({"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 54351}]}});
        file["nodes"][2]["translation"] = serde_json::json!([0, 1, 5]);
        file["nodes"][2]["extensions"] = serde_json::json!({"KHR_lights_punctual": {"light": 0}});
    }
    desk.write("variant.gltf", &file.to_string());
}

#[test]
fn a_bare_model_is_lit_on_a_plain_background_and_its_lamps_do_not_blow_it_out() {
    let desk = desk();
    let [plain, with_lamp, gold] = [(false, false), (false, true), (true, false)].map(|(is_gold, has_lamp)| {
        write_variant(&desk, is_gold, has_lamp);
        desk.run("render variant.gltf --out a.png --size 64x64 --validate");
        let picture = desk.picture("a.png");
        assert!([(0, 63), (63, 0), (63, 63)].iter().all(|&corner| picture[corner] == picture[(0, 0)]));
        picture[MIDDLE].0
    });
    assert!(190 < plain[0] && plain[0] < with_lamp[0] && with_lamp[0] < 253, "{plain:?} and {with_lamp:?}");
    assert!(gold[0] > 120 && gold[0] > gold[1] && gold[1] > gold[2] + 20, "{gold:?}");
}

#[test]
fn a_models_lamps_shine_in_a_scene_only_when_asked_to() {
    let desk = desk();
    write_variant(&desk, false, true);
    let dark = "lights: {sun: {intensity: 0}, ambient: {intensity: 0}}";
    let lit = |keys| {
        draw(&desk, &format!("{dark}, objects: [{{model: 'variant.gltf', position: [0, -1, 0], {keys}}}]"))[MIDDLE][0]
    };
    assert!(lit("") == 0 && lit("lamps: 0.001") > 128);
}

#[test]
fn a_missing_clip_panorama_or_space_is_named_with_its_line() {
    let desk = desk();
    let faults = [
        ("objects: [{model: 'worm.glb', animation: {clip: 'run'}}]", "objects[0].animation.clip", "it has \"nod\""),
        ("objects: [{model: 'worm.glb', animation: {clip: 1}}]", "objects[0].animation.clip", "are 0 to 0"),
        ("objects: [{model: 'worm.glb', animation: {clip: -1}}]", "objects[0].animation.clip", "below 0"),
        ("objects: [{shape: 'box', animation: {}}]", "objects[0].animation", "is for a model"),
        ("objects: [{model: 'worm.glb', additive: true}]", "objects[0].additive", "is for a shape"),
        ("sky: {panorama: 'absent.hdr'}", "sky.panorama", "absent.hdr"),
        ("sky: {panorama: 'worm.glb'}", "sky.panorama", "PNG, JPEG or HDR"),
        ("sky: {}", "sky", "needs a panorama or a gradient"),
        ("skies: {atic: null}", "skies.atic", "nothing is in a space"),
        ("haze: {color: '#ffffff', density: -1}", "haze.density", "0 or more"),
        ("exposure: 200", "exposure", "-64 to 64"),
    ];
    for (keys, key, cause) in faults {
        write_scene(&desk, keys);
        let output = desk.command("render look.json --out a.png").output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        let is_named = message.contains(&format!("look.json:2: {key}: ")) && message.contains(cause);
        assert!(output.status.code() == Some(1) && is_named, "{keys}: {message}");
    }
}

#[test]
fn a_panorama_is_never_written_over() {
    let desk = desk();
    image::RgbImage::new(4, 2).save(desk.path("sky.png")).unwrap();
    write_scene(&desk, "sky: {panorama: 'sky.png'}");
    assert!(!desk.command("render look.json --out sky.png").output().unwrap().status.success());
    assert_eq!(desk.picture("sky.png").dimensions(), (4, 2));
}
