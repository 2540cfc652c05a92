//! Lights as `lamps.glsl` reads them.

use glam::{UVec4, Vec4};

use super::Shining;
use crate::plan::index::WorldIndex;
use crate::plan::shadow::tiles::Placement;

/// The texels of a light before its faces.
const HEAD: usize = 4;
const FACES: usize = 6;
/// The cosine's range is at least this, which makes a spot whose two angles are equal sharp.
const NARROWEST_EDGE: f32 = 1e-5;

/// Which kinds of light are among those of a space, so that shaders leave out the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LightKinds {
    pub spots: bool,
    pub mapped: bool,
    pub beams: bool,
    pub sun_beams: bool,
}

pub(crate) struct Records(pub Vec<UVec4>);

fn bits(texel: Vec4) -> UVec4 {
    UVec4::from_array(texel.to_array().map(f32::to_bits))
}

impl Records {
    /// The first record is dark, and stands in an empty cell.
    pub fn new() -> Self {
        Self([Vec4::W, Vec4::ZERO, Vec4::W, Vec4::W].map(bits).to_vec())
    }

    /// Appends a light with the `placements` of its faces, and says where.
    pub fn add(
        &mut self,
        it: &Shining,
        placements: &mut impl Iterator<Item = Placement>,
        index: &WorldIndex,
        kinds: &mut LightKinds,
    ) -> u32 {
        let (light, place, anchor) = (&it.light, self.0.len(), it.light.anchor().as_vec3());
        let cone = light.spot.map_or(Vec4::W, |spot| {
            let steepness = (spot.inner.cos() - spot.outer.cos()).max(NARROWEST_EDGE).recip();
            (-spot.direction).extend(-spot.outer.cos()) * steepness
        });
        let (falloff, aim) = match light.is_sun() {
            true => (0.0, light.apex.with_w(light.depth_scale(index)).as_vec4()),
            false => ((light.range.powi(-2) as f32).clamp(f32::MIN_POSITIVE, f32::MAX), cone),
        };
        let density = if light.course.is_some() { light.density(it.side) as f32 } else { 0.0 };
        let mouth = light
            .mouth
            .map_or(Vec4::W, |mouth| mouth.plane.with_w(mouth.plane.dot(anchor.as_dvec3().extend(1.0))).as_vec4());
        self.0.extend([anchor.extend(falloff), (light.color * it.presence).extend(density), aim, mouth].map(bits));
        if light.course.is_some() {
            // A face with no size lets nothing through.
            self.0.extend([UVec4::ZERO; FACES]);
            for (crop, Placement { area, corner }) in it.faces.iter().zip(placements) {
                let [corner, size] = [corner, area.size()].map(|pair| (pair.x | pair.y << 16) as u32);
                let first = area.min.as_vec2().to_array().map(f32::to_bits);
                self.0[place + HEAD + crop.face] = UVec4::new(first[0], first[1], corner, size);
            }
        }
        kinds.spots |= light.spot.is_some();
        kinds.mapped |= light.course.is_some();
        kinds.beams |= light.mouth.is_some();
        kinds.sun_beams |= light.is_sun();
        place as u32
    }

    /// Shaders may read the faces of a light that has none.
    pub fn finish(mut self) -> Vec<UVec4> {
        self.0.extend([UVec4::ZERO; FACES]);
        self.0
    }
}
