//! Paths from SVG's path data.

use glam::Vec2;
use svgtypes::{SimplePathSegment, SimplifyingPathParser};

use crate::error::{Error, Result};
use crate::ui::Path;

impl Path {
    /// From SVG path data, such as `"M 0 0 h 10 a 5 5 0 0 1 -10 0 Z"`.
    ///
    /// # Errors
    /// If it is not valid to its end.
    pub fn from_svg(data: &str) -> Result<Self> {
        let point = |x: f64, y: f64| Vec2::new(x as f32, y as f32);
        let mut path = Self::builder();
        for segment in SimplifyingPathParser::from(data) {
            match segment.map_err(|error| Error::invalid("bad path data:", error))? {
                SimplePathSegment::MoveTo { x, y } => path.move_to(point(x, y)),
                SimplePathSegment::LineTo { x, y } => path.line_to(point(x, y)),
                SimplePathSegment::Quadratic { x1, y1, x, y } => path.quadratic_to(point(x1, y1), point(x, y)),
                SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => {
                    path.cubic_to(point(x1, y1), point(x2, y2), point(x, y))
                }
                SimplePathSegment::ClosePath => path.close(),
            };
        }
        Ok(path.build())
    }
}
