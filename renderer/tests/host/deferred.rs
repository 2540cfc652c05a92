//! A host that goes through the same views in several passes.

use embrasure::ash::vk::{self, Format};
use embrasure::fog::{FogMode, FogOverlay, FogSettings, UNEXPLORED, VISIBLE};
use embrasure::host::{HostDepth, PassLayout, PassRole, Phase};
use embrasure::*;
use embrasure_shaders::example::FORWARD_FRAG;

use crate::attachment::{Attachment, Clear, render};
use crate::caster::{BACKGROUND, Scene};
use crate::engine::Engine;
use crate::level::Level;
use crate::solids::SolidPipeline;
use crate::support::{SIZE, assert_pixels_match, camera};
use crate::{Guest, vulkan};

const SRGB: Format = Format::R8G8B8A8_SRGB;

fn cleared_to(background: Color) -> Option<Clear> {
    Some(Clear { color: background.to_linear().into(), depth: 0.0, stencil: 0x5a })
}

#[test]
fn the_deferred_example_matches_a_forward_pass_through_nested_portals_and_a_mirror() {
    let (vulkan, mut level) = (vulkan(), Level::new().unwrap());
    let (mut guest, engine) = (Guest::new(&vulkan, Msaa::X1), Engine::new(&vulkan, SIZE).unwrap());
    let [color, depth] = [SRGB, vulkan.depth_format].map(|format| Attachment::new(&vulkan, SIZE, format).unwrap());
    // SAFETY: the stage was written for the solids.
    let [opaque, glass] = [false, true]
        .map(|blends| unsafe { SolidPipeline::new(&vulkan, Some(FORWARD_FRAG.bytes), &[SRGB], blends) }.unwrap());
    let cameras =
        [level.camera, camera([1.1, 1.6, -3.0], [0.8, 1.4, -9.0]), camera([-1.0, 1.6, -0.5], [-4.0, 1.4, -4.5])];
    for (place, camera) in cameras.into_iter().enumerate() {
        level.camera = camera;
        let frame = level.frame();
        // SAFETY: both are recorded outside any pass, and the frame before was waited for.
        let views = guest.frame(|renderer, commands| unsafe {
            engine.draw(renderer, commands, &level)?;
            let prepared = renderer.prepare(
                commands,
                &frame,
                PassLayout::new(&[SRGB]).depth_stencil(depth.format),
                color.area(),
            )?;
            render(commands, &[&color], Some(&depth), cleared_to(crate::level::BACKGROUND), || {
                prepared.draw_world_with(commands, |view, phase| match phase {
                    Phase::Opaque => opaque.draw(commands, view, &level.solids),
                    Phase::Blended => glass.draw(commands, view, &level.solids),
                    _ => {}
                });
            });
            Ok(prepared.views().to_vec())
        });
        let views = views.unwrap();
        assert!(
            place > 0
                || views.iter().any(|view| view.level > 2)
                    && views.iter().any(|view| view.front_face == vk::FrontFace::CLOCKWISE)
        );
        assert_pixels_match(
            SIZE,
            &engine.picture.read().unwrap(),
            &color.read().unwrap(),
            &format!("deferred {place}"),
        );
    }
}

#[test]
fn a_prepass_a_forward_pass_and_a_transparent_one_give_what_rays_see() {
    let vulkan = vulkan();
    let mut guest = Guest::new(&vulkan, Msaa::X1);
    let [color, depth] = [SRGB, vulkan.depth_format].map(|format| Attachment::new(&vulkan, SIZE, format).unwrap());
    let [bare, colored] = [&[][..], &[SRGB]].map(|colors| PassLayout::new(colors).depth_stencil(depth.format));
    let passes = [(PassRole::Opaque, bare), (PassRole::Forward, colored), (PassRole::Blended, colored)];
    for seed in 0..12 {
        let mut scene = Scene::random(seed);
        scene.blocks[12].color = scene.blocks[12].color.with_alpha(0.5);
        let (world, has_prepass) = (scene.world(guest.cube).0, seed % 2 == 0);
        // SAFETY: the frame is prepared outside any pass, and each is drawn in rendering of its layout.
        let record = |renderer: &mut host::Renderer, commands| unsafe {
            let passes = &passes[usize::from(!has_prepass)..];
            let frame = scene.frame(&world).reserve_stencil_bits(u8::from(seed % 3 == 0));
            let prepared = renderer.prepare_passes(commands, &frame, passes, color.area())?;
            render(commands, &[&color], Some(&depth), cleared_to(BACKGROUND), || {});
            passes.iter().enumerate().try_for_each(|(pass, &(_, layout))| {
                let colors = &[&color][..usize::from(layout == colored)];
                render(commands, colors, Some(&depth), None, || prepared.draw_pass(commands, pass, |_, _| {}))
            })
        };
        guest.frame(record).unwrap();
        assert_pixels_match(SIZE, &color.read().unwrap(), &scene.cast(SIZE), &format!("passes {seed}"));
    }
}

#[test]
fn screen_fog_between_a_hosts_passes_is_the_surface_fog_of_every_view() {
    let vulkan = vulkan();
    let mut guest = Guest::new(&vulkan, Msaa::X1);
    let [color, depth] = [SRGB, vulkan.depth_format].map(|format| Attachment::new(&vulkan, SIZE, format).unwrap());
    let resources = guest.renderer.resources();
    let fog = resources.create_fog(FogSettings::new(Extent::new(4, 4)).placed([-9.0; 2], [4.1; 2]).blur(0.7)).unwrap();
    resources.update_fog(fog, &[VISIBLE, UNEXPLORED, VISIBLE].repeat(6)[..16]).and(resources.settle_fog(fog)).unwrap();
    let (scene, overlay) = (Scene::random(4), FogOverlay::new(fog));
    let (world, layout) = (scene.world(guest.cube).0, PassLayout::new(&[SRGB]).depth_stencil(depth.format));
    let readable = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
    // SAFETY: both are prepared outside any pass, and drawn in passes of their layouts.
    let record = |renderer: &mut host::Renderer, commands| unsafe {
        let (frame, passes) =
            (scene.frame(&world).fog(overlay.mode(FogMode::Screen)), [PassRole::Forward, PassRole::Blended]);
        let prepared = renderer.prepare_passes(commands, &frame, &passes.map(|role| (role, layout)), color.area())?;
        let owners = HostDepth::new(depth.aspect_views[0], readable).stencil(depth.aspect_views[1]);
        let fog = renderer.prepare_fog_through_portals(&prepared, owners, PassLayout::new(&[SRGB]))?;
        render(commands, &[&color], Some(&depth), cleared_to(BACKGROUND), || {
            prepared.draw_pass(commands, 0, |_, _| {})
        })?;
        depth.transition(commands, readable);
        render(commands, &[&color], None, None, || fog.draw(commands));
        render(commands, &[&color], Some(&depth), None, || prepared.draw_pass(commands, 1, |_, _| {}))
    };
    guest.frame(record).unwrap();
    let got = color.read().unwrap();
    let wanted = crate::targets::draw(&mut guest, &color, &scene.frame(&world).fog(overlay), |target| target);
    assert!(got != scene.cast(SIZE));
    assert_pixels_match(SIZE, &got, &wanted, "screen fog in passes");
}

#[test]
fn passes_that_cannot_work_are_refused_by_name() {
    use PassRole::{Blended, Forward, Opaque};
    let vulkan = vulkan();
    let mut guest = Guest::new(&vulkan, Msaa::X1);
    let (scene, layout) = (Scene::random(1), PassLayout::new(&[SRGB]).depth_stencil(vulkan.depth_format));
    let world = scene.world(guest.cube).0;
    let faults: [(&[_], _); 6] = [
        (&[], "at least one"),
        (&[(Blended, layout)], "Forward pass before"),
        (&[(Forward, layout), (Blended, layout), (Opaque, layout)], "close the portals"),
        (&[(Opaque, layout), (Forward, PassLayout::new(&[SRGB]))], "depth-stencil"),
        (&[(Forward, PassLayout::new(&[]).depth_stencil(vulkan.depth_format))], "colour attachment"),
        (&[(Forward, layout.view_mask(0b11))], "multiview"),
    ];
    for (passes, cause) in faults {
        // SAFETY: the buffer is recording outside any pass, and nothing is drawn.
        let prepare = |renderer: &mut host::Renderer, commands| unsafe {
            renderer.prepare_passes(commands, &scene.frame(&world), passes, vk::Extent2D::from(SIZE).into()).map(drop)
        };
        let message = guest.frame(prepare).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
