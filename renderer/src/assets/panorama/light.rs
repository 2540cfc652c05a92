//! Works out once what a panorama's light does to every surface: spherical harmonics for diffuse light, and for
//! reflections a copy that is blurred as each of six roughnesses would blur it. `sky_light.glsl` reads both.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec2Swizzles, Vec3, Vec3A, Vec3Swizzles};

use super::PanoramaData;

/// The sides of the mirror's tile, of each other tile, and of the atlas that holds them.
const SHARP: usize = 256;
const BLURRED: usize = 64;
pub(super) const ATLAS: usize = SHARP + BLURRED;
const BLURRED_TILES: usize = ATLAS / BLURRED;
/// For each texel of a blurred tile.
const SAMPLES: u32 = 96;

pub(super) struct SkyLight {
    pub harmonics: [Vec3; 9],
    pub reflections: Vec<Vec3>,
}

impl SkyLight {
    pub fn of(data: &PanoramaData) -> Self {
        let panorama = LightMap::of_panorama(data);
        let around = |direction: Vec3| {
            panorama.at(Vec2::new(0.5 + direction.z.atan2(direction.x) / TAU, direction.y.clamp(-1.0, 1.0).acos() / PI))
        };
        let finest = LightMap::new([2 * SHARP; 2], |place| around(unfold(place).normalize()));
        let pyramid: Vec<_> = std::iter::successors(Some(finest), LightMap::halved).skip(1).collect();

        let mut reflections = vec![Vec3::ZERO; ATLAS * ATLAS];
        let mut fill = |[left, top]: [usize; 2], side: usize, light: &dyn Fn(Vec2) -> Vec3A| {
            for (row, column) in (0..side).flat_map(|row| (0..side).map(move |column| (row, column))) {
                let place = Vec2::new(column as f32, row as f32) / (side - 1) as f32;
                reflections[(top + row) * ATLAS + left + column] = light(place).into();
            }
        };
        fill([0, 0], SHARP, &|place| pyramid[0].at(place));
        for tile in 0..BLURRED_TILES {
            let lobe = Lobe::new((tile + 1) as f32 / BLURRED_TILES as f32, &pyramid);
            fill([SHARP, tile * BLURRED], BLURRED, &|place| lobe.gather(unfold(place).normalize()));
        }
        Self { harmonics: harmonics(&pyramid[1]), reflections }
    }
}

/// The point of the unit octahedron that a place in the unit square stands for, with +Y in the middle.
fn unfold(place: Vec2) -> Vec3 {
    let across = place * 2.0 - 1.0;
    let height = 1.0 - across.abs().element_sum();
    let across = if height >= 0.0 { across } else { (1.0 - across.abs().yx()).copysign(across) };
    Vec3::new(across.x, height, across.y)
}

fn fold(direction: Vec3A) -> Vec2 {
    let across = direction.xz() / direction.abs().element_sum();
    let across = if direction.y >= 0.0 { across } else { (1.0 - across.abs().yx()).copysign(across) };
    across * 0.5 + 0.5
}

/// Light over the unit square.
struct LightMap {
    size: [usize; 2],
    texels: Vec<Vec3A>,
}

impl LightMap {
    fn places([width, height]: [usize; 2]) -> impl Iterator<Item = Vec2> {
        let size = Vec2::new(width as f32, height as f32);
        (0..height)
            .flat_map(move |row| (0..width).map(move |column| (Vec2::new(column as f32, row as f32) + 0.5) / size))
    }

    fn new(size: [usize; 2], light: impl Fn(Vec2) -> Vec3A) -> Self {
        Self { size, texels: Self::places(size).map(light).collect() }
    }

    /// Averaged down until no sun can fall between the samples that are taken of it.
    fn of_panorama(data: &PanoramaData) -> Self {
        let [full_width, full_height] = [data.extent.width, data.extent.height].map(|side| side as usize);
        let size @ [width, height] = [full_width.min(2 * SHARP), full_height.min(SHARP)];
        let mut sums = vec![(Vec3A::ZERO, 0.0); width * height];
        data.for_each_texel(|column, row, light| {
            let (sum, count) = &mut sums[row * height / full_height * width + column * width / full_width];
            (*sum, *count) = (*sum + Vec3A::from(light), *count + 1.0);
        });
        Self { size, texels: sums.into_iter().map(|(sum, count)| sum / count).collect() }
    }

    fn halved(&self) -> Option<Self> {
        (self.size[0] > 4).then(|| Self::new(self.size.map(|side| side / 2), |place| self.at(place)))
    }

    fn at(&self, place: Vec2) -> Vec3A {
        let [width, height] = self.size;
        let texel = (place * Vec2::new(width as f32, height as f32) - 0.5).max(Vec2::ZERO);
        let (left, top) = ((texel.x as usize).min(width - 1), (texel.y as usize).min(height - 1));
        let (right, bottom) = ((left + 1).min(width - 1), (top + 1).min(height - 1));
        let row =
            |row: usize| self.texels[row * width + left].lerp(self.texels[row * width + right], texel.x - left as f32);
        row(top).lerp(row(bottom), texel.y - top as f32)
    }
}

/// Directions about +Z that are spread as GGX spreads light, each with its weight and the level that is as coarse as
/// they are far apart.
struct Lobe<'a>(Vec<(Vec3, f32, &'a LightMap)>);

impl<'a> Lobe<'a> {
    fn new(roughness: f32, pyramid: &'a [LightMap]) -> Self {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        let alpha_squared = roughness.powi(4);
        let sample = |index: u32| {
            let share = (index as f32 + 0.5) / SAMPLES as f32;
            let cos_squared = (1.0 - share) / (1.0 + (alpha_squared - 1.0) * share);
            let height = 2.0 * cos_squared - 1.0;
            let density = alpha_squared / (4.0 * PI * (cos_squared * (alpha_squared - 1.0) + 1.0).powi(2));
            let texels_covered = (SHARP * SHARP) as f32 / (4.0 * PI * SAMPLES as f32 * density);
            let level = ((texels_covered.log2() / 2.0 + 0.5) as usize).min(pyramid.len() - 1);
            let across = Vec2::from_angle(index as f32 * GOLDEN_ANGLE) * (1.0 - height * height).sqrt();
            (height > 0.0).then_some((across.extend(height), height, &pyramid[level]))
        };
        let mut samples: Vec<_> = (0..SAMPLES).filter_map(sample).collect();
        let total: f32 = samples.iter().map(|&(_, weight, _)| weight).sum();
        samples.iter_mut().for_each(|(_, weight, _)| *weight /= total);
        Self(samples)
    }

    fn gather(&self, axis: Vec3) -> Vec3A {
        let axis = Vec3A::from(axis);
        let (right, up) = axis.any_orthonormal_pair();
        let light = |&(local, weight, map): &(Vec3, f32, &LightMap)| {
            map.at(fold(right * local.x + up * local.y + axis * local.z)) * weight
        };
        self.0.iter().map(light).sum()
    }
}

/// The terms of `emb_sky_diffuse`, with Lambert's cosine folded in as Ramamoorthi and Hanrahan do.
fn harmonics(map: &LightMap) -> [Vec3; 9] {
    /// For each term, what the cosine leaves of its band, over the mean of its square.
    const GAINS: [f32; 9] = [1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 3.75, 0.3125, 0.9375];
    let (mut sums, mut sphere) = ([Vec3A::ZERO; 9], 0.0);
    for (place, &light) in LightMap::places(map.size).zip(&map.texels) {
        let (direction, length) = unfold(place).normalize_and_length();
        let (Vec3 { x, y, z }, solid_angle) = (direction, length.powi(-3));
        let terms = [1.0, x, y, z, x * y, y * z, z * x, 3.0 * y * y - 1.0, x * x - z * z];
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += light * (term * solid_angle));
        sphere += solid_angle;
    }
    std::array::from_fn(|term| (sums[term] * GAINS[term] / sphere).into())
}
