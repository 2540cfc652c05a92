//! The compute blur.

use embrasure::fog::{FogSettings, VISIBLE};
use embrasure::{Extent, Msaa};
use fastrand::Rng;

use crate::{brightness, gpu, random_cells};

/// A Gaussian out to six sigma in double precision, at each texel's centre, with the edge cells going on for ever.
fn gaussian(cells: &[u8], extent: Extent, sigma: f64, upscale: u32) -> Vec<f64> {
    let taps = |texel: u32, count: u32| -> Vec<(usize, f64)> {
        let (center, reach) = ((f64::from(texel) + 0.5) / f64::from(upscale) - 0.5, 6.0 * sigma + 1.0);
        let weight = |cell: i32| (-(f64::from(cell) - center).powi(2) / (2.0 * sigma * sigma)).exp();
        let near = (center - reach).floor() as i32..=(center + reach).ceil() as i32;
        let total: f64 = near.clone().map(weight).sum();
        near.map(|cell| (cell.clamp(0, count as i32 - 1) as usize, weight(cell) / total)).collect()
    };
    let columns: Vec<_> = (0..extent.width * upscale).map(|x| taps(x, extent.width)).collect();
    let across = |row: &[u8]| -> Vec<f64> {
        columns.iter().map(|taps| taps.iter().map(|&(x, weight)| f64::from(row[x]) * 127.5 * weight).sum()).collect()
    };
    let rows: Vec<Vec<f64>> = cells.chunks(extent.width as usize).map(across).collect();
    let down = |taps: Vec<(usize, f64)>| -> Vec<f64> {
        (0..columns.len()).map(|x| taps.iter().map(|&(y, weight)| rows[y][x] * weight).sum()).collect()
    };
    (0..extent.height * upscale).flat_map(|y| down(taps(y, extent.height))).collect()
}

#[test]
fn the_blur_is_within_two_255ths_of_a_gaussian() {
    let (mut gpu, mut rng) = (gpu(Msaa::X1), Rng::with_seed(1));
    let cases =
        [(97, 70, 1.5, 1), (64, 33, 1.5, 4), (131, 45, 4.0, 2), (75, 101, 16.0, 1), (1, 1, 0.4, 4), (3, 90, 0.4, 4)];
    for (width, height, sigma, upscale) in cases {
        let extent = Extent::new(width, height);
        let cells = random_cells(&mut rng, extent);
        let fog = gpu.resources().create_fog(FogSettings::new(extent).blur(sigma).upscale(upscale)).unwrap();
        gpu.resources().update_fog(fog, &cells).unwrap();
        let (got, expected) = (brightness(&mut gpu, fog), gaussian(&cells, extent, sigma.into(), upscale));
        assert_eq!(got.len(), expected.len());
        let worst =
            got.iter().zip(expected).map(|(got, expected)| (f64::from(*got) - expected).abs()).fold(0.0, f64::max);
        assert!(worst <= 2.0, "{width}x{height}, sigma {sigma}, upscale {upscale}: off by {worst}");
    }
    gpu.close().unwrap();
}

#[test]
fn with_no_blur_each_cell_is_one_exact_texel() {
    let (mut gpu, extent) = (gpu(Msaa::X1), Extent::new(67, 35));
    let cells = random_cells(&mut Rng::with_seed(2), extent);
    let fog = gpu.resources().create_fog(FogSettings::new(extent).blur(0.0)).unwrap();
    gpu.resources().update_fog(fog, &cells).unwrap();
    let got = brightness(&mut gpu, fog);
    assert_eq!(got.len(), cells.len());
    assert!(got.iter().zip(cells).all(|(got, state)| (f32::from(*got) - f32::from(state) * 127.5).abs() <= 0.5));
    gpu.close().unwrap();
}

#[test]
fn a_contained_blur_lightens_no_cell_and_is_the_gaussian_where_that_darkens_from_afar() {
    let (mut gpu, mut rng, extent) = (gpu(Msaa::X1), Rng::with_seed(3), Extent::new(97, 70));
    for (sigma, upscale) in [(1.5, 1), (1.5, 2), (1.5, 4), (0.0, 4), (6.0, 2)] {
        let settings = FogSettings::new(extent).blur(sigma).upscale(upscale).contain(true);
        let (fog, mut cells) = (gpu.resources().create_fog(settings).unwrap(), random_cells(&mut rng, extent));
        gpu.resources().update_fog(fog, &cells).unwrap();
        brightness(&mut gpu, fog);
        // On a tile's last column, so that the next tile has to be redone with it.
        cells.iter_mut().skip(31).step_by(97).for_each(|cell| *cell = 0);
        gpu.resources().update_fog(fog, &cells).unwrap();
        let got = brightness(&mut gpu, fog);

        let afresh = gpu.resources().create_fog(settings).unwrap();
        gpu.resources().update_fog(afresh, &cells).unwrap();
        assert!(got == brightness(&mut gpu, afresh), "sigma {sigma}, upscale {upscale}: an update left a stale tile");
        let state = |x: i32, y: i32| cells[(y.clamp(0, 69) * 97 + x.clamp(0, 96)) as usize];
        let blurred = gaussian(&cells, extent, f64::from(sigma).max(0.05), upscale);
        for (texel, (got, blurred)) in (0..).zip(got.into_iter().map(f64::from).zip(blurred)) {
            let [x, y] = [texel % (97 * upscale), texel / (97 * upscale)].map(|texel| (texel / upscale) as i32);
            let place = format!("sigma {sigma}, upscale {upscale}, cell {x}, {y}");
            assert!(got <= f64::from(state(x, y)) * 127.5 + 0.5, "{place} shows at {got}");
            if (0..9).all(|near| state(x + near % 3 - 1, y + near / 3 - 1) == VISIBLE) {
                assert!((got - blurred).abs() <= 2.0, "{place} shows at {got}, not {blurred}");
            }
        }
    }
    gpu.close().unwrap();
}

#[test]
fn a_diagonal_edge_shows_no_staircase() {
    let (mut gpu, side) = (gpu(Msaa::X1), 32);
    let cells: Vec<u8> = (0..side * side).map(|index| u8::from(index % side > index / side) * VISIBLE).collect();
    let fog = gpu.resources().create_fog(FogSettings::new(Extent::new(side, side))).unwrap();
    gpu.resources().update_fog(fog, &cells).unwrap();
    let texels = brightness(&mut gpu, fog);
    assert_eq!(texels.len(), 128 * 128, "the default blur is upscaled four times");
    let along_the_edge = (32..96).map(|step| texels[step * 128 + step + 2]);
    assert!(along_the_edge.clone().all(|texel| texel.abs_diff(128) <= 1), "{:?}", Vec::from_iter(along_the_edge));
    gpu.close().unwrap();
}
