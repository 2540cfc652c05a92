//! What draws do to the stencil, and the state that does it.

use crate::stencil::{Compare, StencilBits, StencilFace, StencilOp, StencilState};

/// A draw's use of the stencil, in mask levels: a pixel's level is the number of stencil masks that let it through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::ui) enum StencilStep {
    /// Paints where the level is at least this.
    Paint(u8),
    /// Raises pixels of exactly this level by one.
    Raise(u8),
    /// Paints those pixels too.
    RaiseAndPaint(u8),
    /// Lowers pixels of exactly this level by one.
    Lower(u8),
    /// Takes every higher pixel down to this level, so one draw pops any number of masks.
    Pop(u8),
    /// Paints with the caller's state, alone.
    Raw(StencilState),
    /// Paints at exactly this level with the caller's state, as it was confined to level 0.
    RawAt(u8, StencilState),
}

impl StencilStep {
    pub fn paints(self) -> bool {
        matches!(self, Self::Paint(_) | Self::RaiseAndPaint(_) | Self::Raw(_) | Self::RawAt(..))
    }

    pub fn writes_raw(self) -> bool {
        matches!(self, Self::Raw(state) | Self::RawAt(_, state) if state.front.bits_written() | state.back.bits_written() != 0)
    }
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
    pub fn state(self, step: StencilStep) -> Option<StencilState> {
        use StencilOp::{DecrementClamp, IncrementClamp, Replace};
        let owned = self.owned;
        let test = |compare, level| StencilFace { compare, ..StencilFace::equal(self.value(level), owned) };
        // Reads all bits but the one between `level` and the next, and writes that one.
        let flip = |level: u8, to| StencilFace::equal(self.value(to), owned & !(1 << level)).then(Replace, 1 << level);
        let layers = |level| StencilFace::equal(self.value(level), self.value(level));
        let face = match (step, self.encoding) {
            (StencilStep::Raw(state), _) => return Some(state),
            (StencilStep::RawAt(level, StencilState { front, back }), _) => {
                let at_level =
                    |face: StencilFace| StencilFace { reference: face.reference | self.value(level), ..face };
                return Some(StencilState { front: at_level(front), back: at_level(back) });
            }
            (StencilStep::Paint(0), Encoding::Layered | Encoding::Counted) => return None,
            (StencilStep::Paint(level), Encoding::Layered) => layers(level),
            (StencilStep::Raise(level) | StencilStep::RaiseAndPaint(level), Encoding::Layered) => {
                flip(level, level + 1)
            }
            (StencilStep::Lower(level), Encoding::Layered) => flip(level - 1, level - 1),
            (StencilStep::Pop(level), Encoding::Layered) => layers(level).then(Replace, owned),
            (StencilStep::Paint(level), _) => test(Compare::LessEqual, level),
            (StencilStep::Raise(level) | StencilStep::RaiseAndPaint(level), _) => {
                test(Compare::Equal, level).then(IncrementClamp, owned)
            }
            (StencilStep::Lower(level), _) => test(Compare::Equal, level).then(DecrementClamp, owned),
            (StencilStep::Pop(level), _) => test(Compare::Less, level).then(Replace, owned),
        };
        Some(face.into())
    }
}
