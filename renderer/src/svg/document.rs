//! An SVG that has been read.

use std::path::Path;
use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::program::SvgProgram;
use super::{convert, read, xml};
use crate::error::{Error, Result};
use crate::ui::Rect;
use crate::ui::canvas::Canvas;

/// Room for the parser to recurse as deep as elements may nest.
const PARSER_STACK_BYTES: usize = 64 << 20;

/// A drawing from an SVG or SVGZ file. Read it once, and draw it at any size; clones share it.
///
/// ```
/// use embrasure::ui::{Canvas, Rect, SoftMask};
/// use embrasure::{Color, Svg};
///
/// let icon = Svg::from_bytes(br#"<svg viewBox="0 0 8 8"><circle cx="4" cy="4" r="3"/></svg>"#)?;
/// let (mut canvas, place) = (Canvas::new(), Rect::new(10.0, 10.0, 32.0, 32.0));
/// icon.draw(&mut canvas, place);
/// // As a mask, it takes any colour.
/// canvas.soft_masked(SoftMask::alpha(), |source| icon.draw(source, place), |content| content.fill(place, Color::WHITE));
/// # Ok::<(), embrasure::Error>(())
/// ```
#[derive(Clone)]
pub struct Svg {
    size: Vec2,
    program: SvgProgram,
    warnings: Arc<[String]>,
}

impl Svg {
    /// Reads a file, and the images that it names beside it.
    ///
    /// # Errors
    /// If it cannot be read, is not SVG, or is past a limit.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = read::file(path, xml::MAX_BYTES).and_then(|bytes| Self::parse(&bytes, path.parent()));
        read.map_err(|why| Error::File { path: path.into(), why })
    }

    /// Reads a file's bytes. It opens no other file, so only embedded images show.
    ///
    /// # Errors
    /// If they are not SVG, or are past a limit.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::parse(bytes, None).map_err(|why| Error::invalid("an SVG", format_args!("cannot be read: {why}")))
    }

    fn parse(bytes: &[u8], folder: Option<&Path>) -> Result<Self, String> {
        let parse = || {
            let (tree, mut omissions) = read::tree(bytes, folder)?;
            let program = convert::program(&tree, &mut omissions)?;
            Ok(Self {
                size: Vec2::new(tree.size().width(), tree.size().height()),
                program,
                warnings: omissions.into_list().into(),
            })
        };
        std::thread::scope(|scope| {
            let parser = std::thread::Builder::new().stack_size(PARSER_STACK_BYTES).spawn_scoped(scope, parse);
            parser.map_err(|error| error.to_string())?.join().map_err(|_| "the SVG parser failed on it")?
        })
    }

    /// The width and height that it asks for, in CSS pixels.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// One line for each feature that it uses and that is not drawn as it should be.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Records it in the middle of `place`, as large as fits, under the canvas's current transform and masks.
    pub fn draw(&self, canvas: &mut Canvas, place: Rect) {
        let scale = (place.size() / self.size).min_element().max(0.0);
        let fit =
            Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, place.center() - self.size * scale / 2.0);
        canvas.transformed(fit, |canvas| self.program.record(canvas));
    }
}

impl std::fmt::Debug for Svg {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Svg({}x{})", self.size.x, self.size.y)
    }
}
