//! The types of a SPIR-V module, as far as they decide what a variable takes from the pipeline.

use rustc_hash::FxHashMap;

use crate::gpu::BindingKind;

mod op {
    pub const TYPE_INT: u32 = 21;
    pub const TYPE_FLOAT: u32 = 22;
    pub const TYPE_VECTOR: u32 = 23;
    pub const TYPE_MATRIX: u32 = 24;
    pub const TYPE_IMAGE: u32 = 25;
    pub const TYPE_SAMPLED_IMAGE: u32 = 27;
    pub const TYPE_ARRAY: u32 = 28;
    pub const TYPE_STRUCT: u32 = 30;
    pub const TYPE_POINTER: u32 = 32;
    pub const CONSTANT: u32 = 43;
    pub const SPEC_CONSTANT: u32 = 50;
    pub const DECORATE: u32 = 71;
    pub const MEMBER_DECORATE: u32 = 72;
}

pub(super) mod decoration {
    pub const BUFFER_BLOCK: u32 = 3;
    pub const ARRAY_STRIDE: u32 = 6;
    pub const LOCATION: u32 = 30;
    pub const BINDING: u32 = 33;
    pub const SET: u32 = 34;
    pub const OFFSET: u32 = 35;
}

const TWO_DIMENSIONS: u32 = 1;
const BUFFER_DIMENSION: u32 = 5;

/// All that is known of a type. One that is not listed is opaque, and fits no binding.
#[derive(Clone, Copy, Default)]
pub(super) struct Type {
    /// In a block. Wider numbers need capabilities that are refused.
    pub bytes: u32,
    /// As an input.
    pub locations: u32,
    is_float: bool,
    /// Whether it is a plain 2D image, which makes a texture once it has a sampler.
    is_picture: bool,
    /// The one block that it is, or the image that it reads; `None` for an array of either.
    pub binds: Option<BindingKind>,
}

#[derive(Default)]
pub(super) struct Types {
    /// A pointer has the entry of what it points to.
    by_id: FxHashMap<u32, Type>,
    constants: FxHashMap<u32, u32>,
    decorations: FxHashMap<(u32, u32), u32>,
    member_offsets: FxHashMap<(u32, u32), u32>,
}

impl Types {
    pub fn get(&self, id: u32) -> Type {
        self.by_id.get(&id).copied().unwrap_or_default()
    }

    pub fn decoration(&self, id: u32, kind: u32) -> Option<u32> {
        self.decorations.get(&(id, kind)).copied()
    }

    /// Takes in an instruction. Decorations come before types, and types before what is made of them.
    pub fn note(&mut self, opcode: u32, operands: &[u32]) {
        match (opcode, operands) {
            (op::DECORATE, &[id, kind, ref value @ ..]) => {
                self.decorations.insert((id, kind), value.first().copied().unwrap_or(0));
            }
            (op::MEMBER_DECORATE, &[id, member, decoration::OFFSET, offset]) => {
                self.member_offsets.insert((id, member), offset);
            }
            (op::CONSTANT | op::SPEC_CONSTANT, &[_, id, value]) => _ = self.constants.insert(id, value),
            (_, &[id, ref rest @ ..]) => {
                let declared = self.declared(opcode, id, rest);
                self.by_id.extend(declared.map(|declared| (id, declared)));
            }
            _ => {}
        }
    }

    fn declared(&self, opcode: u32, id: u32, operands: &[u32]) -> Option<Type> {
        let repeated = |element: Type, count: u32, stride: u32| Type {
            bytes: stride.saturating_mul(count.saturating_sub(1)).saturating_add(element.bytes),
            locations: element.locations.saturating_mul(count),
            binds: None,
            ..element
        };
        Some(match (opcode, operands) {
            (op::TYPE_INT | op::TYPE_FLOAT, _) => {
                Type { bytes: 4, locations: 1, is_float: opcode == op::TYPE_FLOAT, ..Type::default() }
            }
            (op::TYPE_VECTOR, &[element, count]) => Type { locations: 1, ..repeated(self.get(element), count, 4) },
            (op::TYPE_MATRIX, &[column, count]) => {
                repeated(self.get(column), count, self.get(column).bytes.checked_next_power_of_two()?)
            }
            (op::TYPE_ARRAY, &[element, length]) => {
                // A length that is worked out from specialization constants counts as one.
                let count = self.constants.get(&length).copied().unwrap_or(1);
                repeated(self.get(element), count, self.decoration(id, decoration::ARRAY_STRIDE).unwrap_or(0))
            }
            (op::TYPE_STRUCT, members) => {
                let end = |(place, &member)| {
                    self.member_offsets.get(&(id, place)).unwrap_or(&0).saturating_add(self.get(member).bytes)
                };
                let is_storage = self.decoration(id, decoration::BUFFER_BLOCK).is_some();
                let binds = Some(if is_storage { BindingKind::Storage } else { BindingKind::Uniform });
                Type { bytes: (0..).zip(members).map(end).max().unwrap_or(0), binds, ..Type::default() }
            }
            // Neither arrayed nor multisampled, and read through a sampler.
            (op::TYPE_IMAGE, &[texel, BUFFER_DIMENSION, _, 0, 0, 1, ..]) if !self.get(texel).is_float => {
                Type { binds: Some(BindingKind::Texels), ..Type::default() }
            }
            (op::TYPE_IMAGE, &[texel, TWO_DIMENSIONS, _, 0, 0, 1, ..]) if self.get(texel).is_float => {
                Type { is_picture: true, ..Type::default() }
            }
            (op::TYPE_SAMPLED_IMAGE, &[image]) if self.get(image).is_picture => {
                Type { binds: Some(BindingKind::Texture), ..Type::default() }
            }
            (op::TYPE_SAMPLED_IMAGE, &[inner]) | (op::TYPE_POINTER, &[_, inner]) => self.get(inner),
            _ => return None,
        })
    }
}
