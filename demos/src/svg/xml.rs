//! From a file's bytes to an XML tree that is within the limits.

use std::collections::HashMap;
use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use usvg::roxmltree::{Document, Error, Node, ParsingOptions};

/// Of the file, of what it unpacks to, and of that with each `<use>` replaced by what it names.
pub const MAX_BYTES: usize = 64 << 20;
/// These two are usvg's own limits, which it reports without saying which was passed.
const MAX_ELEMENTS: usize = 1_000_000;
const MAX_NESTING: usize = usvg::DEFAULT_MAX_DEPTH as usize;

/// Unpacks gzip, and decodes the text as its byte-order mark or its XML declaration says.
pub fn decode(mut bytes: Vec<u8>) -> Result<String> {
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let packed = std::mem::take(&mut bytes);
        let mut unpacked = flate2::read::GzDecoder::new(&packed[..]).take(MAX_BYTES as u64 + 1);
        unpacked.read_to_end(&mut bytes).context("its gzip data is damaged or cut short")?;
        ensure!(bytes.len() <= MAX_BYTES, "it unpacks to more than the limit of {} MiB", MAX_BYTES >> 20);
    }
    let encoding = match bytes[..] {
        [b'<', 0, ..] => UTF_16LE,
        [0, b'<', ..] => UTF_16BE,
        // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
        _ => declared_encoding(&bytes).map_or(UTF_8, Encoding::output_encoding),
    };
    let (text, encoding, damaged) = encoding.decode(&bytes);
    ensure!(!text.trim().is_empty(), "the file is empty");
    ensure!(text.trim_start().starts_with('<'), "this is not an SVG file: it does not start with an XML tag");
    if damaged {
        log::warn!("an SVG has bytes that are not {}; name its encoding in its XML declaration", encoding.name());
    }
    Ok(text.into_owned())
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let (_, value) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    Encoding::for_label(value.split(['"', '\'']).nth(1)?.as_bytes())
}

pub fn parse(text: &str) -> Result<Document<'_>> {
    // The space around an element and the text in it are nodes too.
    let options = ParsingOptions { allow_dtd: true, nodes_limit: 3 * MAX_ELEMENTS as u32, ..Default::default() };
    let document = match Document::parse_with_options(text, options) {
        Err(Error::NodesLimitReached) => bail!("it has more elements than the limit of {MAX_ELEMENTS}"),
        parsed => parsed.context("not valid XML")?,
    };
    let root = document.root_element();
    ensure!(root.has_tag_name("svg"), "this is not an SVG file: its root is <{}>", root.tag_name().name());
    let by_id = root.descendants().rev().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    Expansion { by_id, open: Vec::new(), heights: HashMap::new(), elements: 0, bytes: 0 }.visit(root)?;
    Ok(document)
}

/// Measures the tree that usvg will build. In it each `<use>` is a copy, and what a `url(#id)` names is shared.
struct Expansion<'a> {
    by_id: HashMap<&'a str, Node<'a, 'a>>,
    open: Vec<Node<'a, 'a>>,
    /// Of the shared elements that have been visited.
    heights: HashMap<Node<'a, 'a>, usize>,
    elements: usize,
    bytes: usize,
}

impl<'a> Expansion<'a> {
    /// Returns how many levels the element has, itself included.
    fn visit(&mut self, element: Node<'a, 'a>) -> Result<usize> {
        self.open.push(element);
        self.elements += 1;
        self.bytes += element.attributes().map(|attribute| attribute.value().len()).sum::<usize>();
        self.bytes += element.text().map_or(0, str::len);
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

    fn check(&self, element: Node, below: usize) -> Result<()> {
        if self.open.len() + below > MAX_NESTING {
            let line = element.document().text_pos_at(element.range().start).row;
            bail!("line {line}: the nesting of elements and references is deeper than the limit of {MAX_NESTING}");
        }
        ensure!(self.elements <= MAX_ELEMENTS, "it has more elements than the limit of {MAX_ELEMENTS}");
        ensure!(
            self.bytes <= MAX_BYTES,
            "with its <use> copies it is larger than the limit of {} MiB",
            MAX_BYTES >> 20
        );
        Ok(())
    }

    /// A link that leads back to itself leads nowhere.
    fn target(&self, link: &str) -> Option<Node<'a, 'a>> {
        let id = link.trim_matches([' ', '"', '\'']).strip_prefix('#')?;
        self.by_id.get(id).copied().filter(|target| !self.open.contains(target))
    }
}
