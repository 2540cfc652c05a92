//! Reads from a SPIR-V module what it expects of the device and the pipeline, so that a mismatch is an error here
//! rather than undefined behaviour in the driver.

mod types;

use std::fmt;

use rustc_hash::FxHashSet;

use self::types::{Types, decoration};
use crate::error::{Error, Result};
use crate::gpu::{BindingKind, DeviceFeatures};

/// The values are SPIR-V's execution models.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Vertex = 0,
    Fragment = 4,
}

impl fmt::Display for Stage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if *self == Self::Vertex { "vertex" } else { "fragment" })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Reflection {
    /// Set, binding and kind; `None` for a kind that no pipeline has, such as a cube map or an array of blocks.
    pub bindings: Vec<(u32, u32, Option<BindingKind>)>,
    /// A bit for each location of a vertex stage's inputs, or for the first of each of a fragment stage's.
    pub inputs: u32,
    /// A bit for each location of a fragment stage's outputs, or for the first of each of a vertex stage's.
    pub outputs: u32,
    pub push_bytes: u32,
    pub replaces_depth: bool,
}

const HEADER_WORDS: usize = 5;
const DEPTH_REPLACING: u32 = 12;
/// The locations that a mask has bits for, which is as many as any desktop device has.
const MAX_LOCATIONS: u32 = 32;

mod op {
    pub const ENTRY_POINT: u32 = 15;
    pub const EXECUTION_MODE: u32 = 16;
    pub const CAPABILITY: u32 = 17;
    pub const FUNCTION_END: u32 = 56;
    pub const VARIABLE: u32 = 59;
    pub const STORE: u32 = 62;
    pub const COPY_MEMORY: u32 = 63;
    pub const ACCESS_CHAIN: u32 = 65;
    pub const IN_BOUNDS_ACCESS_CHAIN: u32 = 66;
    pub const ATOMIC_STORE: u32 = 228;
    pub const ATOMIC_EXCHANGE: u32 = 229;
    pub const ATOMIC_XOR: u32 = 242;
}

mod storage {
    pub const INPUT: u32 = 1;
    pub const OUTPUT: u32 = 3;
    pub const PUSH_CONSTANT: u32 = 9;
    pub const STORAGE_BUFFER: u32 = 12;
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
            "it uses SPIR-V capability {capability}, which needs a feature that Embrasure does not enable; \
             keep to core GLSL 4.50 with 32-bit numbers"
        ))),
    }
}

impl Reflection {
    pub(super) fn read(words: &[u32], stage: Stage, enabled: DeviceFeatures) -> Result<Self> {
        let cut_short = || Error::Shader(format!("the SPIR-V of its {stage} stage is cut short"));
        let (mut types, mut found, mut into_buffers) = (Types::default(), Self::default(), FxHashSet::default());
        let (mut has_main, mut last_op) = (false, 0);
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
                (op::VARIABLE, &[pointer, id, class, ..]) => {
                    found.add_variable(&types, stage, [pointer, id, class])?;
                    into_buffers.extend(types.decoration(id, decoration::BINDING).map(|_| id));
                }
                (op::ACCESS_CHAIN | op::IN_BOUNDS_ACCESS_CHAIN, &[_, id, base, ..]) if into_buffers.contains(&base) => {
                    into_buffers.insert(id);
                }
                (op::STORE | op::COPY_MEMORY | op::ATOMIC_STORE, &[pointer, ..])
                | (op::ATOMIC_EXCHANGE..=op::ATOMIC_XOR, &[_, _, pointer, ..])
                    if into_buffers.contains(&pointer) =>
                {
                    return Err(Error::Shader(format!("its {stage} stage writes to a buffer, but all are read-only")));
                }
                (opcode, operands) => types.note(opcode, operands),
            }
        }
        if last_op != op::FUNCTION_END {
            return Err(cut_short());
        }
        if !has_main {
            return Err(Error::Shader(format!(
                "the module given as its {stage} stage has no {stage} entry point called main"
            )));
        }
        Ok(found)
    }

    fn add_variable(&mut self, types: &Types, stage: Stage, [pointer, id, class]: [u32; 3]) -> Result<()> {
        let pointee = types.get(pointer);
        if let Some(first) = types.decoration(id, decoration::LOCATION) {
            let last = first.saturating_add(pointee.locations.max(1) - 1);
            if last >= MAX_LOCATIONS {
                let why = format!("its {stage} stage uses location {last}, but they end at {}", MAX_LOCATIONS - 1);
                return Err(Error::Shader(why));
            }
            match class {
                storage::INPUT if stage == Stage::Vertex => (first..=last).for_each(|at| self.inputs |= 1 << at),
                storage::INPUT => self.inputs |= 1 << first,
                storage::OUTPUT if stage == Stage::Fragment => (first..=last).for_each(|at| self.outputs |= 1 << at),
                storage::OUTPUT => self.outputs |= 1 << first,
                _ => {}
            }
        }
        if class == storage::PUSH_CONSTANT {
            self.push_bytes = self.push_bytes.max(pointee.bytes);
        }
        if let Some(binding) = types.decoration(id, decoration::BINDING) {
            let kind =
                pointee.binds.map(|kind| if class == storage::STORAGE_BUFFER { BindingKind::Storage } else { kind });
            self.bindings.push((types.decoration(id, decoration::SET).unwrap_or(0), binding, kind));
        }
        Ok(())
    }
}
