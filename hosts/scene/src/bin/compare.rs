//! `compare FOLDER` draws the scene with `Standalone` under validation, and fails unless the pictures that the other
//! hosts have left in the folder show the same.

use std::path::{Path, PathBuf};

use embrasure::ui::Image;
use embrasure::{Frame, Msaa, Options, Standalone};
use embrasure_hosts_scene::{BADGE, Result, SIZE, SKY, Scene, badge_pixels, camera, picture, portals_and_boxes};

/// How far a picture may be from the Rust host's.
struct Tolerance {
    /// In any channel.
    levels: u8,
    /// The pixels that may match a neighbour instead, because an edge has been rounded the other way.
    moved_pixels: usize,
}

/// Embrasure drew it all.
const EXACT: Tolerance = Tolerance { levels: 0, moved_pixels: 0 };
/// The host's own shaders did the same sums in another order.
const OWN_SHADERS: Tolerance = Tolerance { levels: 2, moved_pixels: 50 };

fn judge(given: &[u8], expected: &[u8], tolerance: &Tolerance) -> Result<String> {
    let (given, expected, width) = (given.as_chunks::<4>().0, expected.as_chunks::<4>().0, SIZE.width as usize);
    let distance = |a: [u8; 4], b: [u8; 4]| (0..4).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap_or(0);
    let (mut moved, mut worst) = (0, 0);
    for (index, &pixel) in given.iter().enumerate() {
        let (x, y, off) = (index % width, index / width, distance(pixel, expected[index]));
        if off <= tolerance.levels {
            worst = worst.max(off);
            continue;
        }
        let near = |at: usize, end: usize| at.saturating_sub(1)..(at + 2).min(end);
        let mut around =
            near(y, SIZE.height as usize).flat_map(|y| near(x, width).map(move |x| expected[y * width + x]));
        moved += 1;
        if moved > tolerance.moved_pixels || !around.any(|other| distance(pixel, other) <= tolerance.levels) {
            return Err(format!("pixel ({x}, {y}) is {pixel:?}, but the Rust host's is {:?}", expected[index]).into());
        }
    }
    Ok(format!("matches within {worst} of 255, with {moved} pixels of edges moved"))
}

fn check(folder: &Path, name: &str, expected: &[u8], tolerance: &Tolerance) -> Result {
    picture::save(&folder.join(format!("{name}-expected.png")), expected)?;
    let given = picture::load(&folder.join(format!("{name}.png")))?;
    println!("{name}.png {}", judge(&given, expected, tolerance).map_err(|why| format!("{name}.png: {why}"))?);
    Ok(())
}

fn draw(msaa: Msaa) -> Result<Vec<u8>> {
    let mut gpu = Standalone::headless(Options::default().msaa(msaa).validate(true))?;
    let scene = Scene::new(gpu.resources(), &Image::new(BADGE, &badge_pixels())?)?;
    Ok(gpu.render_to_image(SIZE, &scene.frame())?.pixels)
}

fn draw_unlit() -> Result<Vec<u8>> {
    let mut gpu = Standalone::headless(Options::default().msaa(Msaa::X1).validate(true))?;
    let world = portals_and_boxes(gpu.resources(), true)?;
    Ok(gpu.render_to_image(SIZE, &Frame::new(camera()).world(&world).background(SKY))?.pixels)
}

fn main() -> Result {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: compare FOLDER")?);
    check(&folder, "c", &draw(Msaa::X1)?, &OWN_SHADERS)?;
    check(&folder, "wgpu", &draw(Msaa::X4)?, &EXACT)?;
    check(&folder, "wgpu-plan", &draw_unlit()?, &OWN_SHADERS)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Black, and white from the column that `edge` gives for each row.
    fn halves(edge: impl Fn(u32) -> u32) -> Vec<u8> {
        let shade = |index| if index % SIZE.width < edge(index / SIZE.width) { 0 } else { 255 };
        (0..SIZE.width * SIZE.height).flat_map(|index| [shade(index); 4]).collect()
    }

    #[test]
    fn only_a_few_pixels_of_an_edge_may_move_and_only_by_one() {
        let passes = |edge: fn(u32) -> u32, tolerance| judge(&halves(edge), &halves(|_| 100), tolerance).is_ok();
        assert!(passes(|_| 100, &EXACT));
        assert!(passes(|row| 100 + u32::from(row == 9), &OWN_SHADERS));
        assert!(!passes(|row| 100 + u32::from(row == 9), &EXACT));
        assert!(!passes(|row| 100 + 2 * u32::from(row == 9), &OWN_SHADERS));
        assert!(!passes(|_| 101, &OWN_SHADERS));
    }
}
