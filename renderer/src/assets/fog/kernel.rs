//! The blur's weights, in the form that `shaders/glsl/fog/blur.glsl` reads.

/// The results that one invocation makes.
const RUN: usize = 8;
/// A run's own cells and three of the largest sigma to either side.
const MAX_TAPS: usize = 104;

pub(crate) struct Kernel {
    /// Texels along each side of a cell.
    pub upscale: u32,
    /// How many cells to either side count. It is even, because cells are read in pairs.
    pub reach: u32,
    /// For each tap, its share in each result of a run.
    pub weights: Vec<[f32; RUN]>,
}

impl Kernel {
    pub fn gaussian(sigma: f32, upscale: u32) -> Self {
        let reach = ((3.0 * sigma).ceil() as u32).next_multiple_of(2);
        let mut weights = vec![[0.0; RUN]; MAX_TAPS];
        for result in 0..RUN {
            // Both are counted in cells from the centre of the first tap.
            let center = reach as f32 + (result as f32 + 0.5) / upscale as f32 - 0.5;
            let nearest = center.round();
            let taps = nearest as usize - reach as usize..=nearest as usize + reach as usize;
            // Relative to the nearest tap's, so that a tiny sigma cannot make every weight zero.
            let spread = (2.0 * sigma * sigma).max(1e-6);
            let weight = |tap: usize| (((nearest - center).powi(2) - (tap as f32 - center).powi(2)) / spread).exp();
            let total: f32 = taps.clone().map(weight).sum();
            for (tap, shares) in taps.clone().zip(&mut weights[taps]) {
                shares[result] = weight(tap) / total;
            }
        }
        Self { upscale, reach, weights }
    }
}
