//! Stencil state, and who owns which of the eight bits.

use std::ops::BitOr;

use ash::vk;

use crate::error::{Error, Result};

/// A stencil test, with the reference on the left: `Less` passes where `reference < stored`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Compare {
    /// Fails everywhere.
    Never,
    /// `reference < stored`
    Less,
    /// `reference == stored`
    Equal,
    /// `reference <= stored`
    LessEqual,
    /// `reference > stored`
    Greater,
    /// `reference != stored`
    NotEqual,
    /// `reference >= stored`
    GreaterEqual,
    /// Passes everywhere.
    #[default]
    Always,
}

impl Compare {
    pub(crate) fn to_vk(self) -> vk::CompareOp {
        vk::CompareOp::from_raw(self as i32)
    }
}

/// What becomes of the stored stencil value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum StencilOp {
    /// It stays.
    #[default]
    Keep,
    /// It becomes 0.
    Zero,
    /// It becomes the reference.
    Replace,
    /// It rises by one, to at most 255.
    IncrementClamp,
    /// It falls by one, to at least 0.
    DecrementClamp,
    /// Its bits flip.
    Invert,
    /// It rises by one, and 255 becomes 0.
    IncrementWrap,
    /// It falls by one, and 0 becomes 255.
    DecrementWrap,
}

/// The stencil test and operations for triangles that face one way. The default changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StencilFace {
    /// What the stored value is compared with, and replaced by.
    pub reference: u8,
    /// The test.
    pub compare: Compare,
    /// Applied where the stencil and depth tests pass.
    pub pass: StencilOp,
    /// Applied where the stencil test fails.
    pub fail: StencilOp,
    /// Applied where the stencil test passes and the depth test fails.
    pub depth_fail: StencilOp,
    /// The bits that the test sees.
    pub read_mask: u8,
    /// The bits that the operations may change.
    pub write_mask: u8,
}

impl Default for StencilFace {
    fn default() -> Self {
        let keep = StencilOp::Keep;
        Self {
            reference: 0,
            compare: Compare::Always,
            pass: keep,
            fail: keep,
            depth_fail: keep,
            read_mask: 0xff,
            write_mask: 0xff,
        }
    }
}

impl StencilFace {
    /// Passes where the bits of `mask` hold `reference`, and writes nothing.
    pub(crate) fn equal(reference: u8, mask: u8) -> Self {
        Self { reference, compare: Compare::Equal, read_mask: mask, write_mask: 0, ..Self::default() }
    }

    /// The same test, applying `pass` to the bits of `write_mask` where it passes.
    pub(crate) fn then(self, pass: StencilOp, write_mask: u8) -> Self {
        Self { pass, write_mask, ..self }
    }

    /// The bits that can change the test's outcome.
    pub(crate) fn bits_read(self) -> u8 {
        if matches!(self.compare, Compare::Always | Compare::Never) { 0 } else { self.read_mask }
    }

    /// The bits that can be changed.
    pub(crate) fn bits_written(self) -> u8 {
        if [self.pass, self.fail, self.depth_fail] == [StencilOp::Keep; 3] { 0 } else { self.write_mask }
    }

    /// Whether the test passes on a `stored` value.
    pub(crate) fn passes(self, stored: u8) -> bool {
        // Vulkan numbers its comparisons by the outcomes that they accept: less 1, equal 2, greater 4.
        let outcome = (self.reference & self.read_mask).cmp(&(stored & self.read_mask));
        self.compare as u8 & 1 << (outcome as i8 + 1) != 0
    }

    /// One test for equality for each value that passes this test.
    fn equalities(self) -> Result<Vec<Self>> {
        let (read_mask, write_mask) = (self.bits_read(), self.bits_written());
        let passing: Vec<u8> = (0..=u8::MAX).filter(|&value| value & !read_mask == 0 && self.passes(value)).collect();
        let shared = read_mask & write_mask;
        let replaces = [self.pass, self.depth_fail].contains(&StencilOp::Replace);
        let needs_two_references = replaces && passing.iter().any(|value| (value ^ self.reference) & shared != 0);
        let fails_and_writes = self.fail != StencilOp::Keep && self.compare != Compare::Always;
        if fails_and_writes || needs_two_references || (shared != 0 && passing.len() > 1) {
            let why = "under a stencil mask or through a portal, a raw draw cannot have a `fail` operation, \
                       and can write the bits that it tests only with `Compare::Equal`";
            return Err(Error::Stencil(why.into()));
        }
        let (compare, fail) = (Compare::Equal, StencilOp::Keep);
        let equality = |value| Self {
            reference: value | self.reference & !read_mask,
            compare,
            fail,
            read_mask,
            write_mask,
            ..self
        };
        Ok(passing.into_iter().map(equality).collect())
    }
}

/// Raw stencil state for a draw. All of it is dynamic state, so no value ever creates a pipeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StencilState {
    /// For triangles that face the viewer.
    pub front: StencilFace,
    /// For triangles that face away.
    pub back: StencilFace,
}

impl From<StencilFace> for StencilState {
    fn from(face: StencilFace) -> Self {
        Self { front: face, back: face }
    }
}

impl StencilState {
    /// The bits that either face reads or writes.
    pub(crate) fn bits_used(self) -> u8 {
        self.front.bits_read() | self.front.bits_written() | self.back.bits_read() | self.back.bits_written()
    }

    /// The draws that apply this state, which keeps to reserved bits, only where the owned `bits` hold `level`.
    ///
    /// A draw has one comparison, and the level needs it to be for equality. So any other becomes one draw for each
    /// value that passes, which is right only while those draws do not change what they test.
    pub(crate) fn confined_to(self, level: u8, bits: StencilBits) -> Result<Vec<Self>> {
        let (front, back) = (self.front.equalities()?, self.back.equalities()?);
        let pick = |faces: &[StencilFace], draw: usize| match faces.get(draw) {
            Some(&face) => StencilFace {
                reference: face.reference & !bits.mask() | level,
                read_mask: face.read_mask | bits.mask(),
                ..face
            },
            None => StencilFace { compare: Compare::Never, write_mask: 0, ..StencilFace::default() },
        };
        Ok((0..front.len().max(back.len()))
            .map(|draw| Self { front: pick(&front, draw), back: pick(&back, draw) })
            .collect())
    }
}

/// The run of low stencil bits that portals and masks own. The high bits above it are the caller's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StencilBits {
    count: u8,
}

impl StencilBits {
    /// What is left once the caller keeps the `reserved` highest bits.
    pub fn below_reserved(reserved: u8) -> Self {
        Self { count: 8u8.saturating_sub(reserved) }
    }

    pub fn count(self) -> u8 {
        self.count
    }

    /// The owned bits, which is also the highest level that they can count.
    pub fn mask(self) -> u8 {
        ((1u16 << self.count) - 1) as u8
    }
}

/// The colour channels that a draw writes. Combine them with `|`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ColorMask(u8);

impl ColorMask {
    /// No channel: the draw changes only depth and stencil.
    pub const NONE: Self = Self(0);
    /// Red.
    pub const RED: Self = Self(1);
    /// Green.
    pub const GREEN: Self = Self(2);
    /// Blue.
    pub const BLUE: Self = Self(4);
    /// Alpha.
    pub const ALPHA: Self = Self(8);
    /// Every channel.
    pub const ALL: Self = Self(15);

    pub(crate) fn to_vk(self) -> vk::ColorComponentFlags {
        vk::ColorComponentFlags::from_raw(self.0.into())
    }
}

impl Default for ColorMask {
    fn default() -> Self {
        Self::ALL
    }
}

impl BitOr for ColorMask {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

// Both enums list their variants in Vulkan's order.
impl From<StencilFace> for vk::StencilOpState {
    fn from(face: StencilFace) -> Self {
        let op = |op: StencilOp| vk::StencilOp::from_raw(op as i32);
        Self {
            fail_op: op(face.fail),
            pass_op: op(face.pass),
            depth_fail_op: op(face.depth_fail),
            compare_op: face.compare.to_vk(),
            compare_mask: face.read_mask.into(),
            write_mask: face.write_mask.into(),
            reference: face.reference.into(),
        }
    }
}
