//! A canvas's groups and soft masks in a host's pass.

use embrasure::ash::vk;
use embrasure::glam::Vec2;
use embrasure::host::PassLayout;
use embrasure::ui::{BlendMode, Gradient, Group, Path, Rect, SoftMask};
use embrasure::{Canvas, Color, Frame, Msaa};

use crate::attachment::{Attachment, Clear, render};
use crate::support::SIZE;
use crate::{Guest, vulkan};

#[test]
fn groups_and_smooth_masks_need_no_stencil_and_only_a_backdrop_is_refused() {
    let (vulkan, all) = (vulkan(), Rect { min: Vec2::ZERO, max: SIZE.as_vec2() });
    let mut guest = Guest::new(&vulkan, Msaa::X1);
    let color = Attachment::new(&vulkan, SIZE, vk::Format::R8G8B8A8_UNORM).unwrap();
    let mut draw = |canvas: &Canvas| {
        // SAFETY: the frame is prepared outside the pass, and drawn in one of that layout.
        guest.frame(|renderer, commands| unsafe {
            let prepared = renderer.prepare(
                commands,
                &Frame::default().ui(canvas),
                PassLayout::new(&[color.format]),
                color.area(),
            )?;
            let clear = Clear { color: [0.0, 0.0, 1.0, 1.0], depth: 0.0, stencil: 0 };
            render(commands, &[&color], None, Some(clear), || prepared.draw_ui(commands));
            Ok(())
        })
    };
    let multiplied = |canvas: &mut Canvas| {
        canvas.grouped(Group::new().blend(BlendMode::Multiply), |canvas| canvas.fill(all, Color::hex(0x00ffff)));
    };

    let (mut frosted, mut blended) = (Canvas::new(), Canvas::new());
    frosted.blur_backdrop(all, 4.0);
    multiplied(&mut blended);
    for canvas in [frosted, blended] {
        assert!(draw(&canvas).unwrap_err().to_string().contains("a host's pass cannot offer"));
    }

    // Yellow times cyan is green. It fades out to the right, and ends in the middle of row 90.
    let mut canvas = Canvas::new();
    let fade = Gradient::linear(Vec2::ZERO, Vec2::X * 320.0, [(0.0, Color::WHITE), (1.0, Color::BLACK)]);
    canvas.push_mask(Path::polygon([[0.0, 0.0], [320.0, 0.0], [320.0, 90.5], [0.0, 90.5]].map(Vec2::from)));
    canvas.push_soft_mask(SoftMask::luminance(), |source| source.fill(all, &fade));
    canvas.fill(all, Color::hex(0xffff00));
    multiplied(&mut canvas);
    (0..2).for_each(|_| canvas.pop());
    draw(&canvas).unwrap();
    for (index, pixel) in color.read().unwrap().as_chunks::<4>().0.iter().enumerate() {
        let (x, y) = ((index % 320) as f32 + 0.5, (index / 320) as f32);
        let green = 255.0 * (1.0 - x / 320.0) * (90.5 - y).clamp(0.0, 1.0);
        let near = pixel
            .iter()
            .zip([0.0, green, 255.0 - green, 255.0])
            .all(|(&got, wanted)| (f32::from(got) - wanted).abs() <= 2.0);
        assert!(near, "({x}, {y}) is {pixel:?}");
    }
}
