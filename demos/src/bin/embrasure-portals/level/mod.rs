//! The places, as plain data: what they are built of, and the portals between them.
//!
//! Each place is a space of its own. They could overlap, but lie apart so that one fog map covers them all.

mod courtyard;
mod parts;
mod rooms;

use clap::ValueEnum;
use embrasure::glam::{Affine3A, Vec3, vec3};
use embrasure::{Color, MeshData, Pose, Result, Space, World};

pub use self::rooms::VAULT_AT;
use crate::physics::{Player, Solid};

pub const COURTYARD: Space = Space(0);
pub const CORRIDOR: Space = Space(1);
pub const MIRRORS: Space = Space(2);
pub const TUNNEL: Space = Space(3);
pub const HOUSE: Space = Space(4);
pub const VAULT: Space = Space(5);

/// Whether the light on a space's walls never changes, and is worked out once.
pub fn is_baked(space: Space) -> bool {
    ![COURTYARD, VAULT].contains(&space)
}

/// Whether a point is beyond the courtyard's walls, where no sight ever reaches.
pub fn is_skyline(space: Space, point: Vec3) -> bool {
    space == COURTYARD && point.x.abs().max(point.z.abs()) > courtyard::SIDE / 2.0 + 0.9
}

/// What a space is called.
pub fn name_of(space: Space) -> &'static str {
    match space {
        CORRIDOR => "The endless corridor",
        MIRRORS => "The hall of mirrors",
        TUNNEL => "The shrinking tunnel",
        HOUSE => "The house, inside",
        VAULT => "The dark vault",
        _ => "The courtyard",
    }
}

/// Somewhere to start.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Place {
    /// Between two portals that face each other
    Courtyard,
    /// A corridor whose ends are joined
    Corridor,
    /// A hall of mirrors
    Mirrors,
    /// Before a tunnel that shrinks whatever passes
    Tunnel,
    /// Before a house that is bigger inside
    House,
    /// Between a portal in the floor and one in the ceiling
    Fall,
    /// A dark room that the sun reaches through a portal
    Vault,
}

impl Place {
    pub fn player(self) -> Player {
        let from = |space, origin: Vec3, feet: Vec3, target: Vec3| Player::new(space, origin + feet, origin + target);
        match self {
            Self::Courtyard => from(COURTYARD, courtyard::SLAB, vec3(0.58, 0.0, 2.9), vec3(0.36, 1.52, 0.0)),
            Self::Corridor => from(CORRIDOR, rooms::CORRIDOR_AT, vec3(0.7, 0.0, 4.4), vec3(-0.2, 1.6, -6.0)),
            Self::Mirrors => from(MIRRORS, rooms::MIRRORS_AT, vec3(-1.9, 0.0, 3.6), vec3(3.0, 1.6, -1.2)),
            Self::Tunnel => from(COURTYARD, courtyard::TUNNEL_MOUTH, vec3(-0.5, 0.0, 4.2), vec3(-0.4, 1.8, 0.0)),
            Self::House => from(COURTYARD, courtyard::COTTAGE, vec3(-0.6, 0.0, 6.0), vec3(-0.2, 1.9, 2.0)),
            Self::Fall => from(COURTYARD, courtyard::PAVILION, vec3(0.0, 1.4, 0.3), vec3(0.0, 0.0, -0.3)),
            Self::Vault => from(VAULT, rooms::VAULT_AT, vec3(-3.0, 0.0, 0.9), vec3(1.4, 0.7, -3.5)),
        }
    }

    /// Where the player's two portals go on arrival, if they are part of the show.
    pub fn portals(self) -> Option<[(Space, Pose); 2]> {
        let outside = |pose| (COURTYARD, pose);
        match self {
            Self::Courtyard => Some(courtyard::slab_portals().map(outside)),
            Self::Fall => Some(courtyard::pavilion_portals().map(outside)),
            Self::Vault => Some([outside(courtyard::sunny_portal()), (VAULT, rooms::vault_portal())]),
            _ => None,
        }
    }
}

/// A straight way that a figure walks up and down.
#[derive(Clone, Copy)]
pub struct Beat {
    pub space: Space,
    /// It leads along this pose's +Z.
    pub start: Pose,
    /// In the figure's own units.
    pub length: f32,
    /// How far it has gone when the demo starts.
    pub head_start: f32,
}

/// Into the house, through the shrinking tunnel, and round the endless corridor.
pub fn beats() -> [Beat; 3] {
    let beat = |space, from: Vec3, toward: Vec3, length, head_start| {
        let start = Pose::at(from).turned((toward.x - from.x).atan2(toward.z - from.z), 0.0, 0.0);
        Beat { space, start, length, head_start }
    };
    let (mouth, lane) = (courtyard::TUNNEL_MOUTH + Vec3::X * 0.4, rooms::CORRIDOR_AT - Vec3::X * 0.9);
    [
        beat(COURTYARD, courtyard::COTTAGE + vec3(-5.0, 0.0, 6.5), courtyard::COTTAGE + Vec3::Z * 1.8, 10.5, 0.4),
        beat(COURTYARD, mouth + Vec3::Z * 2.5, mouth, 11.5, 2.5),
        beat(CORRIDOR, lane - Vec3::Z * 3.0, lane, 40.0, 1.0),
    ]
}

/// The texture on a surface.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pattern {
    Plain,
    /// Gives off its colour.
    Glow,
    Paving,
    Bricks,
    Panels,
    Planks,
    Chequer,
}

impl Pattern {
    pub const fn tinted(self, rgb: u32) -> Finish {
        Finish { pattern: self, color: Color::hex(rgb) }
    }
}

#[derive(Clone, Copy)]
pub struct Finish {
    pub pattern: Pattern,
    pub color: Color,
}

/// Something to look at, which nothing collides with.
pub struct Ornament {
    pub space: Space,
    /// With normals, which baking needs.
    pub shape: MeshData,
    pub transform: Affine3A,
    pub finish: Finish,
}

/// A light that is baked into the walls of its room.
pub struct Lamp {
    pub space: Space,
    pub position: Vec3,
    pub color: Color,
    /// The distance at which its light has halved.
    pub reach: f32,
}

pub struct Sign {
    pub space: Space,
    pub pose: Pose,
    pub text: &'static str,
    pub color: Color,
}

#[derive(Default)]
pub struct Level {
    /// The doorways, mirrors and lights. The rest is added once there is a GPU to hold it.
    pub world: World,
    pub solids: Vec<Solid>,
    /// The solids that show.
    pub blocks: Vec<(Solid, Finish)>,
    pub ornaments: Vec<Ornament>,
    pub lamps: Vec<Lamp>,
    pub signs: Vec<Sign>,
}

impl Level {
    pub fn new() -> Result<Self> {
        let mut level = Self::default();
        let outside = courtyard::build(&mut level)?;
        let corridor = rooms::corridor(&mut level)?;
        let mirrors = rooms::mirrors(&mut level)?;
        let [tunnel_start, tunnel_end] = rooms::tunnel(&mut level)?;
        let [front_door, back_door] = rooms::house(&mut level)?;
        let vault = rooms::vault(&mut level)?;
        let doorways = [
            (outside.corridor, corridor),
            (outside.mirrors, mirrors),
            (outside.vault, vault),
            (outside.wide_mouth, tunnel_start),
            (outside.narrow_mouth, tunnel_end),
            (outside.front_door, front_door),
            (outside.back_door, back_door),
        ];
        for (outer, inner) in doorways {
            level.world.link(outer, inner)?;
        }
        Ok(level)
    }
}
