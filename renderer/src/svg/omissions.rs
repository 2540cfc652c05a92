//! Names what an SVG uses that is not drawn.

use std::collections::BTreeSet;

use usvg::roxmltree::Node;

/// A file with thousands of missing images needs no line for each.
const MOST_LISTED: usize = 64;

/// Elements that change the picture, and that usvg passes over in silence.
const SKIPPED_ELEMENTS: [&str; 17] = [
    "animate",
    "animateColor",
    "animateMotion",
    "animateTransform",
    "set",
    "script",
    "foreignObject",
    "flowRoot",
    "textArea",
    "font",
    "meshgradient",
    "meshGradient",
    "hatch",
    "solidcolor",
    "solidColor",
    "video",
    "canvas",
];

/// Properties that have no effect, with the values at which they should have none.
const IGNORED_PROPERTIES: [(&str, &[&str]); 9] = [
    ("vector-effect", &["none"]),
    ("clip", &["auto"]),
    ("transform-box", &["view-box"]),
    ("backdrop-filter", &["none"]),
    ("text-shadow", &["none"]),
    ("shape-inside", &["auto", "none"]),
    ("inline-size", &["0", "auto"]),
    ("animation", &["none"]),
    ("animation-name", &["none"]),
];

#[derive(Default)]
pub(super) struct Omissions(BTreeSet<String>);

impl Omissions {
    pub fn note(&mut self, omission: impl Into<String>) {
        let listed = if self.0.len() < MOST_LISTED { omission.into() } else { "yet more, which is not listed".into() };
        self.0.insert(listed);
    }

    pub fn note_element(&mut self, element: Node) {
        let name = element.tag_name().name();
        if SKIPPED_ELEMENTS.contains(&name) {
            self.note(format!("<{name}>, which is left out"));
        }
        let link = element.attributes().find(|attribute| attribute.name() == "href");
        if matches!(name, "use" | "tref" | "textPath") && link.is_some_and(|link| !link.value().trim().starts_with('#'))
        {
            self.note(format!("<{name}> of an external file, which is left out"));
        }
    }

    /// For an attribute or a declaration.
    pub fn note_property(&mut self, name: &str, value: &str) {
        if IGNORED_PROPERTIES.iter().any(|(ignored, harmless)| *ignored == name && !harmless.contains(&value.trim())) {
            self.note(format!("{name}, which is ignored"));
        }
        let target = value.strip_prefix("url(").map(|link| link.trim_start_matches([' ', '"', '\'']));
        if target.is_some_and(|target| !target.starts_with('#')) {
            self.note(format!("{name} from an external file, which is ignored"));
        }
    }

    pub fn into_list(self) -> Vec<String> {
        self.0.into_iter().collect()
    }
}
