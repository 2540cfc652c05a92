//! Loading glTF files, whole and broken.

use embrasure::glam::Vec3;
use embrasure::*;
use serde_json::{Value, json};

use crate::support::*;

/// A red unit square as a strip, mirrored and moved by its nodes, with a green one in a scene that is not the default.
fn document() -> Value {
    let material = |color: [f32; 4]| json!({"pbrMetallicRoughness": {"baseColorFactor": color}, "extensions": {"KHR_materials_unlit": {}}});
    let mesh = |material: u8| json!({"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": 5, "material": material}]});
    json!({
        "asset": {"version": "2.0"},
        "scene": 1,
        "scenes": [{"nodes": [2]}, {"nodes": [0]}],
        "nodes": [{"translation": [3, 0, 0], "children": [1]}, {"scale": [-1, 1, 1], "mesh": 0}, {"mesh": 1}],
        "meshes": [mesh(0), mesh(1)],
        "materials": [material([1.0, 0.0, 0.0, 1.0]), material([0.0, 1.0, 0.0, 1.0])],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
            {"bufferView": 1, "componentType": 5121, "count": 4, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 4}],
        "buffers": [{"uri": "the%20square.bin", "byteLength": 52}],
    })
}

fn load(gpu: &mut Standalone, document: &Value) -> Result<Model> {
    let folder = tempfile::tempdir().unwrap();
    let corners = [0f32, 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.].map(f32::to_le_bytes);
    std::fs::write(folder.path().join("the square.bin"), [corners.concat(), vec![0, 1, 2, 3]].concat()).unwrap();
    std::fs::write(folder.path().join("model.gltf"), format!("\u{feff}{document}")).unwrap();
    gpu.resources().load_gltf(folder.path().join("model.gltf"))
}

#[test]
fn the_default_scene_is_drawn_with_its_nodes_transforms_and_winding() {
    let (mut gpu, _) = gpu();
    let (model, mut world) = (load(&mut gpu, &document()).unwrap(), World::new());
    assert_eq!(model.bounds(), Bounds { min: Vec3::X * 2.0, max: Vec3::new(3.0, 1.0, 0.0) });
    model.objects().for_each(|object| _ = world.add(object));
    let camera = camera([1.5, 0.5, 4.0], [1.5, 0.5, 0.0]);
    let picture = gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap();
    assert_eq!(
        [[2.2, 0.8], [2.8, 0.2], [0.5, 0.5]].map(|[x, y]| color_at(&picture, &camera, [x, y, 0.0])),
        [0xff0000, 0xff0000, 0]
    );
}

#[test]
fn a_broken_file_is_refused_with_its_name_and_the_cause() {
    let (mut gpu, _) = gpu();
    let cases = [
        ("/nodes/1", json!({"mesh": 0, "children": [0]}), "cyclic"),
        ("/nodes/2", json!({"children": [1]}), "two parents"),
        ("/nodes/1/mesh", json!(9), "out of range"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "out of range"),
        ("/accessors/0/count", json!(3), "index 3 is out of range"),
        ("/accessors/0/count", json!(5), "out of range"),
        ("/accessors/0/count", json!(4_000_000_000u32), "at most"),
        ("/accessors/1/type", json!("VEC2"), "indices"),
        ("/buffers/0/byteLength", json!(53), "truncated"),
        ("/buffers/0/uri", json!("absent.bin"), "absent.bin"),
    ];
    for (pointer, value, word) in cases {
        let mut broken = document();
        *broken.pointer_mut(pointer).unwrap() = value;
        let message = load(&mut gpu, &broken).unwrap_err().to_string();
        assert!(message.contains("model.gltf") && message.contains(word), "{pointer}: {message}");
    }
}

#[test]
fn no_change_to_one_value_makes_the_loader_panic() {
    fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
        value
            .as_array()
            .into_iter()
            .flatten()
            .enumerate()
            .for_each(|(key, value)| pointers(value, format!("{at}/{key}"), found));
        value.as_object().into_iter().flatten().for_each(|(key, value)| pointers(value, format!("{at}/{key}"), found));
        found.push(at);
    }
    let (mut gpu, _) = gpu();
    let (mut whole, mut found, mut refused) = (document(), Vec::new(), 0);
    whole["materials"][0]["emissiveTexture"] = json!({"index": 0});
    whole["textures"] = json!([{"source": 0, "sampler": 0}]);
    whole["samplers"] = json!([{"wrapS": 10497, "minFilter": 9729}]);
    whole["images"] = json!([{"bufferView": 0, "mimeType": "image/png"}]);
    whole["accessors"][0]["sparse"] =
        json!({"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0}});
    pointers(&whole, String::new(), &mut found);
    for (pointer, value) in found.iter().flat_map(|pointer| {
        [json!(0), json!(7), json!(u32::MAX), json!(u64::MAX), json!({}), json!("x"), json!(null)]
            .map(|value| (pointer, value))
    }) {
        let mut broken = whole.clone();
        *broken.pointer_mut(pointer).unwrap() = value;
        refused += usize::from(load(&mut gpu, &broken).is_err());
    }
    assert!(refused > found.len());
    gpu.render_to_image(SIZE, &Frame::default()).unwrap();
}
