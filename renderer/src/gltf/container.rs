//! From a file's bytes to its document and its binary chunk.

use serde_json::Value;

use super::json::JsonRoot;

pub(super) fn parse(bytes: &[u8]) -> Result<(JsonRoot, Option<&[u8]>), String> {
    let (text, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let root: JsonRoot = serde_json::from_slice(text).or_else(|_| parse_slowly(text))?;
    match &root.asset {
        None => Err("is not a glTF file: it has no \"asset\"".into()),
        Some(asset) => check_version(&asset.version).map(|()| (root, binary)),
    }
}

fn check_version(version: &str) -> Result<(), String> {
    if version.starts_with(['0', '1']) { Err(format!("is glTF {version}; export it again as glTF 2")) } else { Ok(()) }
}

/// Takes what scripts write, such as `3.0` for an index and `null` for a key that is left out, and names any
/// key at fault.
fn parse_slowly(text: &[u8]) -> Result<JsonRoot, String> {
    fn tidy(value: &mut Value) {
        match value {
            Value::Array(list) => list.iter_mut().for_each(tidy),
            Value::Object(keys) => {
                keys.retain(|_, value| !value.is_null());
                keys.values_mut().for_each(tidy);
            }
            Value::Number(number) => {
                let whole = number.as_f64().filter(|it| it.fract() == 0.0 && (0.0..1e15).contains(it));
                whole.into_iter().for_each(|whole| *number = (whole as u64).into());
            }
            _ => {}
        }
    }
    let mut value: Value = serde_json::from_str(String::from_utf8_lossy(text).trim_end_matches('\0'))
        .map_err(|error| format!("is not a whole glTF or GLB file: {error}"))?;
    check_version(value["asset"]["version"].as_str().unwrap_or_default())?;
    tidy(&mut value);
    serde_path_to_error::deserialize(value).map_err(|error| format!("is not valid glTF: {error}"))
}

fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let cut_short = || format!("is not a whole GLB file: it is truncated after {} bytes", bytes.len());
    let word = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let (version, length) = word(bytes, 4).zip(word(bytes, 8)).ok_or_else(cut_short)?;
    if version != 2 {
        return Err(format!("is a GLB file of version {version}; export it again as glTF 2"));
    }
    let chunks = bytes.get(..length).ok_or_else(cut_short)?.get(12..);
    let (mut rest, mut text, mut binary) =
        (chunks.ok_or("is not a whole GLB file: its header gives no length")?, None, None);
    while let Some((header, body)) = rest.split_first_chunk::<8>() {
        let chunk;
        (chunk, rest) = word(header, 0).and_then(|length| body.split_at_checked(length)).ok_or_else(cut_short)?;
        match &header[4..] {
            b"JSON" => text = text.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
    }
    Ok((text.ok_or("is not a whole GLB file: it has no JSON chunk")?, binary))
}
