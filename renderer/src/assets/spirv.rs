//! Reads from a SPIR-V module what it expects of the device and the pipeline, so that a mismatch is an error here
//! rather than undefined behaviour in the driver.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Error, Result};
use crate::gpu::{BindingKind, DeviceFeatures};

/// The values are SPIR-V's execution models.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Vertex = 0,
    Fragment = 4,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Reflection {
    /// Set, binding and kind.
    pub bindings: Vec<(u32, u32, BindingKind)>,
    /// A bit for the first location of each input.
    pub inputs: u32,
    /// The same for outputs.
    pub outputs: u32,
    pub pushes_constants: bool,
    pub replaces_depth: bool,
}

const HEADER_WORDS: usize = 5;
const DEPTH_REPLACING: u32 = 12;
const BUFFER_DIMENSION: u32 = 5;

mod op {
    pub const ENTRY_POINT: u32 = 15;
    pub const EXECUTION_MODE: u32 = 16;
    pub const CAPABILITY: u32 = 17;
    pub const TYPE_IMAGE: u32 = 25;
    pub const TYPE_SAMPLED_IMAGE: u32 = 27;
    pub const TYPE_POINTER: u32 = 32;
    pub const FUNCTION_END: u32 = 56;
    pub const VARIABLE: u32 = 59;
    pub const DECORATE: u32 = 71;
}

mod decoration {
    pub const BUFFER_BLOCK: u32 = 3;
    pub const LOCATION: u32 = 30;
    pub const BINDING: u32 = 33;
    pub const SET: u32 = 34;
}

mod storage {
    pub const UNIFORM_CONSTANT: u32 = 0;
    pub const INPUT: u32 = 1;
    pub const UNIFORM: u32 = 2;
    pub const OUTPUT: u32 = 3;
    pub const PUSH_CONSTANT: u32 = 9;
}

fn check_capability(capability: u32, enabled: DeviceFeatures) -> Result<()> {
    let needs = |feature, enabled| {
        if enabled { Ok(()) } else { Err(Error::MissingFeature { feature, needed_for: "a custom shader" }) }
    };
    match capability {
        // Matrix, Shader, SampledBuffer, ImageQuery and DerivativeControl need no feature.
        0 | 1 | 46 | 50 | 51 => Ok(()),
        32 => needs("shaderClipDistance", enabled.shader_clip_distance),
        35 | 52 => needs("sampleRateShading", enabled.sample_rate_shading),
        _ => Err(Error::Shader(format!(
            "it uses SPIR-V capability {capability}, which Embrasure does not know to be enabled"
        ))),
    }
}

impl Reflection {
    pub(super) fn read(words: &[u32], stage: Stage, enabled: DeviceFeatures) -> Result<Self> {
        let cut_short = || Error::Shader("the SPIR-V is cut short".into());
        let (mut decorations, mut pointees) = (FxHashMap::default(), FxHashMap::default());
        let (mut textures, mut found) = (FxHashSet::default(), Self::default());
        let (mut has_main, mut last_op, mut texel_buffers) = (false, 0, FxHashSet::default());
        let mut rest = words.get(HEADER_WORDS..).ok_or_else(cut_short)?;
        while let Some(&first) = rest.first() {
            let (instruction, after) = rest.split_at_checked((first as usize >> 16).max(1)).ok_or_else(cut_short)?;
            (rest, last_op) = (after, first & 0xffff);
            match (last_op, &instruction[1..]) {
                (op::CAPABILITY, &[capability]) => check_capability(capability, enabled)?,
                (op::ENTRY_POINT, &[model, _, name, 0, ..]) => {
                    has_main |= model == stage as u32 && name.to_le_bytes() == *b"main"
                }
                (op::EXECUTION_MODE, &[_, DEPTH_REPLACING]) => found.replaces_depth = true,
                (op::TYPE_IMAGE, &[id, _, BUFFER_DIMENSION, _, _, _, 1, ..]) => _ = texel_buffers.insert(id),
                (op::TYPE_SAMPLED_IMAGE, &[id, image]) if texel_buffers.contains(&image) => {
                    _ = texel_buffers.insert(id)
                }
                (op::DECORATE, &[id, kind, ref value @ ..]) => {
                    decorations.insert((id, kind), value.first().copied().unwrap_or(0));
                }
                (op::TYPE_SAMPLED_IMAGE, &[id, _]) => _ = textures.insert(id),
                (op::TYPE_POINTER, &[id, _, pointee]) => _ = pointees.insert(id, pointee),
                (op::VARIABLE, &[pointer, id, class, ..]) => {
                    let decorated = |id, kind| decorations.get(&(id, kind)).copied();
                    let location = decorated(id, decoration::LOCATION).and_then(|at| 1u32.checked_shl(at)).unwrap_or(0);
                    let pointee = pointees.get(&pointer).copied().unwrap_or(0);
                    found.pushes_constants |= class == storage::PUSH_CONSTANT;
                    let slot = match class {
                        storage::INPUT => {
                            found.inputs |= location;
                            continue;
                        }
                        storage::OUTPUT => {
                            found.outputs |= location;
                            continue;
                        }
                        storage::UNIFORM_CONSTANT if textures.contains(&pointee) => BindingKind::Texture,
                        storage::UNIFORM_CONSTANT if texel_buffers.contains(&pointee) => BindingKind::Texels,
                        storage::UNIFORM_CONSTANT => BindingKind::StorageImage,
                        storage::UNIFORM if decorated(pointee, decoration::BUFFER_BLOCK).is_none() => {
                            BindingKind::Uniform
                        }
                        _ => BindingKind::Storage,
                    };
                    if let Some(binding) = decorated(id, decoration::BINDING) {
                        found.bindings.push((decorated(id, decoration::SET).unwrap_or(0), binding, slot));
                    }
                }
                _ => {}
            }
        }
        if last_op != op::FUNCTION_END {
            return Err(cut_short());
        }
        if !has_main {
            return Err(Error::Shader(format!("the module has no {stage:?} entry point called main")));
        }
        Ok(found)
    }
}
