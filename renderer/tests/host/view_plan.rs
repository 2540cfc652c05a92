//! A plan made with no device, carried out by a rasteriser of the test's own.

use embrasure::glam::{Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};
use embrasure::host::{OutlinePaint, Phase, PlanTarget, Step, View, ViewPlan};
use embrasure::*;

use crate::caster::{BACKGROUND, Scene};
use crate::support::{assert_pixels_match, gpu};

const SIZE: Extent = Extent::new(160, 90);

struct Sample {
    color: Color,
    depth: f32,
    stencil: u8,
}

fn passes<T: PartialOrd>(compare: Compare, left: T, right: T) -> bool {
    use Compare::*;
    match compare {
        Never | Always => compare == Always,
        Equal | NotEqual => (left == right) == (compare == Equal),
        Less | GreaterEqual => (left < right) == (compare == Less),
        Greater | LessEqual => (left > right) == (compare == Greater),
    }
}

/// The depth of a triangle at a point that it covers.
fn depth_in([a, b, c]: [Vec3; 3], at: Vec2) -> Option<f32> {
    let weights = Vec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| (from.xy() - at).perp_dot(to.xy() - at)));
    let weights = weights / weights.element_sum();
    (weights.min_element() >= 0.0).then(|| weights.dot(Vec3::new(a.z, b.z, c.z)))
}

/// The nearest of a view's boxes at a point of the screen, beyond its exit.
fn nearest_box(scene: &Scene, view: &View, at: Vec2) -> Option<(f32, Color)> {
    let world_from_clip = view.clip_from_world.as_dmat4().inverse();
    let [near, far] = [1.0, 0.001].map(|depth| world_from_clip.project_point3(at.extend(depth).as_dvec3()).as_vec3());
    let hits = scene.blocks.iter().filter(|block| Space(block.space) == view.space).filter_map(|block| {
        let local = block.transform.inverse();
        let (from, along) = (local.transform_point3(near), local.transform_vector3(far - near));
        let (low, high) = ((-0.5 - from) / along, (0.5 - from) / along);
        let enters = low.min(high).max_element();
        let point = near.lerp(far, enters);
        let shows =
            enters > 0.0 && enters < low.max(high).min_element() && view.clip_plane.dot(point.extend(1.0)) > 1e-3;
        shows.then(|| (Mat4::project_point3(&view.clip_from_world, point).z, block.color))
    });
    hits.max_by(|a, b| a.0.total_cmp(&b.0))
}

fn carry_out(plan: &ViewPlan, scene: &Scene, [x, y]: [i32; 2]) -> Sample {
    let at = (Vec2::new(x as f32, y as f32) + 0.5) / SIZE.as_vec2() * 2.0 - 1.0;
    let in_scissor = |view: usize| {
        let area = plan.views[view].scissor;
        ((x - area.offset.x) as u32) < area.extent.width && ((y - area.offset.y) as u32) < area.extent.height
    };
    let mut sample = Sample { color: BACKGROUND, depth: 0.0, stencil: 0 };
    for step in &plan.steps {
        match step {
            &Step::Scene { view, phase: Phase::Opaque }
                if in_scissor(view) && sample.stencil == plan.views[view].id =>
            {
                let nearer = nearest_box(scene, &plan.views[view], at).filter(|hit| hit.0 > sample.depth);
                (sample.depth, sample.color) = nearer.unwrap_or((sample.depth, sample.color));
            }
            Step::Outline(draw) if in_scissor(draw.view) => {
                let triangles = plan.vertices[draw.vertices.start as usize..draw.vertices.end as usize].as_chunks().0;
                let Some(depth) = triangles.iter().find_map(|&triangle| depth_in(triangle, at)) else { continue };
                let StencilFace { reference, compare, read_mask, write_mask, pass, .. } = draw.stencil;
                if !passes(compare, reference & read_mask, sample.stencil & read_mask)
                    || !passes(draw.depth_compare, depth, sample.depth)
                {
                    continue;
                }
                let written = match pass {
                    StencilOp::Keep => sample.stencil,
                    StencilOp::Replace => reference,
                    StencilOp::IncrementWrap => sample.stencil + 1,
                    other => panic!("{other:?} is not expected in one pass"),
                };
                sample.stencil = sample.stencil & !write_mask | written & write_mask;
                sample.depth = if draw.writes_depth { depth } else { sample.depth };
                if let OutlinePaint::Replace(color) = draw.paint {
                    sample.color = color;
                }
            }
            _ => {}
        }
    }
    sample
}

#[test]
fn its_steps_draw_what_rays_see_and_leave_the_stencil_zero() {
    // The caster's world needs a mesh's handle, though it has no object.
    let cube = gpu().1;
    for seed in [0, 1, 2, 4, 5, 6] {
        let scene = Scene::random(seed);
        let world = Scene { blocks: Vec::new(), ..scene.clone() }.world(cube).0;
        let plan = ViewPlan::new(&scene.frame(&world), PlanTarget::new(SIZE)).unwrap();
        let samples: Vec<_> = (0..160 * 90).map(|index| carry_out(&plan, &scene, [index % 160, index / 160])).collect();
        assert!(samples.iter().all(|sample| sample.stencil == 0) && plan.views[0].clip_plane == Vec4::W);
        let pixels: Vec<_> = samples.iter().flat_map(|sample| sample.color.to_rgba8()).collect();
        assert_pixels_match(SIZE, &pixels, &scene.cast(SIZE), &format!("plan {seed}"));
    }
}
