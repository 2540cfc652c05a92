//! Who looks, and for whom.

use crate::error::{Result, require};
use crate::grid::{Grid, LayerId};

/// A side whose viewers pool their sight. Every number is a team; an unused one sees nothing and costs nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Team(pub u8);

/// The game's own number for a viewer, such as an entity's bits. It stays valid across a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ViewerId(pub u64);

/// The game's own number for a tracked unit. It is independent of any [`ViewerId`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct UnitId(pub u64);

/// Something that sees, from the centre of the cell in which it stands. Off the map it sees nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewer {
    /// Who is given its sight.
    pub team: Team,
    /// World `[x, z]`.
    pub position: [f32; 2],
    /// In world units, so that sight is round on oblong cells.
    pub radius: f32,
    /// `None` sees all round.
    pub cone: Option<Cone>,
    /// Whether walls cast no shadow for it.
    pub sees_over_walls: bool,
    /// How many levels its eyes are above the ground on which it stands.
    pub elevation: u8,
    /// The layer on which it stands.
    pub layer: LayerId,
    /// Whether its radius and its cone's facing are in columns and rows rather than in world units.
    pub measures_in_cells: bool,
}

/// The directions in which a viewer looks. A cell is inside when its centre is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cone {
    /// The middle of the cone, as world `[x, z]` of any length.
    pub facing: [f32; 2],
    /// From edge to edge, in radians.
    pub angle: f32,
}

impl Viewer {
    /// A viewer on the ground that sees all round.
    pub fn new(team: Team, position: impl Into<[f32; 2]>, radius: f32) -> Self {
        let (position, layer) = (position.into(), LayerId::FIRST);
        Self {
            team,
            position,
            radius,
            cone: None,
            sees_over_walls: false,
            elevation: 0,
            layer,
            measures_in_cells: false,
        }
    }

    /// The same viewer at another position.
    #[must_use]
    pub fn at(self, position: impl Into<[f32; 2]>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// The same viewer on another layer.
    #[must_use]
    pub fn on(self, layer: LayerId) -> Self {
        Self { layer, ..self }
    }

    /// Takes its radius and its cone's facing as columns and rows, whatever their size in the world.
    #[must_use]
    pub fn in_cells(self) -> Self {
        Self { measures_in_cells: true, ..self }
    }

    /// Sees only within `angle` radians, edge to edge, about `facing`.
    #[must_use]
    pub fn with_cone(self, facing: impl Into<[f32; 2]>, angle: f32) -> Self {
        Self { cone: Some(Cone { facing: facing.into(), angle }), ..self }
    }

    /// Sees over walls, though not over higher ground.
    #[must_use]
    pub fn over_walls(self) -> Self {
        Self { sees_over_walls: true, ..self }
    }

    /// Sees as if it stood `levels` higher, as from a tower.
    #[must_use]
    pub fn elevated(self, levels: u8) -> Self {
        Self { elevation: levels, ..self }
    }

    /// Sees over walls and all ground. Brush still hides what is in it.
    #[must_use]
    pub fn flying(self) -> Self {
        self.over_walls().elevated(u8::MAX)
    }

    /// A cell's size in the units of its radius.
    pub(crate) fn cell_size(&self, grid: &Grid) -> [f32; 2] {
        if self.measures_in_cells { [1.0; 2] } else { grid.cell_size() }
    }

    pub(crate) fn check(&self) -> Result<()> {
        require(self.position.iter().all(|v| v.is_finite()), "a viewer's position", "finite")?;
        require(self.radius >= 0.0, "a viewer's radius", "0 or more")?;
        let Some(Cone { facing, angle }) = self.cone else { return Ok(()) };
        require(facing.iter().all(|v| v.is_finite()) && facing != [0.0; 2], "a cone's facing", "finite and not zero")?;
        require(angle >= 0.0, "a cone's angle", "0 or more")
    }
}
