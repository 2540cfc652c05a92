//! Which of its clips a model in a scene file plays.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use embrasure::Model;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer};

use super::values::to_whole;

/// A moment of a clip. `embrasure view` plays on from there, over and over.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AnimationEntry {
    /// The clip's number, from 0, or its name; the first by default.
    #[schemars(with = "Option<ClipKey>")]
    pub clip: ClipKey,
    /// In seconds. Beyond the clip's ends the model holds still.
    pub time: f32,
}

/// A clip, by number or by name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClipKey {
    /// Its place among the model's clips.
    Number(u32),
    /// Its name.
    Name(String),
}

impl ClipKey {
    /// Its place among the clips of `model`.
    pub(super) fn find(&self, model: &Model) -> Result<usize> {
        let (place, count) = match self {
            Self::Number(number) => (*number as usize, model.clips().len()),
            Self::Name(name) => {
                let name = model.clip(name)?.name();
                return Ok(model.clips().iter().take_while(|clip| clip.name() != name).count());
            }
        };
        ensure!(count > 0, "the model has no clips");
        ensure!(place < count, "the model has no clip {place}; its clips are 0 to {}", count - 1);
        Ok(place)
    }
}

impl Default for ClipKey {
    fn default() -> Self {
        Self::Number(0)
    }
}

impl<'de> Deserialize<'de> for ClipKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NumberOrName;

        impl Visitor<'_> for NumberOrName {
            type Value = ClipKey;

            fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str("a clip's number or name")
            }

            fn visit_f64<E: Error>(self, number: f64) -> Result<ClipKey, E> {
                to_whole(number).map(ClipKey::Number)
            }

            fn visit_i64<E: Error>(self, number: i64) -> Result<ClipKey, E> {
                self.visit_f64(number as f64)
            }

            fn visit_u64<E: Error>(self, number: u64) -> Result<ClipKey, E> {
                self.visit_f64(number as f64)
            }

            fn visit_str<E: Error>(self, name: &str) -> Result<ClipKey, E> {
                Ok(ClipKey::Name(name.into()))
            }
        }

        deserializer.deserialize_any(NumberOrName)
    }
}

impl JsonSchema for ClipKey {
    fn schema_name() -> Cow<'static, str> {
        "Clip".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [{ "type": "integer", "minimum": 0 }, { "type": "string" }] })
    }
}
