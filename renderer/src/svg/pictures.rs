//! Decodes an SVG's raster images.

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::Arc;

use image::{ImageDecoder, ImageReader};

use crate::extent::Extent;
use crate::ui::Image;

/// Of all the images in one SVG.
const MAX_PIXELS: u64 = 1 << 28;

#[derive(Default)]
pub(super) struct DecodedImages {
    /// By content, since each `<use>` of an image brings a copy.
    known: HashMap<Arc<Vec<u8>>, Result<Image, String>>,
    pixels: u64,
}

impl DecodedImages {
    pub fn get(&mut self, bytes: &Arc<Vec<u8>>) -> Result<Image, String> {
        let decode = || decode(bytes, &mut self.pixels).map_err(|error| error.to_string());
        self.known.entry(bytes.clone()).or_insert_with(decode).clone()
    }
}

fn decode(bytes: &[u8], pixels: &mut u64) -> Result<Image, Box<dyn std::error::Error>> {
    let decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder()?;
    let extent = Extent::new(decoder.dimensions().0, decoder.dimensions().1);
    extent.check("an image", Extent::MAX_SIDE)?;
    *pixels += extent.area() as u64;
    if *pixels > MAX_PIXELS {
        return Err(format!("the images have more pixels in all than the limit of {MAX_PIXELS}").into());
    }
    Ok(Image::new(extent, &image::DynamicImage::from_decoder(decoder)?.into_rgba8())?)
}
