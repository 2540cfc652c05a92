//! Draws SVG files through the public canvas: solid fills, strokes, text outlines and clip paths.

mod fonts;
mod paint;
mod xml;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use embrasure::{Canvas, Extent};

/// Room for usvg to recurse as deep as elements may nest.
const PARSER_STACK_BYTES: usize = 64 << 20;
/// Elements that change the picture, and that usvg passes over in silence.
const SKIPPED_ELEMENTS: [&str; 7] =
    ["image", "foreignObject", "script", "animate", "animateTransform", "animateMotion", "set"];

/// Reads an SVG or SVGZ file onto a white canvas of `size`, centred and as large as fits.
/// Logs one warning for each feature that it leaves out.
pub fn load(path: &Path, size: Extent) -> Result<Canvas> {
    let bytes = crate::scene::read_bytes(path, xml::MAX_BYTES as u64)?;
    let drawn = std::thread::scope(|scope| {
        let parser = std::thread::Builder::new().stack_size(PARSER_STACK_BYTES);
        parser.spawn_scoped(scope, || draw(&xml::decode(bytes)?, size))?.join().ok().context("the SVG parser failed")?
    });
    let (canvas, unsupported) = drawn.with_context(|| path.display().to_string())?;
    for feature in unsupported {
        log::warn!("{}: not supported: {feature}", path.display());
    }
    Ok(canvas)
}

/// The canvas, and what it lacks.
fn draw(text: &str, size: Extent) -> Result<(Canvas, BTreeSet<String>)> {
    let document = xml::parse(text)?;
    let image_href =
        usvg::ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };
    let resolvers = usvg::Resolvers { image_href, font: &*fonts::FONTS };
    let tree = usvg::Tree::from_xmltree(&document, &usvg::Options::default(), &resolvers)?;
    let (canvas, mut unsupported) = paint::paint(&tree, size)?;
    let skipped =
        SKIPPED_ELEMENTS.into_iter().filter(|&name| document.descendants().any(|node| node.has_tag_name(name)));
    unsupported.extend(skipped.map(|name| format!("<{name}>, which is left out")));
    Ok((canvas, unsupported))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unsupported(body: &str) -> String {
        let svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10">{body}</svg>"#);
        draw(&svg, Extent::new(10, 10)).unwrap().1.into_iter().collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn each_feature_that_is_left_out_is_named() {
        let stops = r#"<stop offset="0"/><stop offset="1" stop-color="red"/>"#;
        let square = r#"<rect width="5" height="5" fill="white""#;
        let cases = [
            (
                "linearGradient",
                format!(r#"<linearGradient id="a">{stops}</linearGradient>{square} stroke="url(#a)"/>"#),
            ),
            (
                "radialGradient",
                format!(r#"<radialGradient id="a">{stops}</radialGradient>{square} stroke="url(#a)"/>"#),
            ),
            (
                "pattern",
                format!(r#"<pattern id="a" width="1" height="1">{square}/></pattern>{square} stroke="url(#a)"/>"#),
            ),
            ("mask", format!(r#"<mask id="a">{square}/></mask>{square} mask="url(#a)"/>"#)),
            ("filter", format!(r#"{square} filter="blur(1)"/>"#)),
            ("mix-blend-mode", format!(r#"{square} style="mix-blend-mode:multiply"/>"#)),
            ("group opacity", format!(r#"<g opacity="0.5">{square}/>{square}/></g>"#)),
            ("<image>", r#"<image href="absent.png" width="5" height="5"/>"#.into()),
            ("<foreignObject>", "<foreignObject/>".into()),
        ];
        for (name, body) in cases {
            assert!(unsupported(&body).starts_with(name), "{name}: {}", unsupported(&body));
        }
        assert_eq!(
            unsupported(&format!(r#"{square} opacity="0.5"/>{square} stroke="red" stroke-dasharray="1"/>"#)),
            ""
        );
    }
}
