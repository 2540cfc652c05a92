//! Pixels on their way to the atlas.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::{UVec2, Vec2, Vec4};
use rustc_hash::FxHashMap;

/// sRGB-encoded texels, multiplied by their alpha so that filtering leaves no fringe.
pub(super) struct Bitmap {
    id: u64,
    size: UVec2,
    texels: Vec<[u8; 4]>,
    half: OnceLock<Arc<Bitmap>>,
    crops: Mutex<Crops>,
}

#[derive(Default)]
struct Crops {
    by_corners: FxHashMap<[UVec2; 2], Arc<Bitmap>>,
    texels: usize,
}

impl Bitmap {
    pub fn new(size: UVec2, texels: Vec<[u8; 4]>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self { id, size, texels, half: OnceLock::new(), crops: Mutex::default() }
    }

    pub fn from_straight(size: UVec2, rgba: &[u8]) -> Self {
        Self::new(size, rgba.as_chunks().0.iter().copied().map(premultiply).collect())
    }

    /// Never reused, unlike an address.
    pub fn id(&self) -> u64 {
        self.id
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The nearest row, for one outside.
    pub fn row(&self, y: u32) -> &[[u8; 4]] {
        let width = self.size.x as usize;
        &self.texels[y.min(self.size.y - 1) as usize * width..][..width]
    }

    fn texel(&self, at: UVec2) -> [u8; 4] {
        self.row(at.y)[at.x.min(self.size.x - 1) as usize]
    }

    /// Filtered as the GPU does. `uv` runs from 0 to 1.
    pub fn color_at(&self, uv: Vec2) -> Vec4 {
        let position = (uv.min(Vec2::ONE) * self.size.as_vec2() - 0.5).max(Vec2::ZERO);
        let (first, weight) = (position.as_uvec2(), position.fract());
        let row = |y| {
            let [left, right] = [0, 1].map(|x| Vec4::from_array(self.texel(first + UVec2::new(x, y)).map(f32::from)));
            left + (right - left) * weight.x
        };
        (row(0) + (row(1) - row(0)) * weight.y) / 255.0
    }

    /// With one transparent texel added all round.
    #[cfg(feature = "text")]
    pub fn bordered(&self) -> Self {
        let size = self.size + 2;
        let mut texels = vec![[0; 4]; size.element_product() as usize];
        for (y, row) in (0..self.size.y).zip(texels.chunks_mut(size.x as usize).skip(1)) {
            row[1..=self.size.x as usize].copy_from_slice(self.row(y));
        }
        Self::new(size, texels)
    }

    /// A part as a bitmap of its own, so that filtering cannot reach its neighbours on a sprite sheet.
    pub fn cropped(&self, min: UVec2, max: UVec2) -> Arc<Self> {
        let crops = &mut *self.crops.lock().unwrap_or_else(PoisonError::into_inner);
        if crops.texels > 2 * self.texels.len() {
            *crops = Crops::default();
        }
        let crop = crops.by_corners.entry([min, max]).or_insert_with(|| {
            crops.texels += (max - min).element_product() as usize;
            let rows = (min.y..max.y).flat_map(|y| &self.row(y)[min.x as usize..max.x as usize]);
            Arc::new(Self::new(max - min, rows.copied().collect()))
        });
        crop.clone()
    }

    /// The mip level at which a pixel spans less than two texels.
    ///
    /// Choosing it here lets hundreds of large pictures that are drawn small share one atlas.
    pub fn reduced(self: &Arc<Self>, texels_per_pixel: f32) -> &Arc<Self> {
        if texels_per_pixel >= 2.0 && self.size.max_element() > 1 {
            self.half.get_or_init(|| Arc::new(self.halve())).reduced(texels_per_pixel / 2.0)
        } else {
            self
        }
    }

    fn halve(&self) -> Self {
        let size = (self.size + 1) / 2;
        let average = |at: UVec2| {
            // On an odd side the blocks are spread evenly, so the picture keeps its place.
            let first = at * self.size / size;
            let block = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| self.texel(first + step));
            [0, 1, 2, 3]
                .map(|channel| ((block.iter().map(|texel| u32::from(texel[channel])).sum::<u32>() + 2) / 4) as u8)
        };
        Self::new(size, (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y))).map(average).collect())
    }
}

impl std::fmt::Debug for Bitmap {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Bitmap({}x{})", self.size.x, self.size.y)
    }
}

/// The product of two fractions of 255.
pub(super) fn multiply(a: u8, b: u8) -> u8 {
    ((u32::from(a) * u32::from(b) + 127) / 255) as u8
}

pub(super) fn premultiply([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    [multiply(r, a), multiply(g, a), multiply(b, a), a]
}
