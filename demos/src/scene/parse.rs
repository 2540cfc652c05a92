//! From a scene's text to its types.

use std::ops::ControlFlow;

use anyhow::{Context, Error, Result};
use embrasure::{Lighting, Outline, World};
use embrasure_vision::{Grid, Vision};
use json5::ErrorCode;
use serde::Deserialize;
use serde_path_to_error::{Segment, Track};

use super::scan::KeyPart::{Field, Index};
use super::scan::{KeyPart, Value, scan};
use super::{MAX_NESTING, SceneFile, Source, VERSION};

/// The parser recurses, and an unoptimised build spends up to this much stack on each level.
const STACK_PER_LEVEL: usize = 32 << 10;
const BASE_STACK: usize = 256 << 10;

pub(super) fn parse(source: &Source) -> Result<SceneFile> {
    let nesting = screen(source)?;
    let parser = std::thread::Builder::new().stack_size(BASE_STACK + nesting * STACK_PER_LEVEL);
    std::thread::scope(|scope| {
        let parser = parser.spawn_scoped(scope, || deserialize(source)).context("cannot start the scene's parser")?;
        parser.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Refuses what must not reach the parser, before any memory is spent on it. Returns how deep the text nests.
fn screen(source: &Source) -> Result<usize> {
    let mut nesting = None;
    let refusal = scan(source.text(), |value| {
        let trailing = value.key.is_empty() && nesting.is_some();
        nesting = nesting.max(Some(value.key.len()));
        match trailing
            .then(|| "trailing characters after the scene's closing brace".into())
            .or_else(|| fault_of(&value))
        {
            Some(fault) => ControlFlow::Break(source.error_at(source.line_of(value.offset), value.key, fault)),
            None => ControlFlow::Continue(()),
        }
    });
    match (refusal, nesting) {
        (Some(refusal), _) => Err(refusal),
        (None, Some(nesting)) => Ok(nesting),
        (None, None) => Err(source.error("", "the file is empty; the least that a scene holds is {\"version\": 1}")),
    }
}

fn fault_of(&Value { key, token, .. }: &Value) -> Option<String> {
    let past = |index: usize, limit: usize, what| (index >= limit).then(|| format!("the limit is {limit} {what}"));
    match (key, token.parse::<f32>()) {
        ([], _) if token != "{" => Some("this is not a scene, which is a JSON object such as {\"version\": 1}".into()),
        _ if key.len() > MAX_NESTING => Some(format!("the nesting is deeper than the limit of {MAX_NESTING} levels")),
        (_, Ok(number)) if !number.is_finite() => Some(format!("{token:.30} is not a finite number of up to 3e38")),
        // Checked here, since the keys of a later version would be reported first.
        ([Field("version")], Ok(version)) if version != VERSION as f32 => {
            Some(format!("this release reads version {VERSION}, not version {version}"))
        }
        (&[Field("objects"), Index(index)], _) => past(index, World::MAX_OBJECTS, "objects"),
        (&[Field("portals"), Index(index)], _) => past(index, World::MAX_PORTALS, "portals"),
        (&[Field("portals"), _, Field("outline"), Index(index)], _) => past(index, Outline::MAX_POINTS, "points"),
        (&[Field("lights"), Field("points"), Index(index)], _) => {
            past(index, Lighting::MAX_POINT_LIGHTS, "point lights")
        }
        (&[Field("fog"), Field("viewers"), Index(index)], _) => past(index, Vision::MAX_VIEWERS, "viewers"),
        (&[Field("fog"), Field("rows"), Index(index)], _) => past(index, Grid::MAX_SIDE as usize, "rows"),
        _ => None,
    }
}

fn deserialize(source: &Source) -> Result<SceneFile> {
    json5::from_str(source.text()).map_err(|error| explain(source, &error))
}

/// Parses a second time to find the key, so that a sound file does not pay for tracking it.
fn explain(source: &Source, error: &json5::Error) -> Error {
    let (mut parser, mut track) = (json5::Deserializer::from_str(source.text()), Track::new());
    SceneFile::deserialize(serde_path_to_error::Deserializer::new(&mut parser, &mut track)).ok();
    let path = track.path();
    let key: Vec<KeyPart> = (path.iter())
        .map_while(|segment| match segment {
            Segment::Seq { index } => Some(Index(*index)),
            Segment::Map { key } => Some(Field(key)),
            Segment::Enum { .. } | Segment::Unknown => None,
        })
        .collect();

    let text = error.to_string();
    let bare = error.position().and_then(|at| text.strip_suffix(&format!(" at {at}"))).unwrap_or(&text);
    let (line, message) = match (error.code(), error.position()) {
        (Some(_), _) if bare.starts_with("EOF") => {
            (source.line_of(source.text().trim_end().len()), "the file ends too early; is it cut short?".into())
        }
        (Some(code), Some(at)) => {
            (at.line + 1, format!("{} at column {}", reworded(code).unwrap_or(bare), at.column + 1))
        }
        _ => {
            let repeated = bare
                .strip_prefix("duplicate field ")
                .and_then(|name| second_offset(source, &key, name.trim_matches('`')));
            let offset = repeated.unwrap_or_else(|| source.offset_of(&key));
            (source.line_of(offset), bare.replace(" field", " key").replace(" variant", " value"))
        }
    };
    source.error_at(line, &key, format_args!("{message:.600}"))
}

/// The parser speaks of brackets, where the fault is the kind or the length of a value.
fn reworded(code: ErrorCode) -> Option<&'static str> {
    match code {
        ErrorCode::ExpectedOpeningBrace => Some("expected an object"),
        ErrorCode::ExpectedOpeningBracket => Some("expected a list"),
        ErrorCode::ExpectedClosingBracket => Some("the list is too long: expected its closing bracket"),
        ErrorCode::ExpectedIdentifier => Some("expected a key, in straight quotes or none,"),
        _ => None,
    }
}

/// Where the object at `parent` has the key `name` for the second time.
fn second_offset(source: &Source, parent: &[KeyPart], name: &str) -> Option<usize> {
    let mut seen = false;
    scan(source.text(), |value| {
        let is_it = value.key.split_last() == Some((&Field(name), parent));
        if is_it && std::mem::replace(&mut seen, true) {
            ControlFlow::Break(value.offset)
        } else {
            ControlFlow::Continue(())
        }
    })
}
