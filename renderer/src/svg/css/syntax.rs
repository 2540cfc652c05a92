//! Splits CSS into rules and declarations. As CSS asks, a broken one takes none of its neighbours with it.

use std::borrow::Cow;

#[derive(Clone)]
pub(super) struct Declaration {
    /// In lower case, unless it is a custom property.
    pub name: String,
    pub value: String,
    pub important: bool,
}

/// The bytes outside strings, each with its place and how many brackets are around it.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, u8, usize)> {
    let (mut quote, mut escaped, mut depth) = (None, false, 0_usize);
    text.bytes().enumerate().filter_map(move |(place, byte)| {
        match (std::mem::take(&mut escaped), quote, byte) {
            (true, ..) => {}
            (_, _, b'\\') => escaped = true,
            (_, Some(open), _) => quote = (byte != open).then_some(open),
            (_, None, b'"' | b'\'') => quote = Some(byte),
            (_, None, _) => {
                depth = depth.saturating_sub(usize::from(b")]}".contains(&byte)));
                let around = depth;
                depth += usize::from(b"([{".contains(&byte));
                return Some((place, byte, around));
            }
        }
        None
    })
}

/// The place of the first of these bytes that is outside strings and brackets.
pub(super) fn find(text: &str, wanted: &[u8]) -> Option<usize> {
    unquoted(text).find(|(_, byte, depth)| *depth == 0 && wanted.contains(byte)).map(|(place, ..)| place)
}

pub(super) fn split(text: &str, separator: u8) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = find(text, &[separator]);
        rest = end.map(|end| &text[end + 1..]);
        Some(text[..end.unwrap_or(text.len())].trim())
    })
}

pub(super) fn without_comments(text: &str) -> Cow<'_, str> {
    if !text.contains("/*") {
        return text.into();
    }
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((start, ..)) =
        unquoted(rest).find(|&(place, byte, _)| byte == b'/' && rest[place..].starts_with("/*"))
    {
        kept.extend([&rest[..start], " "]);
        rest = rest[start + 2..].split_once("*/").map_or("", |(_, after)| after);
    }
    (kept + rest).into()
}

/// Each rule's prelude and block. The text has no comments.
pub(super) fn rules(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        text = text.trim_start();
        let open = find(text, if text.starts_with('@') { b"{;" } else { b"{" })?;
        let (prelude, rest) = text.split_at(open);
        let close = if rest.starts_with(';') { 0 } else { find(rest, b"}").unwrap_or(rest.len()) };
        text = rest.get(close + 1..).unwrap_or_default();
        Some((prelude.trim(), rest.get(1..close).unwrap_or_default()))
    })
}

/// The text has no comments.
pub(super) fn declarations(block: &str) -> impl Iterator<Item = Declaration> {
    split(block, b';').filter_map(|text| {
        let (name, value) = text.split_once(':').map(|(name, value)| (name.trim(), value))?;
        let flagged = value.rsplit_once('!').filter(|(_, flag)| flag.trim().eq_ignore_ascii_case("important"));
        Some(Declaration {
            name: if name.starts_with("--") { name.into() } else { name.to_ascii_lowercase() },
            value: flagged.map_or(value, |(value, _)| value).trim().into(),
            important: flagged.is_some(),
        })
    })
}
