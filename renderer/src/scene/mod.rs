//! What a program describes: a camera, objects, lights, portals and the frame that shows them. No Vulkan.

mod air;
mod billboard;
mod camera;
pub(crate) mod fog;
pub(crate) mod fog_bands;
mod frame;
mod lamp;
mod light;
pub(crate) mod model;
mod object;
mod outline;
mod portal;
mod pose;
mod space;
mod split;
mod trace;
mod travel;
mod world;
mod world_canvas;

pub use air::{Haze, Sky, ToneCurve};
pub use billboard::Billboard;
pub use camera::{Camera, DepthOrder, Ray};
pub use frame::{Frame, PortalLimits};
pub use lamp::{Lamp, LampId, LightLimits, Spot};
pub use light::{Lighting, PointLight, Sun};
pub use object::{Object, ObjectId, ShownIn};
pub use outline::Outline;
pub(crate) use outline::{Figure, Pieces};
pub(crate) use portal::{Face, Passage};
pub use portal::{Link, Portal};
pub use pose::Pose;
pub use space::Space;
pub(crate) use split::Shard;
pub use split::{Piece, Split};
pub use trace::Segment;
pub use travel::{Crossing, Traveller};
pub use world::World;
pub use world_canvas::{WorldCanvas, WorldCanvasId};

pub use crate::handle::PortalId;
