//! Cuts a flattened path into dashes, as SVG does.

use glam::Vec2;

use super::flatten::{Joint, Polyline};

#[derive(Clone, Debug)]
pub(in crate::ui) struct Dashes {
    /// Of a dash, a gap, a dash and so on: an even number, none below zero and not all zero.
    pub lengths: Vec<f32>,
    pub offset: f32,
}

impl Dashes {
    pub fn period(&self) -> f32 {
        self.lengths.iter().sum()
    }

    pub fn cut(&self, part: &mut Polyline, mut each: impl FnMut(&mut Polyline)) {
        // Doubles, since a short dash must still advance along a long line.
        let length = |index: usize| f64::from(self.lengths[index % self.lengths.len()]);
        let (mut index, mut left) = (0, length(0) - f64::from(self.offset.rem_euclid(self.period())));
        while left < 0.0 || (left == 0.0 && length(index) > 0.0) {
            index += 1;
            left += length(index);
        }
        let (first_index, inked) = (index, |index: usize| index.is_multiple_of(2));
        let mut dash = Polyline { joints: vec![part.joints[0]], closed: false, heading: Vec2::X };
        // The first dash of a closed part waits, to be joined to the last.
        let mut opening: Option<Vec<Joint>> = None;
        let back = part.closed.then_some([part.joints[part.joints.len() - 1], part.joints[0]]);
        for [from, to] in part.joints.array_windows().copied().chain(back) {
            let (span, mut done) = (f64::from(from.at.distance(to.at)), 0.0);
            dash.heading = (to.at - from.at).normalize_or(dash.heading);
            while left < span - done {
                done += left;
                let end = Joint::corner(from.at.lerp(to.at, (done / span) as f32));
                dash.joints.push(end);
                if inked(index) && part.closed && index == first_index {
                    opening = Some(std::mem::take(&mut dash.joints));
                } else if inked(index) {
                    each(&mut dash);
                }
                dash.joints.clear();
                dash.joints.push(end);
                index += 1;
                left = length(index);
            }
            left -= span - done;
            dash.joints.push(to);
        }
        match (inked(index), opening) {
            (true, _) if index == first_index => return each(part),
            (true, opening) => dash.joints.extend(opening.into_iter().flatten()),
            (false, Some(opening)) => dash.joints = opening,
            (false, None) => return,
        }
        each(&mut dash);
    }
}
