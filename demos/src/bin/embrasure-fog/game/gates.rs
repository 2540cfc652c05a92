//! A pair of gates that lead to each other. Both face south, so what goes through is turned about.

use embrasure::glam::{IVec2, Vec2};
use embrasure_vision::{Cell, CellSide, Map, Opening, SightLink};

/// The cells on each side of a gate's middle one that can be walked into.
const HALF_WIDTH: i32 = 1;
pub const WIDTH: f32 = (2 * HALF_WIDTH + 1) as f32;
/// The rows before a gate that are clear when it is built.
const FORECOURT: i32 = 4;

/// The middle cell of each gate's stonework. Its opening is the south side of that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gates(pub [IVec2; 2]);

impl Gates {
    /// A gate's own cells, with a post at each end.
    pub fn stonework(middle: IVec2) -> impl Iterator<Item = IVec2> {
        (-HALF_WIDTH - 1..=HALF_WIDTH + 1).map(move |x| middle + IVec2::X * x)
    }

    /// The ground that a gate needs clear and level.
    pub fn site(middle: IVec2) -> impl Iterator<Item = IVec2> {
        (-1..=FORECOURT).flat_map(move |row| Self::stonework(middle + IVec2::Y * row))
    }

    /// The middle of each opening.
    pub fn thresholds(self) -> [Vec2; 2] {
        self.0.map(|middle| middle.as_vec2() + Vec2::new(0.5, 1.0))
    }

    /// Where a step from one position to another ends, if it goes into a gate.
    pub fn carry(self, from: Vec2, to: Vec2) -> Option<Vec2> {
        let [first, second] = self.thresholds();
        let enters = |gate: Vec2| from.y >= gate.y && to.y < gate.y && (to.x - gate.x).abs() < WIDTH / 2.0;
        (enters(first) || enters(second)).then_some(first + second - to)
    }

    pub fn link(self, map: &Map) -> SightLink {
        let front = self.0.map(|middle| Cell::new((middle.x - HALF_WIDTH) as u32, middle.y as u32 + 1));
        let [first, second] = front.map(|cell| Opening::edges(cell, CellSide::North, WIDTH as u32));
        let [low, high] = front.map(|cell| map.level(cell).cast_signed());
        SightLink::between(first, second).rising(high - low)
    }
}
