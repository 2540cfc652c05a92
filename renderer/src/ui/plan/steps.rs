//! What draws do to the stencil, and the state that does it.

use crate::stencil::StencilBits;
use crate::ui::hit::passes;
use crate::{Compare, Error, Result, StencilFace, StencilOp, StencilState};

/// A draw's use of the stencil, in mask levels: a pixel's level is the number of stencil masks that let it through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::ui) enum Step {
    /// Paints where the level is at least this.
    Paint(u8),
    /// Raises pixels of exactly this level by one.
    Raise(u8),
    /// Lowers pixels of exactly this level by one.
    Lower(u8),
    /// Takes every higher pixel down to this level, so one draw pops any number of masks.
    Pop(u8),
    /// Paints with the caller's state, alone.
    Raw(StencilState),
    /// Paints at exactly this level with the caller's state, whose test is for equality.
    RawAt(u8, StencilState),
}

impl Step {
    pub fn paints(self) -> bool {
        matches!(self, Self::Paint(_) | Self::Raw(_) | Self::RawAt(..))
    }

    pub fn writes_raw(self) -> bool {
        matches!(self, Self::Raw(state) | Self::RawAt(_, state) if state.front.bits_written() | state.back.bits_written() != 0)
    }

    /// The steps that together do the caller's `state` at `level`.
    ///
    /// A draw has one comparison, and the level needs it to be for equality. So any other is spelt out as one draw
    /// for each value that passes, which is right only while those draws do not change what they test.
    pub fn raw_at(level: u8, state: StencilState) -> Result<Vec<Self>> {
        let (front, back) = (equalities(state.front)?, equalities(state.back)?);
        let never = StencilFace { compare: Compare::Never, write_mask: 0, ..StencilFace::default() };
        let pick = |faces: &[StencilFace], index| faces.get(index).copied().unwrap_or(never);
        let step = |index| Self::RawAt(level, StencilState { front: pick(&front, index), back: pick(&back, index) });
        Ok((0..front.len().max(back.len())).map(step).collect())
    }
}

fn equalities(face: StencilFace) -> Result<Vec<StencilFace>> {
    let (read_mask, write_mask) = (face.bits_read(), face.bits_written());
    let passing: Vec<u8> = (0..=u8::MAX).filter(|&value| value & !read_mask == 0 && passes(face, value)).collect();
    let shared = read_mask & write_mask;
    let fails_and_writes = face.fail != StencilOp::Keep && face.compare != Compare::Always;
    let replaces = [face.pass, face.depth_fail].contains(&StencilOp::Replace);
    let needs_two_references = replaces && passing.iter().any(|value| (value ^ face.reference) & shared != 0);
    if fails_and_writes || needs_two_references || (shared != 0 && passing.len() > 1) {
        return Err(Error::Stencil(
            "under a stencil mask or in the world, a raw draw cannot have a `fail` operation, \
             and can write the bits that it tests only with `Compare::Equal`"
                .into(),
        ));
    }
    let equality = |value| StencilFace {
        reference: value | (face.reference & !read_mask),
        compare: Compare::Equal,
        fail: StencilOp::Keep,
        read_mask,
        write_mask,
        ..face
    };
    Ok(passing.into_iter().map(equality).collect())
}

/// How levels are stored in the bits that the canvas owns.
#[derive(Clone, Copy, Debug)]
pub(in crate::ui) struct Levels {
    owned: u8,
    encoding: Encoding,
}

#[derive(Clone, Copy, Debug)]
enum Encoding {
    /// A bit for each level, so level `n` is 2ⁿ − 1.
    Layered,
    /// Counted from zero, for masks nested deeper than there are bits.
    Counted,
    /// Counted from a portal view's level, which even unmasked draws must test for.
    Above(u8),
}

impl Levels {
    pub fn on_screen(bits: StencilBits, deepest: u8) -> Self {
        Self {
            owned: bits.mask(),
            encoding: if deepest <= bits.count() { Encoding::Layered } else { Encoding::Counted },
        }
    }

    pub fn in_view(bits: StencilBits, level: u8) -> Self {
        Self { owned: bits.mask(), encoding: Encoding::Above(level) }
    }

    fn value(self, level: u8) -> u8 {
        match self.encoding {
            Encoding::Layered => ((1_u16 << level) - 1) as u8,
            Encoding::Counted => level,
            Encoding::Above(base) => base.saturating_add(level),
        }
    }

    /// `None` where the stencil test can stay off.
    pub fn state(self, step: Step) -> Option<StencilState> {
        use StencilOp::{DecrementClamp, IncrementClamp, Replace};
        let owned = self.owned;
        let test = |compare, level| StencilFace { compare, ..StencilFace::equal(self.value(level), owned) };
        // Reads all bits but the one between `level` and the next, and writes that one.
        let flip = |level: u8, to| StencilFace::equal(self.value(to), owned & !(1 << level)).then(Replace, 1 << level);
        let layers = |level| StencilFace::equal(self.value(level), self.value(level));
        let face = match (step, self.encoding) {
            (Step::Raw(state), _) => return Some(state),
            (Step::RawAt(level, StencilState { front, back }), _) => {
                let at_level = |face: StencilFace| StencilFace {
                    reference: (face.reference & !owned) | self.value(level),
                    read_mask: face.read_mask | owned,
                    ..face
                };
                return Some(StencilState { front: at_level(front), back: at_level(back) });
            }
            (Step::Paint(0), Encoding::Layered | Encoding::Counted) => return None,
            (Step::Paint(level), Encoding::Layered) => layers(level),
            (Step::Raise(level), Encoding::Layered) => flip(level, level + 1),
            (Step::Lower(level), Encoding::Layered) => flip(level - 1, level - 1),
            (Step::Pop(level), Encoding::Layered) => layers(level).then(Replace, owned),
            (Step::Paint(level), _) => test(Compare::LessEqual, level),
            (Step::Raise(level), _) => test(Compare::Equal, level).then(IncrementClamp, owned),
            (Step::Lower(level), _) => test(Compare::Equal, level).then(DecrementClamp, owned),
            (Step::Pop(level), _) => test(Compare::Less, level).then(Replace, owned),
        };
        Some(face.into())
    }
}
