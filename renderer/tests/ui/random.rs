//! Random trees against the reference.

use embrasure::Msaa;
use embrasure::glam::Vec2;
use embrasure::ui::Canvas;

use crate::reference::expect;
use crate::screen::Screen;
use crate::trees::{Generator, SIZE, record};

/// `EMBRASURE_SEEDS=5000` gives a longer run.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("EMBRASURE_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

fn center(index: usize) -> Vec2 {
    Vec2::new((index % SIZE.x as usize) as f32, (index / SIZE.x as usize) as f32) + 0.5
}

#[test]
fn random_trees_match_the_reference_in_pixels_with_batching_on_and_off() {
    let mut screens = [Screen::new(Msaa::X1), Screen::new(Msaa::X4)];
    let (mut judged, mut draw_calls) = (0, [0, 0]);
    for seed in seeds(90) {
        let tree = Generator::tree(seed);
        let expected = expect(&tree);
        let mut canvas = Canvas::new();
        canvas.set_smoothing(seed % 5 < 3);
        record(&mut canvas, &tree);
        for batching in [false, true] {
            canvas.set_batching(batching);
            // With three bits, most trees are counted instead of layered, and a few do not fit.
            let screen = &mut screens[seed as usize % 2];
            let counted = (seed % 4 < 2)
                .then(|| match screen.try_draw(&canvas, 5) {
                    Err(embrasure::Error::Stencil(_)) => None,
                    drawn => Some(drawn.unwrap()),
                })
                .flatten();
            let picture = counted.unwrap_or_else(|| screen.draw(&canvas));
            draw_calls[usize::from(batching)] += picture.draw_calls;
            for (index, expected) in expected.iter().enumerate() {
                let (Some(expected), point) = (expected, center(index)) else { continue };
                let got = picture.at(point.x, point.y);
                let error =
                    (0..3).map(|channel| (f32::from(got[channel]) - expected.color[channel]).abs()).fold(0.0, f32::max);
                let allowed = 1.5 * expected.translucent_coats as f32;
                assert!(
                    error <= allowed,
                    "seed {seed}, batching {batching}, at {point}: {got:?}, not {:?}",
                    expected.color
                );
                judged += usize::from(expected.topmost.is_some());
            }
        }
    }
    assert!(judged > seeds(90).count() * SIZE.element_product() as usize / 2, "the trees must paint something");
    assert!(draw_calls[1] < draw_calls[0], "batching must save draws: {draw_calls:?}");
}

#[test]
fn random_trees_match_the_reference_in_hit_tests() {
    for seed in seeds(90) {
        let tree = Generator::tree(seed);
        let mut canvas = Canvas::new();
        record(&mut canvas, &tree);
        for (index, expected) in expect(&tree).iter().enumerate().step_by(7) {
            if let Some(expected) = expected {
                let point = center(index);
                assert_eq!(canvas.hit_test(point).map(|hit| hit.id), expected.topmost, "seed {seed} at {point}");
            }
        }
    }
}
