//! The profiler and the frame's counts.

use std::f32::consts::PI;
use std::time::Duration;

use embrasure::glam::{Vec2, Vec3};
use embrasure::profile::{FrameProfile, ProfileDetail, Span};
use embrasure::*;

use crate::caster::Scene;
use crate::support::*;

/// A tiled GPU cannot, and must say so rather than report a time. Run these tests on one with that row named.
fn times_inside_passes() -> bool {
    overridden_quirks().is_none_or(|quirks| quirks != "tiled")
}

fn profiles(gpu: &mut Standalone) -> Vec<FrameProfile> {
    gpu.wait_idle().unwrap();
    gpu.renderer().take_profiles()
}

#[test]
fn scopes_nest_by_portal_level_inside_a_hosts_own() {
    let (mut gpu, cube) = gpu();
    let mut world = Scene::room().world(cube).0;
    world
        .link(
            Portal::rect(Vec3::NEG_Z * 6.0, Vec2::splat(4.0)),
            Portal::rect(Pose::at(Vec3::Z * 6.0).turned(PI, 0.0, 0.0), Vec2::splat(4.0)),
        )
        .unwrap();
    world.set_lighting(Space(0), Lighting::default().sun(Sun::default().shadows(true))).unwrap();
    world.add(Object::new(cube).at(Pose::at(Vec3::new(1.5, 0.0, -3.0))));
    let (screen, canvas) = (gpu.resources().create_render_texture(SIZE).unwrap(), Canvas::new());
    let frame =
        Frame::new(Camera::perspective(1.0)).world(&world).ui(&canvas).portal_limits(PortalLimits::default().depth(2));
    gpu.renderer().set_profiling(true);
    // SAFETY: the buffer is recording outside any pass, before and after the frame.
    let record = |renderer: &mut host::Renderer, commands| unsafe {
        renderer.scope(commands, "my \"game\"", false, |renderer| {
            renderer.render(commands, &frame, &host::Target::texture(screen))
        })?
    };
    let stats = gpu.submit(record).unwrap();
    let [profile] = &profiles(&mut gpu)[..] else { panic!("expected one profile") };
    let mut timed: Vec<_> = profile
        .scopes
        .iter()
        .filter(|scope| scope.gpu.is_some())
        .map(|scope| (scope.depth, scope.name.as_str()))
        .collect();
    // The objects are uploaded after the meshes.
    timed.dedup();
    let levels = [(1, "world"), (2, "portal level 1"), (3, "portal level 2")];
    assert!(levels.iter().all(|&level| profile.scopes.iter().any(|scope| (scope.depth, scope.name.as_str()) == level)));
    let levels = if times_inside_passes() { &levels[..] } else { &levels[..1] };
    assert_eq!(
        timed,
        [&[(0, "my \"game\""), (1, "uploads"), (1, "shadows")], levels, &[(1, "ui"), (1, "copy")]].concat()
    );
    for (place, scope) in profile.scopes.iter().enumerate().skip(1) {
        let parent = profile.scopes[..place].iter().rfind(|other| other.depth < scope.depth).unwrap();
        let holds = |outer: Span, inner: Span| outer.start <= inner.start && inner.end() <= outer.end();
        assert!(
            holds(parent.cpu, scope.cpu) && scope.gpu.is_none_or(|span| holds(parent.gpu.unwrap(), span)),
            "{scope:?} leaves {parent:?}"
        );
    }
    assert_eq!(profile.stats, stats);
}

#[test]
fn heavier_work_reports_more_time() {
    let (mut gpu, cube) = gpu();
    let mut layers = World::new();
    (0..60).for_each(|layer| {
        _ = layers.add(
            block(cube, [0.0, 0.0, -2.0 - layer as f32], [200.0, 200.0, 0.1], 0).color(Color::WHITE.with_alpha(0.1)),
        )
    });
    gpu.renderer().set_profiling(true);
    // The work differs ten-thousandfold, and a busy machine can only lengthen the least of five frames.
    let mut least_time = |world: &World, extent| {
        (0..5).for_each(|_| {
            _ = gpu.render_offscreen(extent, &Frame::new(Camera::perspective(1.0)).world(world)).unwrap()
        });
        profiles(&mut gpu)
            .iter()
            .map(|profile| profile.passes().into_iter().find(|pass| pass.name == "world").unwrap().gpu.unwrap())
            .min()
            .unwrap()
    };
    assert!(least_time(&layers, Extent::new(512, 512)) > least_time(&World::new(), Extent::new(16, 16)));
}

#[test]
fn the_profiler_can_be_switched_off_and_grows_to_fit_a_deep_frame() {
    let (mut gpu, _) = gpu();
    let mut world = World::new();
    world
        .link(
            Portal::rect(Vec3::NEG_Z * 0.1, Vec2::splat(9.0)),
            Portal::rect(Pose::at(Vec3::Z * 0.1).turned(PI, 0.0, 0.0), Vec2::splat(9.0)),
        )
        .unwrap();
    let frame = Frame::new(Camera::perspective(1.0))
        .world(&world)
        .portal_limits(PortalLimits::default().depth(200).min_pixels(0.0));
    let mut run = |on| {
        gpu.renderer().set_profiling(on);
        (0..2).for_each(|_| _ = gpu.render_offscreen(Extent::new(32, 32), &frame).unwrap());
        profiles(&mut gpu)
    };
    assert!(run(false).is_empty());
    assert!(
        run(true)[1]
            .passes()
            .iter()
            .any(|pass| pass.name == "portal level 200" && pass.gpu.is_some() == times_inside_passes())
    );
    assert!(run(false).is_empty());
}

#[test]
fn a_steady_frame_makes_no_pipeline_and_allocates_no_memory() {
    let (mut gpu, cube) = gpu_with(options().msaa(Msaa::X4));
    let mut scene = Scene::random(5);
    let (mut world, ids) = scene.world(cube);
    world.set_lighting(Space(0), Lighting::default().sun(Sun::default().shadows(true))).unwrap();
    let mut made = Vec::new();
    for _ in 0..30 {
        scene.eye.position.x += 0.001;
        world.object_mut(ids[12]).unwrap().transform.translation.y += 0.001;
        let stats = gpu.render_offscreen(SIZE, &scene.frame(&world)).unwrap();
        made.push((stats.pipelines_made, stats.allocations_made));
    }
    assert_eq!(made[3], made[29]);
}

#[test]
fn objects_outside_every_view_or_between_the_samples_are_not_drawn() {
    let (mut gpu, cube) = gpu();
    let mut world = World::new();
    world.add(block(cube, [0.0, 0.0, -5.0], [1.0; 3], 0xffffff));
    world.add(block(cube, [0.0, 0.0, 5.0], [1.0; 3], 0xffffff));
    world.add(block(cube, [0.0, 0.0, -5.0], [1.0; 3], 0xffffff).in_space(Space(1)));
    // The middle of an even picture is a corner between four pixels.
    world.add(block(cube, [0.0, 0.0, -2.0], [0.004; 3], 0xffffff));
    let stats = gpu.render_to_image(SIZE, &Frame::new(Camera::perspective(1.0)).world(&world)).unwrap().stats;
    assert_eq!((stats.draw_calls, stats.triangles), (1, 12));
}

#[test]
fn siblings_are_timed_apart_by_their_ids_and_a_coarse_profile_has_no_scope_inside_a_pass() {
    let ((mut gpu, _), mut world) = (gpu(), World::new());
    let mirror = |x| Portal::rect(Vec3::new(x, 0.0, -4.0), Vec2::ONE).link(Link::Mirror);
    let ids = [-2.0, 0.0, 2.0].map(|x| world.add_portal(mirror(x)).unwrap());
    gpu.renderer().set_profiling(true);
    let mut inside_world = |detail| {
        gpu.renderer().set_profile_detail(detail);
        gpu.render_offscreen(SIZE, &Frame::new(Camera::perspective(1.0)).world(&world)).unwrap();
        let passes = profiles(&mut gpu)[0].passes();
        assert!(passes.iter().any(|pass| pass.name == "world" && pass.gpu.is_some()));
        Vec::from_iter(passes.into_iter().filter(|pass| pass.name.starts_with("portal")))
    };
    assert_eq!([ProfileDetail::Coarse, ProfileDetail::Levels].map(|detail| inside_world(detail).len()), [0, 1]);
    let [level, portals @ ..] = &inside_world(ProfileDetail::Portals)[..] else { panic!("there is no level") };
    assert!(portals.len() == 3 && ids.iter().all(|&id| portals.iter().any(|pass| pass.portal == Some(id))));
    assert!(portals.iter().map(|pass| pass.gpu).sum::<Option<Duration>>() <= level.gpu);
    assert_eq!(level.gpu.is_some(), times_inside_passes());
}

#[test]
fn a_scope_that_is_begun_and_ended_holds_what_came_between_in_the_devices_own_ticks() {
    let (mut gpu, _) = gpu();
    let screen = host::Target::texture(gpu.resources().create_render_texture(SIZE).unwrap());
    gpu.renderer().set_profiling(true);
    // SAFETY: the buffer is recording outside any pass throughout.
    let record = |renderer: &mut host::Renderer, commands| unsafe {
        let scope = renderer.begin_scope(commands, "mine", false)?;
        renderer.render(commands, &Frame::default().ui(&Canvas::new()), &screen)?;
        renderer.end_scope(commands, scope)
    };
    gpu.submit(record).unwrap();
    let scopes = profiles(&mut gpu).remove(0).scopes;
    let ([start, end], (instance, physical, _)) = (scopes[0].ticks.unwrap(), gpu.vulkan());
    assert!(scopes[0].name == "mine" && scopes.len() > 1 && scopes[1..].iter().all(|scope| scope.depth > 0));
    assert!(scopes.iter().flat_map(|scope| scope.ticks).flatten().all(|tick| (start..=end).contains(&tick)));
    // SAFETY: the device is the instance's own.
    let period = unsafe { instance.get_physical_device_properties(physical) }.limits.timestamp_period;
    assert!(((end - start) as f64 * f64::from(period) - scopes[0].gpu.unwrap().duration.as_nanos() as f64).abs() < 2.0);
}
