//! For an engine that owns the Vulkan device, and lets Embrasure record into its command buffers.
//!
//! Nothing here submits, waits or touches a queue. `docs/embedding.md` covers ownership, synchronization, colour
//! spaces and conventions.

pub use crate::assets::{HostAttribute, HostMesh, HostTexture};
pub use crate::gpu::{DeviceFeatures, MemoryAllocator, MemoryBlock, MemoryLocation, MemoryRequest, PassLayout};
pub use crate::pass::mesh::{LampBinding, LampUniform, LightInView};
pub use crate::plan::{OutlineDraw, OutlinePaint, Phase};
pub use crate::renderer::{
    HostDepth, HostDevice, HostScope, PassRole, PlanTarget, Prepared, PreparedFog, Renderer, Step, Target, View,
    ViewPlan,
};
