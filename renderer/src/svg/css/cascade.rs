//! Writes a document again, with each element's winning declarations as its attributes.

use std::collections::HashMap;

use usvg::roxmltree::{Document, NS_XML_URI, Node};

use super::properties::{needs_style, respelled, understands};
use super::sheet::{self, StyleRules};
use super::syntax::{self, Declaration};
use crate::svg::omissions::Omissions;
use crate::svg::xml::{self, XmlTotals};

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";
/// Of selectors tried and declarations weighed, over all elements. This many take a few seconds.
const MAX_WORK: usize = 100_000_000;
/// Custom properties that name each other can double a value at every step.
const MAX_VALUE_BYTES: usize = 16 << 10;
const MAX_SUBSTITUTIONS: usize = 64;

/// Each start tag keeps its line, so that later errors name the right one.
pub(in crate::svg) fn resolve(
    document: &Document,
    totals: &mut XmlTotals,
    omissions: &mut Omissions,
) -> Result<String, String> {
    let texts = sheet::texts(document.root_element());
    let rules = StyleRules::new(&texts, omissions);
    let (open, variables, written) = (rules.unkeyed.clone(), HashMap::new(), String::new());
    let mut cascade = Cascade { rules: &rules, omissions, totals, open, variables, written, read_to: 0, depth: 0 };
    cascade.element(document.root_element())?;
    Ok(cascade.written)
}

struct Cascade<'a> {
    rules: &'a StyleRules<'a>,
    omissions: &'a mut Omissions,
    totals: &'a mut XmlTotals,
    /// The selectors that any element here must be tried against.
    open: Vec<usize>,
    /// The values that each custom property has on the way down to here.
    variables: HashMap<String, Vec<String>>,
    written: String,
    /// Up to where the input's line ends have been copied.
    read_to: usize,
    depth: usize,
}

impl<'a> Cascade<'a> {
    fn element(&mut self, element: Node<'a, '_>) -> Result<(), String> {
        self.depth += 1;
        xml::check_nesting(element, self.depth)?;
        let (mut declarations, tried) = self.rules.matching(element, &self.open);
        let inline = Vec::from_iter(syntax::declarations(&syntax::without_comments(
            element.attribute("style").unwrap_or_default(),
        )));
        declarations.extend(&inline);
        declarations.sort_by_key(|declaration| declaration.important);
        self.totals.style_work += tried + declarations.len();
        if self.totals.style_work > MAX_WORK || self.written.len() > 2 * xml::MAX_BYTES {
            return Err(format!(
                "applying its CSS takes more than the limit of {MAX_WORK} steps, or of {} MiB",
                xml::MAX_BYTES >> 19
            ));
        }
        let custom = || declarations.iter().filter(|declaration| declaration.name.starts_with("--"));
        custom().for_each(|custom| self.variables.entry(custom.name.clone()).or_default().push(custom.value.clone()));

        self.start_tag(element, &declarations);
        let open = self.open.len();
        self.open.extend(self.rules.opened_by(element));
        for child in element.children().filter(|child| !child.has_tag_name("style")) {
            if child.is_element() {
                self.element(child)?;
            } else if let Some(text) = child.text().filter(|_| child.is_text()) {
                self.escape(text);
            }
        }
        self.written.extend(["</", element.tag_name().name(), ">"]);
        self.open.truncate(open);
        custom().for_each(|custom| _ = self.variables.get_mut(&custom.name).and_then(Vec::pop));
        self.depth -= 1;
        Ok(())
    }

    fn start_tag(&mut self, element: Node, declarations: &[&Declaration]) {
        // An SVG that was copied out of a web page names no namespace.
        let (namespace, start) =
            (element.tag_name().namespace().unwrap_or(SVG), element.range().start.max(self.read_to));
        let skipped = &element.document().input_text()[std::mem::replace(&mut self.read_to, start)..start];
        self.written.extend(["<", element.tag_name().name()].into_iter().chain(skipped.matches('\n')));
        let parent = element.parent_element().map(|parent| parent.tag_name().namespace().unwrap_or(SVG));
        if parent != Some(namespace) {
            self.attribute("", "xmlns", namespace);
        }
        if parent.is_none() {
            self.attribute("xmlns:", "xlink", XLINK);
        }
        let drawn = namespace == SVG;
        drawn.then(|| self.omissions.note_element(element));

        // In the order in which each was last set.
        let mut won: Vec<(&str, String)> = Vec::new();
        for Declaration { name, value, .. } in
            declarations.iter().filter(|declaration| drawn && !declaration.name.starts_with("--"))
        {
            let Some(value) = self.accepted(name, value) else { continue };
            let longhands: &[&str] =
                if name == "marker" { &["marker-start", "marker-mid", "marker-end"] } else { &[name] };
            won.retain(|(name, _)| !longhands.contains(name));
            won.extend(longhands.iter().map(|&name| (name, value.clone())));
        }
        for attribute in element.attributes() {
            let (name, value) = (attribute.name(), attribute.value());
            match attribute.namespace() {
                Some(XLINK) => self.attribute("xlink:", name, value),
                Some(NS_XML_URI) => self.attribute("xml:", name, value),
                Some(SVG) if element.attributes().filter(|other| other.name() == name).count() > 1 => {}
                None | Some(SVG)
                    if name != "style" && !won.iter().any(|(set, _)| *set == name && !needs_style(name)) =>
                {
                    // Only a function can be newer than usvg. Other mistakes are for it to judge.
                    if drawn && value.contains('(') && name != "transform" && understands(name, "").is_some() {
                        self.accepted(name, value).iter().for_each(|value| self.attribute("", name, value));
                    } else {
                        drawn.then(|| self.omissions.note_property(name, value));
                        self.attribute("", name, value);
                    }
                }
                _ => {}
            }
        }
        // usvg gives up on a style at the first thing that it cannot read, which a font's name may be.
        won.sort_by_key(|(name, _)| name.starts_with("font"));
        let (styled, plain): (Vec<_>, Vec<_>) = won.iter().partition(|(name, _)| needs_style(name));
        plain.into_iter().for_each(|(name, value)| self.attribute("", name, value));
        if !styled.is_empty() {
            self.attribute(
                "",
                "style",
                &String::from_iter(styled.into_iter().flat_map(|(name, value)| [name, ":", value, ";"])),
            );
        }
        self.written.push('>');
    }

    /// The value as usvg reads it; `None` if the declaration must yield to the one before it.
    fn accepted(&mut self, name: &str, value: &str) -> Option<String> {
        self.omissions.note_property(name, value);
        understands(name, "")?;
        let accepted = self
            .substituted(value)
            .map(|value| respelled(name, value))
            .filter(|value| understands(name, value) == Some(true));
        if accepted.is_none() && !matches!(value, "" | "initial" | "unset" | "revert") {
            let kind = value.split_once('(').map_or(value.into(), |(function, _)| format!("{function}()"));
            self.omissions.note(format!("{name}: {kind:.40}, which yields to the value before it"));
        }
        accepted
    }

    /// Replaces `var()`, and takes the light side of `light-dark()`.
    fn substituted(&self, value: &str) -> Option<String> {
        let mut value = value.to_owned();
        for _ in 0..MAX_SUBSTITUTIONS {
            let calls = ["var", "light-dark"].into_iter().zip(["var(", "light-dark("]);
            let Some((start, function)) =
                calls.filter_map(|(function, call)| Some((value.find(call)?, function))).min()
            else {
                return Some(value);
            };
            let open = start + function.len();
            let close = open + syntax::find(&value[open..], b")")?;
            let arguments = &value[open + 1..close];
            let (first, rest) = syntax::find(arguments, b",")
                .map_or((arguments, None), |comma| (&arguments[..comma], Some(&arguments[comma + 1..])));
            let known = self.variables.get(first.trim()).and_then(|values| values.last()).map(String::as_str);
            let replacement = if function == "var" { known.or(rest)? } else { first };
            value = Some([&value[..start], replacement.trim(), &value[close + 1..]].concat())
                .filter(|value| value.len() <= MAX_VALUE_BYTES)?;
        }
        None
    }

    fn attribute(&mut self, prefix: &str, name: &str, value: &str) {
        self.written.extend([" ", prefix, name, "=\""]);
        self.escape(value);
        self.written.push('"');
    }

    fn escape(&mut self, mut text: &str) {
        while let Some(place) = text.bytes().position(|byte| b"<>&\"\n\r\t".contains(&byte)) {
            self.written.extend([&text[..place], "&#", &text.as_bytes()[place].to_string(), ";"]);
            text = &text[place + 1..];
        }
        self.written.push_str(text);
    }
}
