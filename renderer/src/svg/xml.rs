//! From a file's bytes to an XML tree that is within the limits.

use std::collections::HashMap;
use std::io::Read;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use usvg::roxmltree::{Document, Error, Node, ParsingOptions};

use super::omissions::Omissions;

/// Of the file, of what it unpacks to, and of that with each `<use>` replaced by what it names.
pub(super) const MAX_BYTES: usize = 64 << 20;
/// These two are usvg's own limits, which it reports without saying which was passed.
const MAX_ELEMENTS: usize = 1_000_000;
const MAX_NESTING: usize = usvg::DEFAULT_MAX_DEPTH as usize;

/// What a file, and the SVG images in it, have used of the limits.
#[derive(Default)]
pub(super) struct XmlTotals {
    elements: usize,
    bytes: usize,
    pub style_work: usize,
}

fn ensure(holds: bool, otherwise: impl std::fmt::Display) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.to_string()) }
}

/// Unpacks gzip, and decodes the text as its byte-order mark or its XML declaration says.
pub(super) fn decode(packed: &[u8], omissions: &mut Omissions) -> Result<String, String> {
    let (mut bytes, mut unpacked) = (packed, Vec::new());
    if packed.starts_with(&[0x1f, 0x8b]) {
        let read = flate2::read::GzDecoder::new(packed).take(MAX_BYTES as u64 + 1).read_to_end(&mut unpacked);
        read.map_err(|error| format!("its gzip data is damaged or cut short: {error}"))?;
        bytes = &unpacked;
    }
    ensure(bytes.len() <= MAX_BYTES, format_args!("it unpacks to more than the limit of {} MiB", MAX_BYTES >> 20))?;
    let encoding = match bytes {
        [b'<', 0, ..] => UTF_16LE,
        [0, b'<', ..] => UTF_16BE,
        // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
        _ => declared_encoding(bytes).map_or(UTF_8, Encoding::output_encoding),
    };
    let (text, encoding, damaged) = encoding.decode(bytes);
    ensure(!text.trim().is_empty(), "the file is empty")?;
    ensure(text.trim_start().starts_with('<'), "this is not an SVG file: it does not start with an XML tag")?;
    if damaged {
        omissions.note(format!("bytes that are not {}; name its encoding in its XML declaration", encoding.name()));
    }
    Ok(text.into_owned())
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let (_, value) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    Encoding::for_label(value.split(['"', '\'']).nth(1)?.as_bytes())
}

pub(super) fn parse(text: &str) -> Result<Document<'_>, String> {
    // The space around an element and the text in it are nodes too.
    let options = ParsingOptions { allow_dtd: true, nodes_limit: 3 * MAX_ELEMENTS as u32, ..Default::default() };
    let document = match Document::parse_with_options(text, options) {
        Err(Error::NodesLimitReached) => return Err(format!("it has more elements than the limit of {MAX_ELEMENTS}")),
        parsed => parsed.map_err(|error| format!("not valid XML: {error}"))?,
    };
    let root = document.root_element();
    ensure(
        root.has_tag_name("svg"),
        format_args!("this is not an SVG file: its root is <{}>", root.tag_name().name()),
    )?;
    Ok(document)
}

pub(super) fn check_nesting(element: Node, depth: usize) -> Result<(), String> {
    if depth <= MAX_NESTING {
        return Ok(());
    }
    let line = element.document().text_pos_at(element.range().start).row;
    Err(format!("line {line}: the nesting of elements and references is deeper than the limit of {MAX_NESTING}"))
}

pub(super) fn check_expansion(document: &Document, totals: &mut XmlTotals) -> Result<(), String> {
    let root = document.root_element();
    let by_id = root.descendants().rev().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    Expansion { by_id, open: Vec::new(), heights: HashMap::new(), totals }.visit(root).map(drop)
}

/// Measures the tree that usvg will build. In it each `<use>` is a copy, and what a `url(#id)` names is shared.
struct Expansion<'a> {
    by_id: HashMap<&'a str, Node<'a, 'a>>,
    open: Vec<Node<'a, 'a>>,
    /// Of the shared elements that have been visited.
    heights: HashMap<Node<'a, 'a>, usize>,
    totals: &'a mut XmlTotals,
}

impl<'a> Expansion<'a> {
    /// Returns how many levels the element has, itself included.
    fn visit(&mut self, element: Node<'a, 'a>) -> Result<usize, String> {
        self.open.push(element);
        self.totals.elements += 1;
        self.totals.bytes += element.attributes().map(|attribute| attribute.value().len()).sum::<usize>();
        self.totals.bytes += element.text().map_or(0, str::len);
        self.check(element, 0)?;
        let mut below = 0;
        let href = element.attributes().find(|link| element.has_tag_name("use") && link.name() == "href");
        let copied = href.and_then(|link| self.target(link.value()));
        for inner in element.children().filter(Node::is_element).chain(copied) {
            below = below.max(self.visit(inner)?);
        }
        for link in element.attributes().flat_map(|attribute| attribute.value().split("url(").skip(1)) {
            let Some(shared) = link.split(')').next().and_then(|link| self.target(link)) else { continue };
            let height = self.heights.get(&shared).copied().map_or_else(|| self.visit(shared), Ok)?;
            self.heights.insert(shared, height);
            below = below.max(height);
        }
        self.check(element, below)?;
        self.open.pop();
        Ok(below + 1)
    }

    fn check(&self, element: Node, below: usize) -> Result<(), String> {
        let XmlTotals { elements, bytes, .. } = *self.totals;
        check_nesting(element, self.open.len() + below)?;
        ensure(elements <= MAX_ELEMENTS, format_args!("it has more elements than the limit of {MAX_ELEMENTS}"))?;
        ensure(
            bytes <= MAX_BYTES,
            format_args!("with its <use> copies it is larger than the limit of {} MiB", MAX_BYTES >> 20),
        )
    }

    /// A link that leads back to itself leads nowhere.
    fn target(&self, link: &str) -> Option<Node<'a, 'a>> {
        let id = link.trim_matches([' ', '"', '\'']).strip_prefix('#')?;
        self.by_id.get(id).copied().filter(|target| !self.open.contains(target))
    }
}
