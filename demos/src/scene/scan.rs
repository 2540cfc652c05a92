//! Walks a scene's text without building anything or recursing, to tell where each value is and what its key is.
//!
//! It judges no syntax: on a broken file it carries on as best it can, and the parser then reports the fault.

use std::ops::ControlFlow;

/// One step of a key such as `objects[3].model`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum KeyPart<'a> {
    Field(&'a str),
    Index(usize),
}

impl std::fmt::Display for KeyPart<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Field(name) => write!(out, ".{name:.60}"),
            Self::Index(index) => write!(out, "[{index}]"),
        }
    }
}

pub(super) fn parse_key(key: &str) -> Vec<KeyPart<'_>> {
    let steps = key.split(['.', '[']).filter(|step| !step.is_empty());
    steps
        .map(|step| {
            step.strip_suffix(']').and_then(|index| index.parse().ok()).map_or(KeyPart::Field(step), KeyPart::Index)
        })
        .collect()
}

pub(super) struct Value<'a> {
    pub key: &'a [KeyPart<'a>],
    /// Where its field's name starts, or in a list where it does.
    pub offset: usize,
    /// All of a number, word or quoted string; the bracket that opens a list or an object.
    pub token: &'a str,
}

/// Visits each value in the order of the text, until `visit` breaks.
pub(super) fn scan<T>(text: &str, mut visit: impl FnMut(Value) -> ControlFlow<T>) -> Option<T> {
    let mut key = Vec::new();
    let (mut expects_name, mut name_offset) = (false, None);
    for (offset, token) in tokens(text) {
        match (token, key.last_mut()) {
            (":", _) => {}
            (",", Some(KeyPart::Index(index))) => *index += 1,
            (",", _) => expects_name = true,
            ("]" | "}", _) => {
                key.pop();
                expects_name = false;
            }
            (_, Some(KeyPart::Field(name))) if expects_name => {
                *name = token.trim_matches(['"', '\'']);
                (expects_name, name_offset) = (false, Some(offset));
            }
            _ => {
                let value = Value { key: &key, offset: name_offset.take().unwrap_or(offset), token };
                if let ControlFlow::Break(result) = visit(value) {
                    return Some(result);
                }
                expects_name = token == "{";
                match token {
                    "{" => key.push(KeyPart::Field("")),
                    "[" => key.push(KeyPart::Index(0)),
                    _ => {}
                }
            }
        }
    }
    None
}

/// Each token with its offset, leaving out space and comments.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_space = |c: char| c.is_whitespace() || c == '\u{feff}';
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(is_space);
            let (length, is_comment) = match rest.as_bytes() {
                [] => return None,
                [b'/', b'/', ..] => (rest.find(['\n', '\r', '\u{2028}', '\u{2029}']), true),
                [b'/', b'*', ..] => (rest[2..].find("*/").map(|end| end + 4), true),
                [b'{' | b'}' | b'[' | b']' | b',' | b':' | b'/', ..] => (Some(1), false),
                [b'"' | b'\'', ..] => (string_length(rest.as_bytes()), false),
                _ => (rest.find(|c| is_space(c) || matches!(c, '{' | '}' | '[' | ']' | ',' | ':' | '/')), false),
            };
            let (offset, token) = (text.len() - rest.len(), &rest[..length.unwrap_or(rest.len())]);
            rest = &rest[token.len()..];
            if !is_comment {
                return Some((offset, token));
            }
        }
    })
}

/// The length of the string that `bytes` starts with, quotes included.
fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    while *bytes.get(at)? != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}
