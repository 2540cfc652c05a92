//! What a mesh pipeline is specialised to.

/// The bits of `EMB_FEATURES` in `mesh.glsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Features(pub u32);

/// For each of a material's maps in the order of their bindings: that it is there, and that a shader must decode it.
pub(super) const MAP_FEATURES: [(Features, Features); 5] = [
    (Features::BASE_MAP, Features(0x10000)),
    (Features(0x4), Features::NONE),
    (Features::NORMAL_MAP, Features::NONE),
    (Features(0x10), Features::NONE),
    (Features(0x20), Features::DECODE_EMISSIVE_MAP),
];

impl Features {
    pub const NONE: Self = Self(0);
    pub const LIT: Self = Self(0x1);
    pub const BASE_MAP: Self = Self(0x2);
    pub const NORMAL_MAP: Self = Self(0x8);
    pub const ALL_MAPS: Self = Self(0x3e);
    pub const ALPHA_CUT: Self = Self(0x40);
    pub const BLENDED: Self = Self(0x80);
    pub const FOGGED: Self = Self(0x100);
    pub const SHADOWED: Self = Self(0x200);
    /// The view's plain list of points, which only shaders compiled before there were light lists read.
    pub const POINT_LIGHTS: Self = Self(0x400);
    pub const ENCODE_OUTPUT: Self = Self(0x800);
    pub const TINTED: Self = Self(0x1000);
    pub const DEPTH_ONLY: Self = Self(0x2000);
    pub const DISCARD_SLICED: Self = Self(0x4000);
    pub const DERIVE_TANGENTS: Self = Self(0x8000);
    pub const DECODE_EMISSIVE_MAP: Self = Self(0x20000);
    pub const DOUBLE_SIDED: Self = Self(0x40000);
    pub const MATTE: Self = Self(0x80000);
    pub const LAMPS: Self = Self(0x10_0000);
    pub const SPOTS: Self = Self(0x20_0000);
    pub const MAPPED_LAMPS: Self = Self(0x40_0000);
    pub const BEAMS: Self = Self(0x80_0000);
    pub const SUN_BEAMS: Self = Self(0x100_0000);
    pub const SLICED: Self = Self(0x200_0000);
    pub const CUT: Self = Self(0x400_0000);
    pub const HAZED: Self = Self(0x800_0000);
    pub const FACING: Self = Self(0x1000_0000);
    pub const UPRIGHT: Self = Self(0x2000_0000);
    pub const FOG_IN_BANDS: Self = Self(0x4000_0000);
    pub const SKY_LIT: Self = Self(0x8000_0000);

    /// These if `condition` holds, or else none.
    #[must_use]
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether the fragments of one triangle can differ, whatever its normals.
    pub fn are_uneven(self) -> bool {
        self.intersects(
            Self::ALPHA_CUT | Self::FOGGED | Self::HAZED | Self::SHADOWED | Self::LAMPS | Self::SLICED | Self::CUT,
        )
    }

    /// Drops those that others make pointless, so that fewer pipelines are made.
    #[must_use]
    pub fn pruned(self) -> Self {
        if self.intersects(Self::DEPTH_ONLY) {
            let cut_out = (Self::ALPHA_CUT | Self::BASE_MAP).when(self.intersects(Self::ALPHA_CUT));
            let shape = Self::DISCARD_SLICED | Self::SLICED | Self::CUT | Self::FACING | Self::UPRIGHT;
            return Self(self.0 & (Self::DEPTH_ONLY | shape | cut_out).0);
        }
        let lamps = Self::POINT_LIGHTS | Self::LAMPS | Self::SPOTS | Self::MAPPED_LAMPS | Self::BEAMS | Self::SUN_BEAMS;
        let other_maps = Self(Self::ALL_MAPS.0 & !Self::BASE_MAP.0) | Self::DERIVE_TANGENTS | Self::DECODE_EMISSIVE_MAP;
        Self(
            self.0
                & !(lamps | other_maps | Self::SHADOWED | Self::SKY_LIT | Self::MATTE)
                    .when(!self.intersects(Self::LIT))
                    .0,
        )
    }
}

impl std::ops::BitOr for Features {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl std::ops::BitOrAssign for Features {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
