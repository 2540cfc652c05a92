//! What exporters write beyond a plain mesh, and what they get wrong.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use embrasure::glam::{Affine3A, Vec3, Vec4, vec3};
use embrasure::model::ModelData;
use embrasure::*;
use serde_json::{Value, json};

use crate::support::*;

/// A file in the making, which starts as a white, unlit unit square that faces +Z.
#[derive(Clone)]
struct Export {
    document: Value,
    buffer: Vec<u8>,
}

const PRIMITIVE: &str = "/meshes/0/primitives/0";

impl Export {
    fn new() -> Self {
        let document = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}, "mode": 5, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {}, "extensions": {"KHR_materials_unlit": {}}}],
            "accessors": [], "bufferViews": [], "textures": [], "images": [],
        });
        let mut export = Self { document, buffer: Vec::new() };
        export.attribute("POSITION", &[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]]);
        export
    }

    fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.document[list].as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(bytes);
        self.push("bufferViews", json!({"buffer": 0, "byteOffset": start, "byteLength": bytes.len()}))
    }

    fn accessor<const N: usize>(&mut self, rows: &[[f32; N]]) -> usize {
        let view = self.view(&rows.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>());
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(N - 1).unwrap_or(&"MAT4");
        self.push("accessors", json!({"bufferView": view, "componentType": 5126, "count": rows.len(), "type": kind}))
    }

    fn attribute<const N: usize>(&mut self, name: &str, rows: &[[f32; N]]) {
        let accessor = self.accessor(rows);
        self.set(&format!("{PRIMITIVE}/attributes/{name}"), json!(accessor));
    }

    /// One row of pixels.
    fn texture(&mut self, pixels: &[[u8; 4]]) -> usize {
        let (mut png, image) = (Vec::new(), image::RgbaImage::from_raw(pixels.len() as u32, 1, pixels.concat()));
        image.unwrap().write_to(&mut std::io::Cursor::new(&mut png), image::ImageFormat::Png).unwrap();
        let view = self.view(&png);
        let image = self.push("images", json!({"bufferView": view}));
        self.push("textures", json!({"source": image}))
    }

    fn set(&mut self, pointer: &str, value: Value) -> &mut Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        self.document.pointer_mut(parent).unwrap()[key] = value;
        self
    }

    fn read(&self) -> Result<ModelData> {
        self.saved(ModelData::read_gltf)
    }

    fn saved<T>(&self, read: impl FnOnce(std::path::PathBuf) -> T) -> T {
        let (folder, mut document) = (tempfile::tempdir().unwrap(), self.document.clone());
        document["buffers"] = json!([{"uri": "data.bin", "byteLength": self.buffer.len()}]);
        std::fs::write(folder.path().join("data.bin"), &self.buffer).unwrap();
        std::fs::write(folder.path().join("export.gltf"), document.to_string()).unwrap();
        read(folder.path().join("export.gltf"))
    }

    fn load(&self, gpu: &mut Standalone) -> Model {
        gpu.resources().create_model(&self.read().unwrap()).unwrap()
    }

    /// The colours at some points of the plane z = 0.
    fn colors<const N: usize>(&self, gpu: &mut Standalone, points: [[f32; 2]; N]) -> [u32; N] {
        let (mut world, camera) = (World::new(), camera([0.5, 0.5, 8.0], [0.5, 0.5, 0.0]));
        world.add_model(PlacedModel::new(&self.load(gpu))).unwrap();
        let picture = gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap();
        points.map(|[x, y]| color_at(&picture, &camera, [x, y, 0.0]))
    }
}

/// The square on two joints, with a clip that moves the second.
fn rigged() -> Export {
    let mut export = Export::new();
    export.attribute("JOINTS_0", &[[0.0, 1.0, 0.0, 0.0]; 4]);
    export.attribute("WEIGHTS_0", &[[0.5, 0.5, 0.0, 0.0]; 4]);
    let binds = export.accessor(&[glam::Mat4::IDENTITY.to_cols_array(); 2]);
    let keys = json!({"input": export.accessor(&[[0.0], [1.0]]), "output": export.accessor(&[[0.0; 3], [4.0; 3]])});
    let channel = json!({"sampler": 0, "target": {"node": 2, "path": "translation"}});
    export
        .set("/nodes", json!([{"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"children": [2]}, {"name": "tip"}]))
        .set("/skins", json!([{"name": "bones", "joints": [1, 2], "inverseBindMatrices": binds}]))
        .set("/animations", json!([{"name": "rise", "samplers": [keys], "channels": [channel]}]));
    export
}

#[test]
fn valid_files_with_little_in_them_load_and_say_what_is_left_out() {
    let (mut gpu, _) = gpu();
    let pointer =
        json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/materials/0/alphaCutoff"}}});
    let cases = [
        ("/scenes", json!([{}]), None, 0),
        ("/animations/0/channels/0/target", pointer, Some("/materials/0/alphaCutoff"), 0xffffff),
        ("/materials/0/pbrMetallicRoughness", json!({"baseColorTexture": {"index": 0}}), Some("no source"), 0xffffff),
        ("/accessors/0/bufferView", json!(null), None, 0),
        ("/accessors/0/count", json!(4.0), None, 0xffffff),
        ("/meshes/0/primitives/0/attributes", json!({}), Some("no POSITION"), 0),
        ("/meshes/0/primitives/0/mode", json!(1), Some("lines"), 0),
        ("/extensionsUsed", json!(["KHR_materials_sheen"]), Some("KHR_materials_sheen"), 0xffffff),
    ];
    for (pointer, value, warning, color) in cases {
        let mut export = rigged();
        let warnings = export.set("/textures", json!([{}])).set(pointer, value).read().unwrap().warnings;
        assert_eq!(warnings.len(), usize::from(warning.is_some()), "{pointer}: {warnings:?}");
        assert!(warning.is_none_or(|words| warnings[0].contains(words)), "{warnings:?}");
        assert_eq!(export.colors(&mut gpu, [[0.5, 0.5]]), [color], "{pointer}");
    }
}

#[test]
fn a_broken_skin_or_clip_is_refused_by_name_and_its_meshes_still_load_as_scenery() {
    let (mut sound, (mut gpu, _)) = (rigged(), gpu());
    let [falling, endless] = [[[1.0], [0.0]], [[0.0], [f32::NAN]]].map(|times| sound.accessor(&times));
    let negative = sound.accessor(&[[2.0, -1.0, 0.0, 0.0]; 4]);
    let (skin, clip) = ("skin 0 (\"bones\")", "clip 0 (\"rise\"): channel 0");
    let cases = [
        ("/skins/0/joints", json!([1]), skin, "joint 1"),
        ("/skins/0/joints", json!([1, 9]), skin, "node 9 is out of range"),
        ("/skins/0/joints", json!([1, 2, 0]), skin, "2 inverse bind matrices for 3 joints"),
        ("/skins/0/joints", json!([]), skin, "no joints"),
        ("/skins/0/inverseBindMatrices", json!(0), skin, "16 are needed"),
        ("/meshes/0/primitives/0/attributes/WEIGHTS_0", json!(negative), "skin", "negative"),
        ("/accessors/2/count", json!(3), "skin", "3 WEIGHTS_0 for 4 vertices"),
        ("/animations/0/samplers/0/input", json!(falling), clip, "must rise"),
        ("/animations/0/samplers/0/input", json!(endless), clip, "not finite"),
        ("/animations/0/samplers/0/interpolation", json!("CUBICSPLINE"), clip, "keys need 18"),
        ("/animations/0/samplers/0/interpolation", json!("BOUNCY"), clip, "BOUNCY"),
        ("/animations/0/channels/0/sampler", json!(3), clip, "sampler 3"),
        ("/animations/0/channels/0/target/node", json!(3), clip, "node 3"),
        ("/nodes/0/skin", json!("bones"), "nodes[0].skin", "invalid type"),
        ("/extensionsRequired", json!(["KHR_texture_basisu"]), "requires", "KHR_texture_basisu"),
    ];
    for (pointer, value, name, cause) in cases {
        let broken = sound.clone().set(pointer, value).clone();
        if name == skin || name == clip {
            let scenery = broken.saved(|path| gpu.resources().load_gltf(path)).unwrap();
            assert_eq!((scenery.objects().count(), scenery.clips().len()), (1, 0));
        }
        let message = broken.read().map(drop).unwrap_err().to_string();
        assert!(["export.gltf", name, cause].iter().all(|words| message.contains(words)), "{pointer}: {message}");
    }
}

#[test]
fn a_pointer_to_a_nodes_translation_moves_it() {
    let ((mut gpu, _), mut export) = (gpu(), rigged());
    let target =
        json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/2/translation"}}});
    let model = export.set("/animations/0/channels/0/target", target).load(&mut gpu);
    let mut posture = model.posture();
    posture.sample(model.clip("rise").unwrap(), 0.25).unwrap();
    assert_eq!(posture.transform(model.node("tip").unwrap()).unwrap(), Affine3A::from_translation(Vec3::ONE));
}

#[test]
fn of_eight_joints_the_four_strongest_are_kept() {
    let mut export = rigged();
    export.attribute("WEIGHTS_0", &[[0.3, 0.05, 0.15, 0.0]; 4]);
    export.attribute("JOINTS_1", &[[1.0, 0.0, 1.0, 9.0]; 4]);
    export.attribute("WEIGHTS_1", &[[0.2, 0.04, 0.26, 0.0]; 4]);
    let data = export.read().unwrap();
    let mesh = &data.meshes[0].primitives[0].data;
    assert_eq!((mesh.joints[3], mesh.weights[3]), ([0, 1, 0, 1], Vec4::new(0.3, 0.26, 0.15, 0.2)));
    assert!(data.warnings[0].contains("four strongest"));
}

#[test]
fn instances_stand_within_their_node_and_a_sheared_node_stays_sheared() {
    let ((mut gpu, _), mut export) = (gpu(), Export::new());
    let attributes = json!({
        "TRANSLATION": export.accessor(&[[-3.0, 0.0, 0.0], [2.0, 0.0, 0.0]]),
        "ROTATION": export.accessor(&[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 0.0]]),
        "SCALE": export.accessor(&[[1.0; 3], [2.0; 3]]),
    });
    export.set("/nodes/0/extensions", json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}}));
    export.set("/nodes/0/matrix", json!([1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1]));
    let points = [[-2.0, 1.5], [-2.8, 1.8], [-0.5, -0.5], [1.5, -0.5], [1.0, 1.5]];
    assert_eq!(export.colors(&mut gpu, points), [0xffffff, 0, 0xffffff, 0, 0]);
}

#[test]
fn lights_and_cameras_look_along_their_nodes() {
    let ((mut gpu, _), mut export) = (gpu(), Export::new());
    let lights = json!([
        {"type": "spot", "intensity": 2.0 * PI, "range": 7, "spot": {"outerConeAngle": 0.5}},
        {"type": "point", "intensity": 10.0 * PI},
        {"type": "directional", "intensity": PI, "color": [1, 0, 0]},
    ]);
    let lit = |light: u8| json!({"extensions": {"KHR_lights_punctual": {"light": light}}});
    let facing_down = [-FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2];
    let rig = json!({
        "translation": [0, 3, 0], "rotation": facing_down, "scale": [2, 2, 2], "children": [1, 2, 3], "camera": 0,
    });
    export
        .set("/extensions", json!({"KHR_lights_punctual": {"lights": lights}}))
        .set("/cameras", json!([{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.2}}]))
        .set("/nodes", json!([rig, lit(0), lit(1), lit(2)]));
    let posture = export.load(&mut gpu).posture();
    let [point, spot] = posture.lamps().collect::<Vec<_>>()[..] else { panic!("there must be two lamps") };
    let (cone, sun) = (spot.spot.unwrap(), posture.suns().next().unwrap());
    assert_eq!(
        (spot.position, spot.intensity, spot.range, cone.inner, cone.outer),
        (Vec3::Y * 3.0, 2.0, 7.0, 0.0, 0.5)
    );
    assert!(point.range.is_finite() && point.intensity / point.range.powi(2) < 1.0 / 255.0, "{point:?}");
    assert!(cone.direction.abs_diff_eq(Vec3::NEG_Y, 1e-5) && sun.direction.abs_diff_eq(Vec3::NEG_Y, 1e-5));
    assert_eq!((sun.intensity, sun.color.to_rgba8()), (1.0, [255, 0, 0, 255]));
    let wanted = Camera::perspective(0.7).look_at(vec3(1.0, 3.0, 0.0), Vec3::X, Vec3::NEG_Z);
    let seen = [posture.cameras(Pose::at(Vec3::X)).next().unwrap(), wanted].map(|it| it.project(SIZE, Vec3::Z * 0.5));
    assert!(seen[0].unwrap().abs_diff_eq(seen[1].unwrap(), 0.01), "{seen:?}");
}

#[test]
fn any_two_sets_of_coordinates_reach_their_maps() {
    let ((mut gpu, _), mut export) = (gpu(), Export::new());
    let colors = [0xff0000, 0x00ff00, 0x0000ff, 0xffff00];
    let texture = export.texture(&colors.map(|color| Color::hex(color).to_rgba8()));
    // Unfiltered, because older lavapipe's anisotropic filter mixes in the neighbours even at a pixel's centre.
    export.set("/samplers", json!([{"magFilter": 9728, "minFilter": 9728}])).set("/textures/0/sampler", json!(0));
    (0..4u8).for_each(|set| export.attribute(&format!("TEXCOORD_{set}"), &[[(f32::from(set) + 0.5) / 4.0, 0.5]; 4]));
    for (base, other) in [(2, 0), (3, 1), (3, 2), (0, 3), (1, 2), (1, 0)] {
        export.set("/materials/0/pbrMetallicRoughness/baseColorTexture", json!({"index": texture, "texCoord": base}));
        export.set("/materials/0/occlusionTexture", json!({"index": texture, "texCoord": other}));
        assert_eq!(export.colors(&mut gpu, [[0.5, 0.5]]), [colors[base]]);
        let data = export.read().unwrap();
        let uvs =
            &data.meshes[0].primitives[0].data.uvs[usize::from(data.materials[0].occlusion_map.unwrap().second_uvs)];
        assert_eq!(uvs[0].x, (other as f32 + 0.5) / 4.0);
    }
}

#[test]
fn nearest_within_a_mipmap_does_not_blend_its_pixels() {
    let ((mut gpu, _), mut export) = (gpu(), Export::new());
    // The square is 20 pixels wide, so the halves meet in one pixel of the picture, a few mipmaps down.
    let texture = export.texture(&[[[0, 0, 0, 255]; 256], [[255; 4]; 256]].concat());
    export.attribute("TEXCOORD_0", &[[0.0, 0.0], [1.0, 0.0], [0.0, 0.0], [1.0, 0.0]]);
    export.set("/materials/0/pbrMetallicRoughness/baseColorTexture", json!({"index": texture}));
    export.set("/textures/0/sampler", json!(0));
    let across: [_; 41] = std::array::from_fn(|step| [0.3 + step as f32 / 100.0, 0.5]);
    let is_blended = [9984, 9985, 9986, 9987].map(|filter| {
        let colors = export.set("/samplers", json!([{"minFilter": filter}])).colors(&mut gpu, across);
        colors.iter().any(|color| ![0, 0xffffff].contains(color))
    });
    assert_eq!(is_blended, [false, true, false, true]);
}

#[test]
fn specular_and_glossiness_become_the_metal_or_plastic_that_they_describe() {
    let ((mut gpu, _), mut export) = (gpu(), Export::new());
    const GLOSSY: &str = "/materials/0/extensions/KHR_materials_pbrSpecularGlossiness";
    let (gold, red) = ([1.0, 0.766, 0.336], [0.5, 0.0, 0.0]);
    for (diffuse, specular, base, metallic) in [([0.0; 3], gold, gold, 1.0), (red, [0.04; 3], red, 0.0)] {
        let diffuse = Vec3::from(diffuse).extend(1.0).to_array();
        export.set(GLOSSY, json!({"diffuseFactor": diffuse, "specularFactor": specular, "glossinessFactor": 0.75}));
        let got = export.read().unwrap().materials.remove(0).data;
        assert!(got.base_color.to_linear().truncate().abs_diff_eq(base.into(), 1e-3), "{got:?}");
        assert!((got.metallic - metallic).abs() < 1e-3 && got.roughness == 0.25, "{got:?}");
    }
    // Gold on the left and red plastic on the right must be lit as the same two in the newer terms.
    let [gold, red, faint] = [gold, red, [0.04; 3]].map(|[r, g, b]| Color::linear(r, g, b, 0.4).to_rgba8());
    let mut halves = |left, right| json!({"index": export.texture(&[left, left, right, right])});
    let glossy = json!({"diffuseTexture": halves([0; 4], red), "specularGlossinessTexture": halves(gold, faint)});
    let finish = halves([0, 153, 255, 255], [0, 153, 0, 255]);
    let metallic = json!({"baseColorTexture": halves(gold, red), "metallicRoughnessTexture": finish});
    export.attribute("TEXCOORD_0", &[[0.0, 0.0], [1.0, 0.0], [0.0, 0.0], [1.0, 0.0]]);
    let [got, wanted] = [
        json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}),
        json!({"pbrMetallicRoughness": metallic}),
    ]
    .map(|material| export.set("/materials", json!([material])).colors(&mut gpu, [[0.25, 0.5], [0.75, 0.5]]));
    assert_ne!(wanted[0], wanted[1]);
    got.into_iter().zip(wanted).for_each(|(got, wanted)| assert_close(got, wanted));
}

#[test]
fn a_normal_map_gets_tangents_that_part_at_a_mirrored_seam() {
    let mut export = Export::new();
    let corners = [[0.0, 1.0], [0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [2.0, 1.0], [2.0, 0.0f32]];
    export.attribute("POSITION", &corners.map(|[x, y]| [x, y, 0.0]));
    export.attribute("NORMAL", &[[0.0, 0.0, 1.0]; 6]);
    export.attribute("TEXCOORD_0", &corners.map(|[x, y]| [1.0 - (x - 1.0).abs(), 1.0 - y]));
    let flat = export.texture(&[[128, 128, 255, 255]]);
    let data = export.set("/materials/0/normalTexture", json!({"index": flat})).read().unwrap();
    let mesh = &data.meshes[0].primitives[0].data;
    assert_eq!((mesh.positions.len(), mesh.indices.len()), (8, 12));
    for triangle in mesh.indices.as_chunks::<3>().0 {
        // In glTF, normal × tangent · w points up the picture, which is +Y on both sides.
        let side = if triangle.iter().any(|&vertex| mesh.positions[vertex as usize].x < 0.5) { 1.0 } else { -1.0 };
        let wanted = Vec4::new(side, 0.0, 0.0, side);
        assert!(triangle.iter().all(|&vertex| mesh.tangents[vertex as usize].abs_diff_eq(wanted, 1e-5)), "{mesh:?}");
    }
}

#[test]
fn tangents_are_finite_whatever_numbers_a_mesh_holds() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let numbers = [0.0, 0.0, 1.0, -1.0, 0.5, 1e-42, 1e-20, 1e20, f32::MAX, f32::MIN, f32::NAN];
    for round in 0..300 {
        let mut export = Export::new();
        // The first is all in one place, where welding could take quadratic time.
        let (count, kinds) = if round == 0 { (30_000, 1) } else { (rng.usize(3..40), rng.usize(3..=numbers.len())) };
        let mut rows = |kinds| (0..count).map(|_| [(); 3].map(|()| numbers[rng.usize(..kinds)])).collect::<Vec<_>>();
        export.attribute("POSITION", &rows(kinds.min(numbers.len() - 1)));
        export.attribute("NORMAL", &rows(kinds));
        export.attribute("TEXCOORD_0", &rows(kinds).into_iter().map(|[u, v, _]| [u, v]).collect::<Vec<_>>());
        let flat = export.texture(&[[128, 128, 255, 255]]);
        let data = export.set("/materials/0/normalTexture", json!({"index": flat})).read().unwrap();
        assert!(data.meshes[0].primitives[0].data.tangents.iter().all(|tangent| tangent.is_finite()), "{round}");
    }
}

#[test]
fn a_small_file_that_asks_for_too_much_is_refused() {
    let mut export = Export::new();
    let zeros = export.push("accessors", json!({"componentType": 5126, "count": 600_000, "type": "VEC3"}));
    let crowd = json!({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": zeros}}}});
    let crowded = export.clone().set("/nodes", json!([crowd, crowd])).set("/scenes", json!([{"nodes": [0, 1]}])).read();
    assert!(crowded.map(drop).unwrap_err().to_string().contains("parts in a model is 1200000"));
    for (count, cause) in [(1u64 << 40, "limit of 4 GiB"), (1 << 26, "too short")] {
        let packed = json!({"buffer": 0, "byteLength": 48, "byteStride": 12, "count": count, "mode": "ATTRIBUTES"});
        let refusal = export.set("/bufferViews/0/extensions", json!({"EXT_meshopt_compression": packed})).read();
        assert!(refusal.map(drop).unwrap_err().to_string().contains(cause), "{cause}");
    }
}
