//! Images and meshes, as paint and as masks.

use embrasure::glam::Vec2;
use embrasure::ui::{Blend, Canvas, Image, Mask, Paint, Rect, Sprite, Triangles, Vertex};
use embrasure::{Color, Extent, Msaa, TextureData};

use crate::screen::{SCREEN, Screen, star};

fn image(side: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    let texels: Vec<u8> = (0..side * side).flat_map(|index| texel(index % side, index / side)).collect();
    Image::new(Extent::new(side, side), &texels).unwrap()
}

#[test]
fn a_magnified_part_of_a_sheet_shows_nothing_of_its_neighbours() {
    let sheet = image(4, |x, y| if x >= 2 && y < 2 { [200, 100, 50, 255] } else { [0, 0, 255, 255] });
    let mut canvas = Canvas::new();
    canvas.fill(Sprite::new(&sheet, SCREEN).source(Rect::new(2.0, 0.0, 2.0, 2.0)), Color::WHITE);
    assert!(Screen::new(Msaa::X1).draw(&canvas).pixels().all(|pixel| pixel == [200, 100, 50]));
}

#[test]
fn tint_multiplies_and_additive_paint_adds() {
    let picture = image(2, |_, _| [200, 100, 50, 255]);
    let mut canvas = Canvas::new();
    canvas.fill(Sprite::new(&picture, SCREEN), Color::hex(0x80ff00));
    let glow = Paint::new(Color::WHITE.with_alpha(0.5)).blend(Blend::Additive);
    canvas.fill(Sprite::new(&picture, Rect::new(80.0, 0.0, 80.0, 120.0)), glow);
    canvas.fill(Rect::new(0.0, 100.0, 20.0, 20.0), Paint::new(Color::TRANSPARENT).blend(Blend::Replace));
    let picture = Screen::new(Msaa::X1).draw(&canvas);
    picture.assert_near(40.0, 60.0, [100, 100, 0]);
    picture.assert_near(120.0, 60.0, [200, 150, 25]);
    picture.assert_near(10.0, 110.0, [0, 0, 0]);
}

#[test]
fn nine_slice_borders_keep_their_width() {
    let frame =
        image(12, |x, y| if (4..8).contains(&x) && (4..8).contains(&y) { [0, 255, 0, 255] } else { [255, 0, 0, 255] });
    let mut canvas = Canvas::new();
    canvas.fill(Sprite::new(&frame.pixelated(), SCREEN).nine_slice([4.0; 4]), Color::WHITE);
    let green = Screen::new(Msaa::X1).draw(&canvas).pixels().filter(|pixel| *pixel == [0, 255, 0]).count();
    assert_eq!(green, 152 * 112);
}

#[test]
fn transparent_texels_leave_no_fringe_and_a_shrunken_image_is_averaged() {
    let mut canvas = Canvas::new();
    let half_clear = image(2, |x, _| if x == 0 { [255, 0, 0, 255] } else { [0, 255, 0, 0] });
    canvas.fill(Sprite::new(&half_clear, Rect::new(0.0, 0.0, 160.0, 60.0)), Color::WHITE);
    let checks = image(1024, |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    canvas.fill(Sprite::new(&checks, Rect::new(0.0, 60.0, 57.0, 57.0)), Color::WHITE);
    let picture = Screen::new(Msaa::X1).draw(&canvas);
    (0..160).for_each(|x| assert_eq!(picture.at(x as f32, 30.0)[1], 0));
    (0..57).for_each(|x| picture.assert_near(x as f32, 90.0, [128; 3]));
}

#[test]
fn an_image_masks_and_takes_hits_from_its_alpha_cutoff_up() {
    let ramp = image(160, |x, _| [0, 0, 0, x as u8]);
    for (cutoff, first_column) in [(0.25, 64), (0.5, 128)] {
        let mut canvas = Canvas::new();
        let mask = Mask::new(Sprite::new(&ramp, SCREEN)).alpha_cutoff(cutoff + 0.001);
        canvas.masked(mask, |canvas| canvas.fill(SCREEN, Paint::new(Color::WHITE).id(1)));
        let picture = Screen::new(Msaa::X1).draw(&canvas);
        for x in (0..160).filter(|x| *x != first_column) {
            let point = Vec2::new(x as f32 + 0.5, 60.0);
            assert_eq!(picture.at(point.x, point.y) == [255; 3], x > first_column, "column {x}");
            assert_eq!(canvas.hit_test(point).is_some(), x > first_column, "column {x}");
        }
    }
}

#[test]
fn hundreds_of_portraits_keep_their_own_pixels_while_the_atlas_turns_over() {
    let mut screen = Screen::new(Msaa::X1);
    let tile = |index: u32| Rect::new((index % 25) as f32 * 6.0, (index / 25) as f32 * 6.0, 6.0, 6.0);
    for frame in 0..40 {
        let color = |index: u32| [index as u8, (index / 2) as u8, frame, 255];
        let mut canvas = Canvas::new();
        for index in 0..500 {
            let portrait = image(11, |_, _| color(index));
            canvas.masked(star(tile(index)), |canvas| canvas.fill(Sprite::new(&portrait, tile(index)), Color::WHITE));
        }
        let picture = screen.draw(&canvas);
        assert_eq!(picture.draw_calls, 1);
        (0..500).for_each(|index| {
            assert_eq!(picture.at(tile(index).center().x, tile(index).center().y), color(index)[..3])
        });
    }
}

#[test]
fn a_texture_and_an_image_of_the_same_pixels_look_the_same() {
    let mut screen = Screen::new(Msaa::X1);
    let (extent, texel) = (Extent::new(1, 1), [200, 100, 50, 128]);
    let texture = screen.gpu.resources().create_texture(&TextureData::new(extent, texel.to_vec())).unwrap();
    for image in [Image::from_texture(texture, extent), Image::new(extent, &texel).unwrap()] {
        let mut canvas = Canvas::new();
        canvas.fill(Sprite::new(&image, SCREEN), Color::WHITE);
        screen.draw(&canvas).assert_near(80.0, 60.0, [100, 50, 25]);
    }
}

#[test]
fn a_mesh_keeps_its_gradient_where_a_clip_cuts_it() {
    let corner =
        |x: f32, y: f32| Vertex { position: Vec2::new(x, y), uv: Vec2::ZERO, color: [x as u8, y as u8, 0, 255] };
    let mesh = Triangles::new(vec![corner(0.0, 0.0), corner(250.0, 0.0), corner(0.0, 250.0)], vec![0, 1, 2]);
    let mut canvas = Canvas::new();
    canvas.clipped(Rect::new(20.0, 20.0, 100.0, 80.0), |canvas| canvas.fill(mesh, Color::WHITE));
    let picture = Screen::new(Msaa::X1).draw(&canvas);
    for (x, y) in [(20, 20), (119, 20), (70, 60), (119, 99)] {
        picture.assert_near(x.into(), y.into(), [x, y, 0]);
    }
    assert_eq!(picture.at(120.0, 60.0), [0; 3]);

    canvas.fill(Triangles::new(vec![corner(0.0, 0.0)], vec![0, 0, 1]), Color::WHITE);
    assert!(canvas.check().unwrap_err().to_string().contains("index past"));
}
