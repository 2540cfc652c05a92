//! One model as each of the exporters' tools compresses it. `worm/make.py` makes the files.

use std::path::{Path, PathBuf};

use embrasure::model::ModelData;
use embrasure::*;

use crate::support::*;

/// Each file, and the extension that it must be using.
const FILES: [(&str, &str); 7] = [
    ("draco", "KHR_draco_mesh_compression"),
    ("draco-sequential", "KHR_draco_mesh_compression"),
    ("meshopt", "EXT_meshopt_compression"),
    ("meshopt-filters", "EXT_meshopt_compression"),
    ("meshopt-khr", "KHR_meshopt_compression"),
    ("quantized", "KHR_mesh_quantization"),
    ("webp", "EXT_texture_webp"),
];

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/world/worm/{name}.glb"))
}

#[test]
fn a_compressed_model_draws_as_the_plain_one_at_rest_and_in_motion() {
    let (mut gpu, _) = gpu();
    let mut pictures = |name: &str| {
        let data = ModelData::read_gltf(path(name)).unwrap();
        assert_eq!(data.warnings, [""; 0], "{name}");
        let model = gpu.resources().create_model(&data).unwrap();
        let mut nodding = model.posture();
        nodding.sample(model.clip("nod").unwrap(), 0.7).unwrap();
        [model.posture(), nodding].map(|posture| {
            let (mut world, camera) = (World::new(), camera([0.5, 1.5, 3.0], [0.0, 1.0, 0.0]));
            world.add_model(PlacedModel::new(&model).posed(&posture)).unwrap();
            gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap()
        })
    };
    let [plain, unmorphed] = ["plain", "unmorphed"].map(&mut pictures);
    assert!(difference(SIZE, &plain[0].pixels, &plain[1].pixels).is_some());
    for (name, extension) in FILES {
        assert!(String::from_utf8_lossy(&std::fs::read(path(name)).unwrap()).contains(extension), "{name}");
        for (got, wanted) in pictures(name).iter().zip(if name == "draco" { &unmorphed } else { &plain }) {
            assert_matches(got, &wanted.pixels, name);
        }
    }
}

#[test]
fn a_damaged_stream_is_read_or_refused_by_name() {
    let (folder, rng) = (tempfile::tempdir().unwrap(), &mut fastrand::Rng::with_seed(1));
    let damaged = folder.path().join("damaged.glb");
    for (name, _) in FILES {
        let whole = std::fs::read(path(name)).unwrap();
        let binary = 28 + u32::from_le_bytes(whole[12..16].try_into().unwrap()) as usize;
        let digits: Vec<_> = (20..binary - 8).filter(|&at| whole[at].is_ascii_digit()).collect();
        let mut messages = String::new();
        for round in 0..3000 {
            let mut bytes = whole.clone();
            for _ in 0..rng.usize(1..4) {
                match round % 4 {
                    0 => bytes[digits[rng.usize(..digits.len())]] = rng.u8(b'0'..=b'9'),
                    1 => bytes[rng.usize(binary..whole.len())] = [0, 0x7f, 0x80, 0xff][rng.usize(..4)],
                    _ => bytes[rng.usize(binary..whole.len())] = rng.u8(..),
                }
            }
            std::fs::write(&damaged, bytes).unwrap();
            if let Err(error) = ModelData::read_gltf(&damaged) {
                assert!(matches!(error, Error::File { .. }), "{error}");
                messages += &error.to_string().to_lowercase();
            }
        }
        let cause = match name.split('-').next().unwrap() {
            "quantized" => "out of range".into(),
            "webp" => "webp".into(),
            codec => format!("the {codec} stream of buffer view"),
        };
        assert!(messages.contains(&cause), "no damage to {name} was put down to {cause:?}");
    }
}
