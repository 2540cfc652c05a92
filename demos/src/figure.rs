//! A skinned figure that walks and stands about, made in code.

use std::f32::consts::TAU;

use embrasure::glam::{Affine3A, EulerRot, Quat, Vec3, Vec4, vec3};
use embrasure::model::{
    Channel, Clip, Interpolation, ModelData, ModelMaterial, ModelMesh, Node, Primitive, Property, Skin,
};
use embrasure::{Color, MaterialData, MeshData, Result};

/// How far it goes in a second of its walk, with its feet not sliding.
pub const PACE: f32 = 1.25;
/// The name of the clip in which it walks on the spot, facing +Z.
pub const WALK: &str = "walk";
/// The name of the clip in which it stands and looks around.
pub const STAND: &str = "stand";

const HIPS: usize = 0;
const CHEST: usize = 1;
const HEAD: usize = 2;
/// The joints of one side come in this order, after the head: thigh, shin, foot, arm, forearm.
const PER_SIDE: usize = 5;
const HIP_HEIGHT: f32 = 0.92;
const LEG: f32 = 0.84;
/// The angle by which a thigh swings each way.
const SWING: f32 = 0.42;
const KEYS: u8 = 24;

const COAT: u32 = 0x2a9d94;
const TROUSERS: u32 = 0x39415a;
const LEATHER: u32 = 0x5a3a26;
const SKIN: u32 = 0xe0a878;
const HAT: u32 = 0xf0b94e;

/// Each joint's name, its parent, and where it is in the model.
fn skeleton() -> Vec<(String, Option<usize>, Vec3)> {
    let trunk = [("hips", None, HIP_HEIGHT), ("chest", Some(HIPS), 1.12), ("head", Some(CHEST), 1.5)];
    let mut joints: Vec<_> = trunk.map(|(name, parent, y)| (name.to_owned(), parent, Vec3::Y * y)).into();
    for (side, x) in [("left", 1.0), ("right", -1.0)] {
        let first = joints.len();
        let limbs = [
            ("thigh", HIPS, 0.095, HIP_HEIGHT),
            ("shin", first, 0.095, 0.5),
            ("foot", first + 1, 0.095, HIP_HEIGHT - LEG),
            ("arm", CHEST, 0.225, 1.4),
            ("forearm", first + 3, 0.225, 1.13),
        ];
        joints.extend(
            limbs.map(|(name, parent, out, y)| (format!("{side} {name}"), Some(parent), vec3(x * out, y, 0.0))),
        );
    }
    joints
}

/// A slice across a limb: its height, its half width, and its colour.
type Ring = (f32, f32, u32);

struct Sculptor {
    mesh: MeshData,
    sides: u32,
    joints: Vec<Vec3>,
}

impl Sculptor {
    /// A smooth, upright tube about `axis`, `depth` times as deep as it is wide, from its lowest ring up. It follows
    /// the joint `chain[0]` on one side of the height of the joint `chain[1]`, and that joint on the other.
    fn tube(&mut self, axis: Vec3, depth: f32, chain: [usize; 2], rings: &[Ring]) {
        const SOFTNESS: f32 = 0.14;
        let (first, [inner, outer]) = (self.mesh.positions.len() as u32, chain.map(|joint| self.joints[joint].y));
        for (ring, &(y, radius, color)) in rings.iter().enumerate() {
            let (below, above) = (rings[ring.saturating_sub(1)], rings[(ring + 1).min(rings.len() - 1)]);
            let share = (0.5 + (y - outer) * (outer - inner).signum() / SOFTNESS).clamp(0.0, 1.0);
            for side in 0..self.sides {
                let (x, z) = (TAU * side as f32 / self.sides as f32).sin_cos();
                let normal = vec3(x, 0.0, z / depth) * (above.0 - below.0) + Vec3::Y * (below.1 - above.1);
                self.mesh.positions.push(axis + vec3(x * radius, y, z * radius * depth));
                self.mesh.normals.push(normal.normalize());
                self.mesh.colors.push(Color::hex(color).to_linear());
                self.mesh.joints.push([chain[0] as u16, chain[1] as u16, 0, 0]);
                self.mesh.weights.push(Vec4::new(1.0 - share, share, 0.0, 0.0));
                if ring > 0 {
                    let [here, next] = [side, (side + 1) % self.sides].map(|it| first + ring as u32 * self.sides + it);
                    self.mesh.indices.extend([
                        here - self.sides,
                        next - self.sides,
                        next,
                        here - self.sides,
                        next,
                        here,
                    ]);
                }
            }
        }
    }

    #[rustfmt::skip]
    fn body(&mut self) {
        self.tube(Vec3::ZERO, 0.68, [HIPS, CHEST], &[
            (0.8, 0.0, COAT), (0.78, 0.215, COAT), (1.0, 0.165, COAT), (1.01, 0.17, LEATHER), (1.07, 0.167, LEATHER),
            (1.08, 0.16, COAT), (1.3, 0.195, COAT), (1.43, 0.19, COAT), (1.49, 0.05, COAT),
        ]);
        self.tube(Vec3::ZERO, 1.05, [CHEST, HEAD], &[
            (1.46, 0.05, SKIN), (1.52, 0.05, SKIN), (1.57, 0.095, SKIN), (1.67, 0.105, SKIN), (1.675, 0.21, HAT),
            (1.69, 0.21, HAT), (1.72, 0.11, HAT), (1.81, 0.09, HAT), (1.83, 0.0, HAT),
        ]);
        self.tube(Vec3::Z * 0.1, 1.5, [HEAD, HEAD], &[(1.585, 0.0, SKIN), (1.6, 0.02, SKIN), (1.65, 0.0, SKIN)]);
        for thigh in [HEAD + 1, HEAD + 1 + PER_SIDE] {
            let [leg, arm] = [thigh, thigh + 3].map(|joint| self.joints[joint].with_y(0.0));
            self.tube(leg, 1.0, [thigh, thigh + 1], &[
                (0.06, 0.05, LEATHER), (0.32, 0.066, LEATHER), (0.33, 0.06, TROUSERS), (0.45, 0.062, TROUSERS),
                (0.55, 0.07, TROUSERS), (0.92, 0.085, TROUSERS),
            ]);
            self.tube(leg + Vec3::Z * 0.05, 2.2, [thigh + 2; 2], &[
                (0.0, 0.0, LEATHER), (0.0, 0.06, LEATHER), (0.06, 0.056, LEATHER), (0.11, 0.0, LEATHER),
            ]);
            self.tube(arm, 1.0, [thigh + 3, thigh + 4], &[
                (0.79, 0.0, SKIN), (0.84, 0.042, SKIN), (0.9, 0.032, SKIN), (0.905, 0.046, COAT), (1.08, 0.048, COAT),
                (1.18, 0.052, COAT), (1.4, 0.062, COAT), (1.46, 0.0, COAT),
            ]);
        }
    }
}

/// Each joint's yaw and pitch, and how far the hips have sunk, at an angle through one round of a clip.
type Motion = fn(f32) -> (Vec<[f32; 2]>, f32);

fn walking(phase: f32) -> (Vec<[f32; 2]>, f32) {
    let side = |phase: f32| {
        let (thigh, knee) = (-SWING * phase.sin(), 0.08 + 0.9 * (phase + 0.5).cos().max(0.0).powi(2));
        [thigh, knee, -0.6 * (thigh + knee), -0.9 * thigh, -0.4 + 0.2 * phase.sin()].map(|pitch| [0.0, pitch])
    };
    let trunk = [[-0.1 * phase.sin(), 0.0], [0.2 * phase.sin(), 0.05], [-0.1 * phase.sin(), 0.0]];
    ([&trunk[..], &side(phase), &side(phase + TAU / 2.0)].concat(), 0.8 * LEG * (1.0 - (SWING * phase.sin()).cos()))
}

fn standing(phase: f32) -> (Vec<[f32; 2]>, f32) {
    let (trunk, side) = ([0.0, 0.15, 0.6].map(|yaw| [yaw * phase.sin(), 0.0]), [0.0, 0.0, 0.0, 0.05, -0.2]);
    ([&trunk[..], &side.map(|pitch| [0.0, pitch]).repeat(2)].concat(), 0.0)
}

fn clip(name: &str, seconds: f32, motion: Motion) -> Result<Clip> {
    let shares = || (0..=KEYS).map(|key| f32::from(key) / f32::from(KEYS));
    let keys: Vec<_> = shares().map(|share| motion(share * TAU)).collect();
    let keyed = |node, property, values| {
        Channel::new(node, property, Interpolation::Linear, shares().map(|share| share * seconds).collect(), values)
    };
    let turn = |[yaw, pitch]: [f32; 2]| Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0).to_array();
    let turns = (0..keys[0].0.len())
        .map(|joint| keyed(joint, Property::Rotation, keys.iter().flat_map(|key| turn(key.0[joint])).collect()));
    let bob = keyed(HIPS, Property::Translation, keys.iter().flat_map(|key| [0.0, HIP_HEIGHT - key.1, 0.0]).collect());
    Ok(Clip::new(name, turns.chain([bob]).collect::<Result<_>>()?))
}

/// It is 1.83 tall, with its feet at the origin, and has 96 triangles for each of the `sides` round a limb.
pub fn figure(sides: u32) -> Result<ModelData> {
    let (skeleton, mut data) = (skeleton(), ModelData::default());
    let mut sculptor = Sculptor { mesh: MeshData::default(), sides, joints: skeleton.iter().map(|it| it.2).collect() };
    sculptor.body();
    let Sculptor { mesh, joints, .. } = sculptor;
    for (name, parent, at) in skeleton {
        let node = Node::new(name);
        data.nodes.push(if let Some(parent) = parent {
            node.under(parent).at(at - joints[parent])
        } else {
            node.at(at)
        });
    }
    data.nodes.push(Node::new("figure").mesh(0).skin(0));
    data.skins
        .push(Skin::new("skeleton", joints.iter().map(|&at| Affine3A::from_translation(-at)).enumerate().collect()));
    data.meshes.push(ModelMesh::new("figure", vec![Primitive::new(mesh, 0)]));
    data.materials.push(ModelMaterial::new("cloth", MaterialData::default().finish(0.0, 0.7)));
    data.clips = vec![clip(WALK, 4.0 * LEG * SWING.sin() / PACE, walking)?, clip(STAND, 4.0, standing)?];
    Ok(data)
}
