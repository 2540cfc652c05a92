//! UI nodes and SVG files, through the `embrasure` command.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use image::{RgbImage, Rgba, RgbaImage};

/// The picture and what was printed, or only what was printed.
fn render(folder: &Path, name: &str, content: impl AsRef<[u8]>) -> Result<(RgbImage, String), String> {
    let (file, out) = (folder.join(name), folder.join("out.png"));
    std::fs::write(&file, content).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_embrasure"));
    let done = command
        .arg("render")
        .arg(file)
        .arg("--out")
        .arg(&out)
        .args(["--size", "200x100", "--validate"])
        .output()
        .unwrap();
    let printed = String::from_utf8(done.stderr).unwrap();
    match done.status.code() {
        Some(0) => Ok((image::open(out).unwrap().into_rgb8(), printed)),
        Some(1) => Err(printed),
        other => panic!("exit {other:?}: {printed}"),
    }
}

fn svg(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10">{body}</svg>"#)
}

#[test]
fn an_svg_is_fitted_on_white_and_keeps_to_clips_on_a_clip_and_on_its_children() {
    // Discs of radius 3 about (3, 3) and (7, 7), each cut by its own clip, and both by a third.
    let body = r#"
        <clipPath id="left"><rect width="3" height="10"/></clipPath>
        <clipPath id="low"><circle cx="7" cy="10" r="4"/></clipPath>
        <clipPath id="band"><rect y="1" width="10" height="8"/></clipPath>
        <clipPath id="all" clip-path="url(#band)" transform="translate(1 0)">
            <circle cx="2" cy="3" r="3" clip-path="url(#left)"/>
            <circle cx="6" cy="7" r="3" clip-path="url(#low)"/>
        </clipPath>
        <rect x="-50" width="100" height="10" fill="red" clip-path="url(#all)"/>"#;
    let utf_16: Vec<u8> = format!("\u{feff}{}", svg(body)).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (picture, printed) = render(tempfile::tempdir().unwrap().path(), "clips.svg", utf_16).unwrap();
    assert_eq!(printed, "");
    for (column, row, pixel) in picture.enumerate_pixels() {
        let (x, y) = ((column as f32 + 0.5 - 50.0) / 10.0, (row as f32 + 0.5) / 10.0);
        let disc = |center_x: f32, center_y: f32, radius: f32| radius - (x - center_x).hypot(y - center_y);
        let depth = disc(3.0, 3.0, 3.0)
            .min(1.5 - (x - 2.5).abs())
            .max(disc(7.0, 7.0, 3.0).min(disc(8.0, 10.0, 4.0)))
            .min(y - 1.0)
            .min(9.0 - y);
        if depth.abs() > 0.1 {
            assert_eq!(pixel.0, if depth > 0.0 { [255, 0, 0] } else { [255; 3] }, "at ({column}, {row})");
        }
    }
}

#[test]
fn an_svg_stroke_that_crosses_itself_is_blended_once_and_what_is_left_out_is_warned_of() {
    let body = r#"
        <path d="M1 1 9 9 9 1 1 9" fill="none" stroke="black" stroke-opacity="0.6"/>
        <foreignObject/>"#;
    let (picture, printed) = render(tempfile::tempdir().unwrap().path(), "cross.svg", svg(body)).unwrap();
    assert_eq!([picture[(100, 50)].0, picture[(80, 30)].0], [[102; 3]; 2]);
    assert!(printed.contains("cross.svg") && printed.contains("foreignObject"), "{printed}");
}

#[test]
fn a_stroked_ellipse_whose_joins_are_all_but_level_has_no_gap() {
    let ring = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="45 115 40 40">
        <ellipse cx="50" cy="50" rx="80.48" ry="80" fill="none" stroke="red" stroke-width="21.35" stroke-linejoin="bevel"/>
    </svg>"#;
    let (picture, _) = render(tempfile::tempdir().unwrap().path(), "ring.svg", ring).unwrap();
    assert_eq!([picture[(75, 50)].0, picture[(75, 70)].0], [[255, 0, 0], [255; 3]]);
}

#[test]
fn a_scene_masks_an_image_with_text() {
    let folder = tempfile::tempdir().unwrap();
    RgbaImage::from_pixel(4, 4, Rgba([10, 200, 30, 255])).save(folder.path().join("green.png")).unwrap();
    let scene = r#"{"version": 1, "ui": [{
        "text": {"content": "H", "size": 70, "width": 200, "align": "center"}, "mask": {},
        "children": [{"image": {"file": "green.png", "rect": [0, 0, 200, 100]}}]}]}"#;
    let (picture, _) = render(folder.path(), "scene.json", scene).unwrap();
    let inked: Vec<_> =
        picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 == [10, 200, 30]).map(|(x, ..)| x).collect();
    assert!(inked.len() > 300 && inked.iter().all(|x| (75..125).contains(x)), "{} pixels", inked.len());
}

#[test]
fn a_scene_shows_an_svg_masks_with_it_and_blends_shadows_dashes_and_tiles() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("half.svg"), svg("<rect width='5' height='10' fill='red' opacity='0.6'/>"))
        .unwrap();
    RgbaImage::from_fn(2, 1, |x, _| Rgba([255 * x as u8, 0, 0, 255])).save(folder.path().join("two.png")).unwrap();
    let scene = r##"{"version": 1, "background": "#0000ff", "ui": [
        {"svg": {"file": "half.svg", "rect": [0, 0, 40, 40]}},
        {"svg": {"file": "half.svg", "rect": [40, 0, 40, 40]}, "mask": {}, "children": [{"rect": [0, 0, 200, 40], "color": "#00ff00"}]},
        {"rect": [80, 0, 20, 20], "color": "#ffffff", "blend": "difference"},
        {"rect": [120, 0, 20, 20], "color": "#ffffff", "shadow": {"offset": [10, 10], "color": "#00ff00"}},
        {"path": "M0 50H200", "stroke": 4, "dash": [10], "color": "#ffffff"},
        {"rect": [0, 60, 200, 20], "tiles": {"file": "two.png", "rect": [0, 0, 20, 20], "pixelated": true}}]}"##;
    let (picture, printed) = render(folder.path(), "scene.json", scene).unwrap();
    assert_eq!(printed, "");
    let expected = [
        ((10, 20), [153, 0, 102]),
        ((30, 20), [0, 0, 255]),
        ((50, 20), [0, 153, 102]),
        ((70, 20), [0, 0, 255]),
        ((90, 10), [255, 255, 0]),
        ((135, 15), [255; 3]),
        ((145, 25), [0, 255, 0]),
        ((25, 50), [255; 3]),
        ((35, 50), [0, 0, 255]),
        ((105, 70), [0; 3]),
        ((115, 70), [255, 0, 0]),
    ];
    expected.into_iter().for_each(|(at, color)| assert_eq!(picture[at].0, color, "at {at:?}"));
}

#[test]
fn bad_nodes_and_files_are_refused_with_their_place_and_cause() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("cut.png"), b"\x89PNG\r\n\x1a\n\0\0").unwrap();
    for (node, cause) in [
        (r#"{"path": "M0 0 L oops"}"#, "path data"),
        (r#"{"color_mask": "rgx"}"#, "'x'"),
        (r#"{"rect": [0, 0, 1, 1], "ellipse": [0, 0, 1, 1]}"#, "only one of"),
        (r#"{"image": {"file": "absent.png"}}"#, "absent.png"),
        (r#"{"image": {"file": "cut.png"}}"#, "cut.png"),
        (r#"{"text": {"content": "a", "font": "cut.png"}}"#, "TrueType"),
        (r#"{"text": {"content": "a", "size": 1e9}}"#, "size"),
        (r#"{"opacity": 45}"#, "opacity"),
        (r#"{"blur": -1}"#, "blur"),
        (r#"{"rect": [0, 0, 1, 1], "gradient": {"stops": []}}"#, "one of linear"),
        (r#"{"rect": [0, 0, 1, 1], "gradient": {"radial": [0, 0, 1], "stops": []}}"#, "one stop"),
        (r#"{"svg": {"file": "cut.png"}}"#, "not an SVG"),
        (r#"{"path": "M0 0 9 0 0 9", "mask": {"feather": 2}}"#, "feathered"),
    ] {
        let scene = format!("{{\"version\": 1, \"ui\": [{{\"children\": [{{}},\n{node}]}}]}}");
        let message = render(folder.path(), "scene.json", scene).unwrap_err();
        assert!(message.contains("scene.json:2") && message.contains(cause), "{message}");
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[test]
fn an_svg_looks_the_same_in_every_encoding_and_its_text_always_finds_a_font() {
    let folder = tempfile::tempdir().unwrap();
    let text = svg("\n<text y='8' font-size='8' font-family='no such family'>Éß</text>\n");
    let (expected, _) = render(folder.path(), "plain.svg", &text).unwrap();
    assert!(expected.pixels().filter(|pixel| pixel.0 == [0; 3]).count() > 200);
    let declared = format!("<?xml version='1.0' encoding='ISO-8859-1'?>{text}");
    let forms: [(&str, Vec<u8>); 5] = [
        ("名前 with spaces.SVG", format!("\u{feff}{}", text.replace('\n', "\r\n")).into()),
        ("old mac.svg", text.replace('\n', "\r").into()),
        ("latin.svg", declared.chars().map(|letter| letter as u8).collect()),
        ("big-endian.svg", text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("packed.svgz", gzip(text.as_bytes())),
    ];
    for (name, bytes) in forms {
        assert!(render(folder.path(), name, bytes).unwrap().0 == expected, "{name}");
    }
}

#[test]
fn a_broken_or_oversized_svg_is_refused_with_its_name_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let nested =
        |open: &str, depth| svg(&format!("{}<rect width='5' height='5'/>{}", open.repeat(depth), "</g>".repeat(depth)));
    let copies = format!("<path id='a' d='M0 0{}'/>{}", " 1 1".repeat(50_000), "<use href='#a'/>".repeat(1000));
    let chain: String =
        (0..2000).map(|link| format!("<clipPath id='{link}' clip-path='url(#{})'/>", link + 1)).collect();
    let cases: [(Vec<u8>, &str); 8] = [
        (Vec::new(), "empty"),
        ("<svg><g".into(), "not valid XML"),
        ("<html/>".into(), "its root is <html>"),
        (b"\x89PNG\r\n\x1a\n".into(), "not an SVG"),
        (gzip(svg("").as_bytes())[..20].into(), "cut short"),
        (nested("<g id='/>'>", 50_000).into(), "nesting"),
        (svg(&chain).into(), "nesting"),
        (svg(&copies).into(), "64 MiB"),
    ];
    for (content, cause) in cases {
        let message = render(folder.path(), "broken.svg", content).unwrap_err();
        assert!(message.contains("broken.svg") && message.contains(cause), "{message}");
    }
    assert_eq!(render(folder.path(), "deep.svg", nested("<g id='a'>", 1022)).unwrap().0[(60, 10)].0, [0; 3]);
}

#[test]
fn a_dense_translucent_chart_is_blended_once() {
    let points: String = (0..20_000).map(|index| format!("{} {} ", index as f32 / 2000.0, 2 + index * 7 % 6)).collect();
    let line =
        format!("<polyline points='{points}' fill='none' stroke='black' stroke-opacity='0.6' stroke-width='0.2'/>");
    let (picture, _) = render(tempfile::tempdir().unwrap().path(), "chart.svg", svg(&line)).unwrap();
    assert_eq!([picture[(100, 50)].0, picture[(100, 5)].0], [[102; 3], [255; 3]]);
}
