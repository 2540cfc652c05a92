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

/// The square's corners and indices.
fn square() -> Vec<u8> {
    let corners = [0f32, 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.].map(f32::to_le_bytes);
    [corners.concat(), vec![0, 1, 2, 3]].concat()
}

fn load(gpu: &mut Standalone, document: &Value) -> Result<Model> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("the square.bin"), square()).unwrap();
    std::fs::write(folder.path().join("model.gltf"), format!("\u{feff}{document}")).unwrap();
    gpu.resources().load_gltf(folder.path().join("model.gltf"))
}

/// Across and then down.
const QUARTERS: [u32; 4] = [0xff0000, 0x00ff00, 0x0000ff, 0x804020];

/// The square from the origin, with a texture of four quarters and a sparse accessor, and its one buffer.
fn textured(side: u32) -> (Value, Vec<u8>) {
    let quarter = |x, y| image::Rgba(Color::hex(QUARTERS[(2 * x / side + 2 * (2 * y / side)) as usize]).to_rgba8());
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_fn(side, side, quarter).write_to(&mut png, image::ImageFormat::Png).unwrap();
    // The last corner's coordinates are wrong until the sparse value replaces them.
    let (uvs, last_uv) = ([0f32, 1., 1., 1., 0., 0., 0., 0.].map(f32::to_le_bytes), [1f32, 0.].map(f32::to_le_bytes));
    let (mut document, buffer) = (document(), [square(), uvs.concat(), last_uv.concat(), png.into_inner()].concat());
    let view = |start: usize, end: usize| json!({"buffer": 0, "byteOffset": start, "byteLength": end - start});
    document["bufferViews"] =
        json!([view(0, 48), view(48, 52), view(52, 84), view(51, 52), view(84, 92), view(92, buffer.len())]);
    document["buffers"] = json!([{"byteLength": buffer.len()}]);
    document["accessors"].as_array_mut().unwrap().push(json!({
        "bufferView": 2, "componentType": 5126, "count": 4, "type": "VEC2",
        "sparse": {"count": 1, "indices": {"bufferView": 3, "componentType": 5121}, "values": {"bufferView": 4}},
    }));
    document["scene"] = json!(0);
    document["meshes"][1]["primitives"][0]["attributes"]["TEXCOORD_0"] = json!(2);
    document["materials"][1]["pbrMetallicRoughness"] = json!({"baseColorTexture": {"index": 0}});
    document["textures"] = json!([{"source": 0, "sampler": 0}]);
    document["samplers"] = json!([{"wrapS": 10497, "magFilter": 9728, "minFilter": 9729}]);
    document["images"] = json!([{"bufferView": 5, "mimeType": "image/png"}]);
    (document, buffer)
}

fn glb(document: &Value, buffer: &[u8]) -> Vec<u8> {
    let chunk = |kind: &[u8], mut bytes: Vec<u8>, padding| {
        bytes.resize(bytes.len().next_multiple_of(4), padding);
        [&(bytes.len() as u32).to_le_bytes(), kind, &bytes].concat()
    };
    let chunks = [chunk(b"JSON", document.to_string().into(), b' '), chunk(b"BIN\0", buffer.into(), 0)].concat();
    [&b"glTF\x02\0\0\0"[..], &(chunks.len() as u32 + 12).to_le_bytes(), &chunks].concat()
}

fn load_glb(gpu: &mut Standalone, bytes: &[u8]) -> Result<Model> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("model.glb"), bytes).unwrap();
    gpu.resources().load_gltf(folder.path().join("model.glb"))
}

/// The colours of the textured square's quarters, and the bytes on the device.
fn quarters_of(gpu: &mut Standalone, model: &Model) -> ([u32; 4], u64) {
    let (mut world, camera) = (World::new(), camera([0.5, 0.5, 2.0], [0.5, 0.5, 0.0]));
    model.objects().for_each(|object| _ = world.add(object));
    let picture = gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap();
    let places = [[0.2, 0.8], [0.8, 0.8], [0.2, 0.2], [0.8, 0.2]];
    (places.map(|[x, y]| color_at(&picture, &camera, [x, y, 0.0])), picture.stats.gpu_bytes)
}

#[test]
fn a_glb_shows_its_texture_the_right_way_up() {
    let ((mut gpu, _), (document, buffer)) = (gpu(), textured(2));
    let model = load_glb(&mut gpu, &glb(&document, &buffer)).unwrap();
    assert_eq!(quarters_of(&mut gpu, &model).0, QUARTERS);
}

#[test]
fn two_files_with_one_picture_store_it_once_until_either_is_updated() {
    let ((mut gpu, _), (document, buffer)) = (gpu(), textured(512));
    let first = load_glb(&mut gpu, &glb(&document, &buffer)).unwrap();
    // Each picture is of a new world, and the renderer keeps the tables of the last eight.
    let [.., alone] = [(); 10].map(|()| quarters_of(&mut gpu, &first).1);
    let second = load_glb(&mut gpu, &glb(&document, &buffer)).unwrap();
    let (colors, together) = quarters_of(&mut gpu, &second);
    assert!(colors == QUARTERS && together < alone + 512 * 512, "{alone} bytes became {together}");

    let material = second.objects().next().unwrap().material.unwrap();
    let texture = gpu.resources().material(material).unwrap().base_map.unwrap().texture;
    gpu.resources().update_texture(texture, glam::UVec2::ZERO, Extent::new(256, 256), &[255; 256 * 256 * 4]).unwrap();
    assert_eq!(quarters_of(&mut gpu, &second).0, [0xffffff, QUARTERS[1], QUARTERS[2], QUARTERS[3]]);
    gpu.resources().destroy_model(second).unwrap();
    assert_eq!(quarters_of(&mut gpu, &first).0, QUARTERS);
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
fn no_change_to_one_value_or_byte_makes_the_loader_panic() {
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
    let ((whole, buffer), mut found, [mut loaded, mut refused]) = (textured(2), Vec::new(), [0; 2]);
    let mut try_loading = |bytes: &[u8]| match load_glb(&mut gpu, bytes) {
        Ok(model) => {
            // What loads may not draw, as when it has moved out of all reach, but that is an error too.
            let mut world = World::new();
            model.objects().for_each(|object| _ = world.add(object));
            let drawn = gpu.render_offscreen(Extent::new(8, 8), &Frame::new(Camera::perspective(1.0)).world(&world));
            assert!(!matches!(drawn, Err(Error::Validation(_))), "{drawn:?}");
            loaded += 1;
            gpu.resources().destroy_model(model).is_ok()
        }
        Err(_) => {
            refused += 1;
            false
        }
    };
    let file = glb(&whole, &buffer);
    assert!(try_loading(&file), "the changes must start from a sound file");
    for at in (0..20).chain(file.len() - buffer.len() - 12..file.len()) {
        let mut flipped = file.clone();
        flipped[at] ^= 0xff;
        try_loading(&flipped);
        try_loading(&file[..at]);
    }
    pointers(&whole, String::new(), &mut found);
    for (pointer, value) in found.iter().flat_map(|pointer| {
        [json!(0), json!(7), json!(u32::MAX), json!(u64::MAX), json!({}), json!("x"), json!(null)]
            .map(|value| (pointer, value))
    }) {
        let mut broken = whole.clone();
        *broken.pointer_mut(pointer).unwrap() = value;
        try_loading(&glb(&broken, &buffer));
    }
    assert!(refused > found.len() && loaded > found.len(), "{loaded} loaded and {refused} were refused");
    gpu.render_to_image(SIZE, &Frame::default()).unwrap();
}
