//! The rule by which pictures are compared can fail.

use crate::caster::Scene;
use crate::support::{SIZE, difference};

#[test]
fn a_picture_that_is_moved_by_a_pixel_or_has_other_alpha_does_not_match() {
    let (wanted, row) = (Scene::random(1).cast(SIZE), SIZE.width as usize * 4);
    assert_eq!(difference(SIZE, &wanted, &wanted), None);

    let lower = [&wanted[..row], &wanted[..wanted.len() - row]].concat();
    let to_the_left: Vec<u8> = wanted.chunks(row).flat_map(|row| [&row[4..], &row[row.len() - 4..]].concat()).collect();
    let translucent: Vec<u8> = wanted.chunks(4).flat_map(|pixel| [pixel[0], pixel[1], pixel[2], 250]).collect();
    let [lower, to_the_left, translucent] =
        [lower, to_the_left, translucent].map(|got| difference(SIZE, &got, &wanted).unwrap());
    for (said, expected) in [(lower, "[0, -1]"), (to_the_left, "[1, 0]"), (translucent, "57600 wrong")] {
        assert!(said.contains(expected), "{said}");
    }
}
