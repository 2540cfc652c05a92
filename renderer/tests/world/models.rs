//! Models built by hand, judged by plain meshes that the test bends itself, in double precision.

use std::f32::consts::{FRAC_PI_2, PI};

use embrasure::glam::{Affine3A, DMat3, DQuat, DVec3, Quat, Vec2, Vec3, Vec4, vec3};
use embrasure::model::*;
use embrasure::*;

use crate::support::*;

const BEND: f32 = 1.6;
const SWELL: Vec3 = vec3(0.0, 0.0, 0.25);

/// A flat-shaded column from y = 0 to 2, whose upper part follows a joint at y = 1, and which swells towards +Z.
fn column() -> MeshData {
    let mut mesh = MeshData::default();
    for step in (0..4u8).map(f32::from) {
        let place = Affine3A::from_translation(Vec3::Y * (0.25 + step / 2.0));
        mesh.append(&MeshData::cube(), place * Affine3A::from_scale(vec3(0.3, 0.5, 0.3)));
    }
    mesh.normals.clear();
    mesh.tangents.clear();
    mesh
}

fn upper_share(position: Vec3) -> f32 {
    (position.y - 0.5).clamp(0.0, 1.0)
}

/// Its clip bends it by [`BEND`] about Z and swells it fully, over two seconds. The mesh's own node stands far off.
fn arm() -> ModelData {
    let mut mesh = column();
    mesh.joints = vec![[0, 1, 0, 0]; mesh.positions.len()];
    mesh.weights =
        mesh.positions.iter().map(|&it| Vec4::new(1.0 - upper_share(it), upper_share(it), 0.0, 0.0)).collect();
    mesh.morph_targets = vec![MorphTarget::new(mesh.positions.iter().map(|it| SWELL * it.y).collect())];
    let mut data = ModelData::default();
    data.nodes = vec![
        Node::new("shoulder"),
        Node::new("elbow").under(0).at(Vec3::Y),
        Node::new("skin").at(Vec3::splat(50.0)).mesh(0).skin(0),
    ];
    data.meshes = vec![ModelMesh::new("arm", vec![Primitive::new(mesh, None)])];
    data.skins = vec![Skin::new("bones", vec![(0, Affine3A::IDENTITY), (1, Affine3A::from_translation(Vec3::NEG_Y))])];
    let turns = [Quat::IDENTITY, Quat::from_rotation_z(BEND)].map(<[f32; 4]>::from).concat();
    let keyed = |node, property, values| Channel::new(node, property, Interpolation::Linear, vec![0.0, 2.0], values);
    let channels = [keyed(1, Property::Rotation, turns), keyed(2, Property::MorphWeights, vec![0.0, 1.0])];
    data.clips = vec![Clip::new("bend", channels.map(Result::unwrap).into())];
    data
}

/// The arm that far through its clip, by glTF's formulas.
fn bent_by_hand(share: f32) -> MeshData {
    let (mut mesh, turn) = (column(), DMat3::from_rotation_z(f64::from(BEND * share)));
    for position in &mut mesh.positions {
        let morphed = (*position + SWELL * position.y * share).as_dvec3();
        *position = morphed.lerp(turn * (morphed - DVec3::Y) + DVec3::Y, upper_share(*position).into()).as_vec3();
    }
    mesh
}

fn at_time(model: &Model, seconds: f32) -> Posture {
    let mut posture = model.posture();
    posture.sample(&model.clips()[0], seconds).unwrap();
    posture
}

fn draw(gpu: &mut Standalone, world: &World, camera: Camera) -> Picture {
    gpu.render_to_image(SIZE, &Frame::new(camera).world(world)).unwrap()
}

/// A floor under a sun and a lamp that both cast shadows.
fn yard(cube: Mesh) -> World {
    let mut world = World::new();
    world.add(block(cube, [0.0, -0.55, 0.0], [30.0, 1.0, 30.0], 0x808080).unlit(false));
    let sun = Sun::new(vec3(0.2, -1.0, 0.5)).color(Color::WHITE, 0.4).shadows(true);
    world.set_lighting(Space::default(), Lighting::default().sun(sun)).unwrap();
    world.add_lamp(Lamp::new(vec3(-1.0, 3.5, -1.0), Color::WHITE, 5.0, 12.0).shadows(true)).unwrap();
    world
}

#[test]
fn a_model_and_its_shadows_follow_its_clip_from_frame_to_frame() {
    let (mut gpu, cube) = gpu();
    let model = gpu.resources().create_model(&arm()).unwrap();
    let (mut world, camera) = (yard(cube), camera([0.5, 2.5, 4.0], [-0.3, 0.7, 0.0]));
    let placed = world.add_model(PlacedModel::new(&model)).unwrap();
    for (seconds, share) in [(-1.0, 0.0), (0.5, 0.25), (1.5, 0.75), (9.0, 1.0), (0.0, 0.0)] {
        world.pose_model(placed, &at_time(&model, seconds)).unwrap();
        let mut by_hand = yard(cube);
        by_hand.add(Object::new(gpu.resources().create_mesh(&bent_by_hand(share)).unwrap()));
        let wanted = draw(&mut gpu, &by_hand, camera);
        assert_matches(&draw(&mut gpu, &world, camera), &wanted.pixels, &format!("an arm at {seconds} s"));
    }
}

#[test]
fn a_model_is_culled_picked_and_bounded_where_it_has_bent_to() {
    let (mut gpu, _) = gpu();
    let (model, mut world) = (gpu.resources().create_model(&arm()).unwrap(), World::new());
    let placed = world.add_model(PlacedModel::new(&model).unlit(true)).unwrap();
    // Each camera sees only where the tip is in one of the two postures.
    let tips = [vec3(0.0, 1.9, 0.0), vec3(-0.85, 1.0, 0.0)];
    for (seconds, shown) in [(0.0, [true, false]), (2.0, [false, true])] {
        world.pose_model(placed, &at_time(&model, seconds)).unwrap();
        for (tip, shown) in tips.into_iter().zip(shown) {
            let camera = Camera::orthographic(0.1).look_at(tip + Vec3::Z * 5.0, tip, Vec3::Y);
            let picture = draw(&mut gpu, &world, camera);
            assert_eq!((color_at(&picture, &camera, tip) != 0, picture.stats.triangles > 0), (shown, shown));
            let pick = gpu.resources().pick(&world, camera.ray(SIZE, SIZE.as_vec2() / 2.0), 0).unwrap();
            let owner =
                pick.and_then(|pick| if let Picked::Object(id) = pick.what { world.model_of(id) } else { None });
            assert_eq!(owner, shown.then_some((placed, 2)), "at {seconds} s");
        }
        let (got, wanted) = (at_time(&model, seconds).bounds(), bent_by_hand(seconds / 2.0).bounds());
        assert!(got.min.cmple(wanted.min + 1e-5).all() && got.max.cmpge(wanted.max - 1e-5).all(), "{got:?}");
        assert!(got.size().length() < 2.0 * wanted.size().length(), "{got:?}");
    }
}

#[test]
fn a_limb_that_bends_into_a_portal_comes_out_of_the_other() {
    let (mut gpu, cube) = gpu();
    let (model, camera) = (gpu.resources().create_model(&arm()).unwrap(), camera([1.0, 1.5, 5.0], [1.0, 1.0, 0.0]));
    let (mut world, size) = (yard(cube), Vec2::new(3.0, 4.0));
    let door = |x: f32, yaw| Portal::rect(Pose::at(vec3(x, 1.0, 0.0)).turned(yaw, 0.0, 0.0), size);
    world.link(door(-0.5, FRAC_PI_2), door(2.5, -FRAC_PI_2)).unwrap();
    let mut by_hand = world.clone();
    by_hand.add(
        Object::new(gpu.resources().create_mesh(&bent_by_hand(1.0)).unwrap()).color(Color::hex(0xff0000)).travels(true),
    );
    let placed = world.add_model(PlacedModel::new(&model).color(Color::hex(0xff0000)).travels(true)).unwrap();
    let is_red = |picture: &Picture| color_at(picture, &camera, [2.25, 1.0, 0.5]) & 0xffff < 0x1000;
    assert!(!is_red(&draw(&mut gpu, &world, camera)));
    world.pose_model(placed, &at_time(&model, 2.0)).unwrap();
    let got = draw(&mut gpu, &world, camera);
    assert_matches(&got, &draw(&mut gpu, &by_hand, camera).pixels, "an arm through a portal");
    assert!(is_red(&got));
}

#[test]
fn a_skeleton_under_a_mirror_keeps_its_outside_out() {
    let ((mut gpu, _), mut data, mirror) = (gpu(), arm(), vec3(-1.0, 1.0, 1.0));
    data.nodes[0].pose.scale = mirror;
    let (model, mut world, mut by_hand) = (gpu.resources().create_model(&data).unwrap(), World::new(), World::new());
    world.add_model(PlacedModel::new(&model).posed(&at_time(&model, 1.0))).unwrap();
    by_hand.add(Object::new(gpu.resources().create_mesh(&bent_by_hand(0.5)).unwrap()).stretched(mirror));
    let camera = camera([1.0, 2.5, 3.0], [0.0, 1.0, 0.0]);
    assert_matches(&draw(&mut gpu, &world, camera), &draw(&mut gpu, &by_hand, camera).pixels, "a mirrored arm");
}

/// A box, a lid that is hinged above its back edge, and a spot on the lid that points down.
fn chest() -> ModelData {
    let mut data = ModelData::default();
    data.meshes = vec![ModelMesh::new("box", vec![Primitive::new(MeshData::cube(), 0)])];
    data.materials = vec![ModelMaterial::new("wood", MaterialData::new(Color::hex(0xff0000)).unlit(true))];
    let mut board = Node::new("board").under(1).at(Vec3::Z * 0.5).mesh(0);
    board.pose.scale.y = 0.1;
    board.lamp = Some(Lamp::new(Vec3::ZERO, Color::WHITE, 2.0, 5.0).spot(Vec3::NEG_Y, 0.0, 1.0));
    data.nodes = vec![Node::new("box").mesh(0), Node::new("lid").under(0).at(vec3(0.0, 0.6, -0.5)), board];
    data
}

#[test]
fn one_handle_poses_moves_hides_and_removes_all_parts_and_lamps() {
    let (mut gpu, _) = gpu();
    let (loader, data) = (gpu.resources().loader(), chest());
    let loaded = std::thread::spawn(move || loader.model(&data)).join().unwrap().unwrap();
    let (model, mut world) = (gpu.resources().add_model(loaded).unwrap(), World::new());
    let (placed, camera) =
        (world.add_model(PlacedModel::new(&model)).unwrap(), camera([0.0, 1.0, 9.0], [0.0, 1.0, 0.0]));
    let mut seen = |world: &World| {
        let picture = draw(&mut gpu, world, camera);
        [[0.0, 0.0, 0.5], [0.0, 1.3, -0.5], [3.0, 2.6, -1.0]]
            .map(|point| color_at(&picture, &camera, point) == 0xff0000)
    };
    assert_eq!(seen(&world), [true, false, false]);

    let mut open = model.posture();
    open.pose_mut(model.node("lid").unwrap()).unwrap().rotation = Quat::from_rotation_x(-FRAC_PI_2);
    world.pose_model(placed, &open).unwrap();
    assert_eq!(seen(&world), [true, true, false]);

    world.move_model(placed, Pose::at(Vec3::X * 3.0).scaled(2.0)).unwrap();
    assert_eq!(seen(&world), [false, false, true]);
    let lamp = *world.lamps().next().unwrap().1;
    assert!(lamp.position.abs_diff_eq(vec3(3.0, 2.2, -1.0), 1e-5), "{lamp:?}");
    assert!(lamp.spot.unwrap().direction.abs_diff_eq(Vec3::Z, 1e-5) && (lamp.intensity, lamp.range) == (8.0, 10.0));

    let counts = |world: &World| (world.objects().count(), world.lamps().count());
    world.hide_model(placed, true).unwrap();
    assert_eq!((seen(&world), counts(&world)), ([false; 3], (0, 0)));
    world.hide_model(placed, false).unwrap();
    assert_eq!((seen(&world), counts(&world)), ([false, false, true], (2, 1)));
    assert_eq!(world.remove_model(placed).unwrap().posture, open);
    assert_eq!((seen(&world), counts(&world)), ([false; 3], (0, 0)));
    assert!(matches!(world.hide_model(placed, true), Err(Error::StaleHandle("model"))));
}

#[test]
fn a_model_that_holds_still_redraws_no_shadow_and_at_rest_is_not_deformed() {
    let (mut gpu, cube) = gpu();
    let (model, mut world) = (gpu.resources().create_model(&arm()).unwrap(), yard(cube));
    let (placed, camera) = (world.add_model(PlacedModel::new(&model)).unwrap(), camera([0.0, 2.0, 5.0], [0.0; 3]));
    let mut redraws = |seconds| {
        world.pose_model(placed, &at_time(&model, seconds)).unwrap();
        let [first, ..] = [(); 3].map(|()| draw(&mut gpu, &world, camera).stats.shadow_maps_drawn > 0);
        (first, world.objects().any(|(_, part)| part.deformation.is_some()))
    };
    let wanted = [(true, false), (false, false), (true, true), (false, true), (true, false)];
    assert_eq!([0.0, -1.0, 2.0, 3.0, 0.0].map(&mut redraws), wanted);
}

#[test]
fn each_interpolation_keeps_to_its_formula_and_holds_at_the_ends() {
    let ((mut gpu, _), rng) = (gpu(), &mut fastrand::Rng::with_seed(1));
    let (model, times) = (gpu.resources().create_model(&arm()).unwrap(), [0.5, 0.75, 2.0, 4.0]);
    let properties =
        [(Property::Translation, 3), (Property::Scale, 3), (Property::Rotation, 4), (Property::MorphWeights, 1)];
    for interpolation in [Interpolation::Step, Interpolation::Linear, Interpolation::CubicSpline] {
        for ((property, width), _) in properties.into_iter().flat_map(|it| (0..40).map(move |round| (it, round))) {
            let (is_turn, each) = (width == 4, if interpolation == Interpolation::CubicSpline { 3 } else { 1 });
            let random = |_| within(rng, Vec3::ONE).extend(between(rng, -1.0, 1.0)).normalize();
            let keys: Vec<Vec4> = (0..4 * each).map(random).collect();
            let numbers = keys.iter().flat_map(|key| key.to_array().into_iter().take(width)).collect();
            let clip = Clip::new("", vec![Channel::new(2, property, interpolation, times.into(), numbers).unwrap()]);
            let time = between(rng, 0.0, 4.5);
            let key = (0..3).rfind(|&key| times[key] <= time).unwrap_or(0);
            let span = f64::from(times[key + 1] - times[key]);
            let (t, value) =
                ((f64::from(time - times[key]) / span).clamp(0.0, 1.0), |place: usize| keys[place].as_dvec4());
            let wanted = match interpolation {
                Interpolation::Step => value(key + t as usize),
                Interpolation::Linear if is_turn => {
                    let (from, to) = (value(key), value(key + 1) * value(key).dot(value(key + 1)).signum());
                    let angle = from.dot(to).acos();
                    (from * (angle * (1.0 - t)).sin() + to * (angle * t).sin()) / angle.sin()
                }
                Interpolation::Linear => value(key) * (1.0 - t) + value(key + 1) * t,
                _ => {
                    value(3 * key + 1) * (2.0 * t.powi(3) - 3.0 * t * t + 1.0)
                        + value(3 * key + 2) * span * (t.powi(3) - 2.0 * t * t + t)
                        + value(3 * key + 4) * (-2.0 * t.powi(3) + 3.0 * t * t)
                        + value(3 * key + 3) * span * (t.powi(3) - t * t)
                }
            };
            let mut posture = model.posture();
            posture.sample(&clip, time).unwrap();
            let (pose, weight) = (posture.pose(2).unwrap(), posture.morph_weights(2).unwrap()[0]);
            let error = match property {
                Property::Translation => pose.translation.as_dvec3().distance(wanted.truncate()),
                Property::Scale => pose.scale.as_dvec3().distance(wanted.truncate()),
                Property::Rotation => {
                    pose.rotation.as_dquat().normalize().angle_between(DQuat::from_vec4(wanted.normalize()))
                }
                _ => (f64::from(weight) - wanted.x).abs(),
            };
            assert!(error < 1e-4, "{interpolation:?} {property:?} at {time} is off by {error}");
        }
    }
}

#[test]
fn two_postures_blend_the_short_way_round() {
    let (mut gpu, _) = gpu();
    let model = gpu.resources().create_model(&arm()).unwrap();
    let [mut from, mut to] = [0.0, 2.0].map(|seconds| at_time(&model, seconds));
    *from.pose_mut(0).unwrap() = Pose::at(Vec3::X * 4.0).turned(PI - 0.4, 0.0, 0.0).into();
    *to.pose_mut(0).unwrap() = Pose::at(Vec3::ZERO).turned(0.4 - PI, 0.0, 0.0).scaled(5.0).into();
    from.blend(&to, 0.25).unwrap();
    let shoulder = Pose::at(Vec3::X * 3.0).turned(PI - 0.2, 0.0, 0.0).scaled(2.0);
    let elbow = shoulder * Pose::at(Vec3::Y).turned(0.0, 0.0, BEND / 4.0);
    assert!(from.transform(1).unwrap().abs_diff_eq(elbow.into(), 1e-4), "{from:?}");
    assert_eq!(from.morph_weights(2).unwrap(), [0.25]);
}

#[test]
fn a_broken_model_or_posture_is_refused_by_name_and_changes_nothing() {
    let (mut gpu, _) = gpu();
    fn clip(node: usize, weights: usize) -> Vec<Clip> {
        let channel = Channel::new(node, Property::MorphWeights, Interpolation::Step, vec![0.0], vec![0.0; weights]);
        vec![Clip::new("wave", vec![channel.unwrap()])]
    }
    type Spoil = fn(&mut ModelData);
    let faults: [(Spoil, &str); 9] = [
        (|data| data.skins[0].joints.truncate(1), "skin 0 (\"bones\") has 1 joints, so joint 1"),
        (|data| data.skins[0].joints[1].0 = 7, "skin 0 (\"bones\") names node 7"),
        (|data| data.skins[0].joints[1].1.translation.x = f32::NAN, "inverse bind matrix 1 of skin 0"),
        (|data| data.nodes[0].parent = Some(1), "node 0 (\"shoulder\") has the parent 1"),
        (|data| data.nodes[1].pose.scale.x = f32::INFINITY, "node 1 (\"elbow\") is not finite"),
        (|data| data.nodes[2].mesh = Some(1), "names mesh 1"),
        (|data| data.meshes[0].primitives[0].material = Some(0), "mesh 0 (\"arm\") names material 0"),
        (|data| data.clips = clip(3, 1), "clip \"wave\" moves node 3"),
        (|data| data.clips = clip(2, 2), "clip \"wave\" has 2 weights for each key"),
    ];
    for (spoil, words) in faults {
        let mut data = arm();
        spoil(&mut data);
        let message = gpu.resources().create_model(&data).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    let [model, other] = [arm(), chest()].map(|data| gpu.resources().create_model(&data).unwrap());
    let (mut world, mut broken) = (World::new(), model.posture());
    let placed = world.add_model(PlacedModel::new(&model)).unwrap();
    broken.pose_mut(1).unwrap().translation.x = f32::NAN;
    let refusals = [
        (world.pose_model(placed, &broken), "\"elbow\""),
        (world.pose_model(placed, &other.posture()), "another model"),
        (world.add_model(PlacedModel::new(&other).lamps(-1.0)).map(drop), "lamps"),
        (model.posture().blend(&model.posture(), 1.5), "from 0 to 1"),
        (model.posture().sample(&model.clips()[0], f32::NAN), "time"),
        (other.posture().sample(&model.clips()[0], 0.0), "clip \"bend\""),
        (model.node("knee").map(drop), "no node called \"knee\"; it has \"shoulder\", \"elbow\""),
    ];
    for (refusal, words) in refusals {
        assert!(refusal.as_ref().is_err_and(|error| error.to_string().contains(words)), "{refusal:?} lacks {words}");
    }
    assert!(world.models().count() == 1 && world.model(placed).unwrap().posture == model.posture());
}

#[test]
fn a_model_crosses_threads_and_unwinding() {
    fn is_plain<T: Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + Default>() -> T {
        T::default()
    }
    assert!(is_plain::<Model>().bounds().is_empty() && is_plain::<ModelData>().nodes.is_empty());
}
