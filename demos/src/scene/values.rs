//! The values that JSON has no type for.

use std::borrow::Cow;

use embrasure::Color;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// An sRGB colour, written `#rrggbb` or `#rrggbbaa`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HexColor(pub Color);

impl<'de> Deserialize<'de> for HexColor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let [red, green, blue, alpha] = match digits.map(|digits| (digits.len(), u32::from_str_radix(digits, 16))) {
            Some((6, Ok(rgb))) => (rgb << 8 | 0xff).to_be_bytes(),
            Some((8, Ok(rgba))) => rgba.to_be_bytes(),
            _ => return Err(Error::custom(format_args!("\"{text:.40}\" is not a colour; write #rrggbb or #rrggbbaa"))),
        };
        Ok(Self(Color::rgba8(red, green, blue, alpha)))
    }
}

impl JsonSchema for HexColor {
    fn schema_name() -> Cow<'static, str> {
        "Color".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "pattern": "^#[0-9a-fA-F]{6}([0-9a-fA-F]{2})?$" })
    }
}

/// Reads a whole number, also where a script wrote it as `8.0`.
pub(super) fn whole<'de, D: Deserializer<'de>, T: TryFrom<i64>>(deserializer: D) -> Result<T, D::Error> {
    to_whole(f64::deserialize(deserializer)?)
}

pub(super) fn whole_pair<'de, D: Deserializer<'de>, T: TryFrom<i64>>(deserializer: D) -> Result<[T; 2], D::Error> {
    let [first, second] = <[f64; 2]>::deserialize(deserializer)?;
    Ok([to_whole(first)?, to_whole(second)?])
}

pub(super) fn to_whole<T: TryFrom<i64>, E: Error>(number: f64) -> Result<T, E> {
    match T::try_from(number as i64) {
        _ if number.fract() != 0.0 => Err(E::custom(format_args!("{number} is not a whole number"))),
        Ok(whole) => Ok(whole),
        Err(_) if number < 0.0 => Err(E::custom(format_args!("{number} is below 0"))),
        Err(_) => Err(E::custom(format_args!("{number} is far past the limit"))),
    }
}

/// Reads one number as three. An untagged enum would do, but its errors say nothing.
pub(super) fn scale<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[f32; 3], D::Error> {
    struct Scale;

    impl<'de> Visitor<'de> for Scale {
        type Value = [f32; 3];

        fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
            out.write_str("a number, or a list of three")
        }

        fn visit_f64<E: Error>(self, all: f64) -> Result<[f32; 3], E> {
            Ok([all as f32; 3])
        }

        fn visit_i64<E: Error>(self, all: i64) -> Result<[f32; 3], E> {
            Ok([all as f32; 3])
        }

        fn visit_u64<E: Error>(self, all: u64) -> Result<[f32; 3], E> {
            Ok([all as f32; 3])
        }

        fn visit_seq<A: SeqAccess<'de>>(self, each: A) -> Result<[f32; 3], A::Error> {
            Deserialize::deserialize(SeqAccessDeserializer::new(each))
        }
    }

    deserializer.deserialize_any(Scale)
}

pub(super) fn scale_schema(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({ "anyOf": [{ "type": "number" }, generator.subschema_for::<[f32; 3]>()] })
}
