//! The properties that usvg reads, and which of their values it understands.

use std::str::FromStr;

use svgtypes::{Color, FilterValueListParser, FuncIRI, Length, LengthListParser, Paint, Transform, TransformOrigin};

/// Whether usvg understands the value; `None` for a property that it does not read.
pub(super) fn understands(name: &str, value: &str) -> Option<bool> {
    let one_of = |words: &str| words.split(' ').any(|word| word == value);
    let valid = match name {
        "fill" | "stroke" => Paint::from_str(value).is_ok(),
        "color" | "stop-color" | "flood-color" | "lighting-color" | "background-color" => {
            value == "currentColor" || Color::from_str(value).is_ok()
        }
        "opacity" | "fill-opacity" | "stroke-opacity" | "stop-opacity" | "flood-opacity" | "stroke-width"
        | "stroke-dashoffset" | "stroke-miterlimit" => Length::from_str(value).is_ok(),
        "stroke-dasharray" => value == "none" || LengthListParser::from(value).all(|length| length.is_ok()),
        "clip-path" | "mask" | "marker" | "marker-start" | "marker-mid" | "marker-end" => {
            value == "none" || FuncIRI::from_str(value).is_ok()
        }
        "filter" => value == "none" || FilterValueListParser::from(value).all(|filter| filter.is_ok()),
        "transform" => value == "none" || Transform::from_str(value).is_ok(),
        "transform-origin" => TransformOrigin::from_str(value).is_ok(),
        "fill-rule" | "clip-rule" => one_of("nonzero evenodd"),
        "stroke-linecap" => one_of("butt round square"),
        "stroke-linejoin" => one_of("miter miter-clip round bevel"),
        "visibility" => one_of("visible hidden collapse"),
        "text-anchor" => one_of("start middle end"),
        "mask-type" => one_of("luminance alpha"),
        "font-size" | "letter-spacing" | "word-spacing" | "baseline-shift" => {
            Length::from_str(value).is_ok() || value.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-')
        }
        "alignment-baseline"
        | "color-interpolation"
        | "color-interpolation-filters"
        | "direction"
        | "display"
        | "dominant-baseline"
        | "overflow"
        | "paint-order"
        | "shape-rendering"
        | "text-decoration"
        | "text-rendering"
        | "unicode-bidi"
        | "white-space"
        | "writing-mode"
        | "glyph-orientation-vertical" => true,
        _ if needs_style(name) => true,
        _ => return None,
    };
    Some(!value.is_empty() && (valid || value == "inherit"))
}

/// Whether usvg reads it only from a `style` attribute, or in order with a shorthand that it reads only there.
pub(super) fn needs_style(name: &str) -> bool {
    matches!(name, "mix-blend-mode" | "isolation" | "image-rendering" | "font") || name.starts_with("font-")
}

/// Spells a declaration's value as usvg reads it.
pub(super) fn respelled(name: &str, value: String) -> String {
    match name {
        // These are the units that the attribute implies.
        "transform" => value.replace("px", "").replace("deg", ""),
        _ if value.eq_ignore_ascii_case("currentcolor") => "currentColor".into(),
        _ => value,
    }
}
