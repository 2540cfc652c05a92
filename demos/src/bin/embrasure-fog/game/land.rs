//! The ground that the game is played on. Server and client each build it, from the same recipe.

use std::f32::consts::TAU;

use anyhow::{Result, ensure};
use embrasure::glam::{IVec2, Vec2};
use embrasure_vision::{Cell, Grid, Map};

use super::gates::Gates;

/// The most cells along a side of a map file. The demo's meshes and routes set this limit, not its fog.
const MAX_SIDE: u32 = 1024;
const GENERATED_SIDE: u32 = 224;
const LEVEL_HEIGHT: f32 = 2.6;
pub const WATER_HEIGHT: f32 = -0.35;
/// The greatest rise across one cell that a unit can climb.
pub const STEEPEST_WALK: f32 = 0.8;
const FORT_CENTER: IVec2 = IVec2::new(112, 100);
const FORT_REACH: IVec2 = IVec2::new(7, 5);
/// One before the fort, and one out in the wilds.
const GATE_SITES: [IVec2; 2] = [IVec2::new(119, 108), IVec2::new(138, 103)];

/// What stands on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    Open,
    /// Water or a cliff: it stops units, but not sight.
    Impassable,
    Brush,
    Tree,
    /// A wall of a map file.
    Rock,
    Rampart,
    Door,
    /// The stonework of a gate.
    Gate,
}

/// Cells are a unit wide, from the world's origin.
pub struct Land {
    pub map: Map,
    /// The middle of the fort, on the generated map.
    pub fort: Option<Vec2>,
    /// `None` where there is no room for them.
    pub gates: Option<Gates>,
    /// The map file that it was made from.
    pub source: Option<Map>,
    covers: Vec<Cover>,
    /// At the cells' corners.
    heights: Vec<f32>,
}

impl Land {
    /// Plateaus with ramps, lakes, woods and brush about a fort.
    pub fn generated() -> Result<Self> {
        let mut land = Self::shaped(Map::new(Grid::new(GENERATED_SIDE, GENERATED_SIDE)?), terraced_height);
        land.fort = Some(FORT_CENTER.as_vec2() + 0.5);
        for cell in land.map.grid().cells() {
            let at = IVec2::new(cell.column as i32, cell.row as i32);
            let (center, corners) = (at.as_vec2() + 0.5, land.corner_heights(at));
            let (low, high) = corners.iter().fold((f32::MAX, f32::MIN), |(low, high), h| (low.min(*h), high.max(*h)));
            let (from_fort, wild) = (at - FORT_CENTER, wildness(center) > 0.3);
            let cover = match (from_fort.abs() - FORT_REACH).max_element() {
                0 if from_fort.y > 0 && from_fort.x.abs() <= 1 => Cover::Door,
                0 => Cover::Rampart,
                _ if high - low > STEEPEST_WALK || low < WATER_HEIGHT => Cover::Impassable,
                _ if wild && high - low < 0.2 && noise(center / 9.0, 3) > 0.76 => Cover::Tree,
                _ if wild && high - low < 0.2 && hash(at, 4) > 0.996 => Cover::Tree,
                _ if wild && low > -0.1 && noise(center / 6.0, 5) > 0.8 => Cover::Brush,
                _ => Cover::Open,
            };
            land.cover_with(cell, cover)?;
            land.map.set_level(cell, (land.height(center) / LEVEL_HEIGHT + 0.5) as u8)?;
        }
        land.build_gates(GATE_SITES)?;
        Ok(land)
    }

    /// A map's walls as rock, with brush scattered between them.
    pub fn from_map(walls: &Map) -> Result<Self> {
        let (width, height) = (walls.grid().width(), walls.grid().height());
        ensure!(
            width.max(height) <= MAX_SIDE,
            "the map is {width}x{height}, but this demo's limit is {MAX_SIDE} a side"
        );
        let is_wall = |at: IVec2| walls.is_wall(Cell::new(at.x as u32, at.y as u32));
        let mut land = Self::shaped(Map::new(Grid::new(width, height)?), |corner| {
            let inside = CORNERS.iter().filter(|&&step| is_wall(corner.as_ivec2() - step)).count();
            [0.0, 0.1, 0.3, 0.7, 1.3 + 1.4 * noise(corner / 3.0, 6)][inside]
        });
        for cell in walls.grid().cells() {
            let brush = noise(Vec2::from(land.map.grid().center_of(cell)) / 6.0, 5) > 0.86;
            land.cover_with(
                cell,
                if walls.is_wall(cell) {
                    Cover::Rock
                } else if brush {
                    Cover::Brush
                } else {
                    Cover::Open
                },
            )?;
        }
        ensure!(land.covers.contains(&Cover::Open), "the map has no open ground");
        land.source = Some(walls.clone());
        land.build_gates([land.size() / 2, land.size() / 5])?;
        Ok(land)
    }

    fn shaped(map: Map, height_at: impl Fn(Vec2) -> f32) -> Self {
        let (width, height) = (map.grid().width(), map.grid().height());
        let corners = (0..=height).flat_map(|z| (0..=width).map(move |x| Vec2::new(x as f32, z as f32)));
        let (covers, heights) = (vec![Cover::Open; (width * height) as usize], corners.map(height_at).collect());
        Self { map: map.sealing_diagonals(true), fort: None, gates: None, source: None, covers, heights }
    }

    /// Puts each gate on the clear and level ground that is nearest to where it is wanted.
    fn build_gates(&mut self, wanted: [IVec2; 2]) -> Result<()> {
        let is_site = |middle: &IVec2| {
            let is_level = |cell| {
                self.corner_heights(cell).iter().all(|height| (height - self.corner_height(*middle)).abs() < 0.05)
            };
            Gates::site(*middle).all(|cell| self.cover(cell) == Cover::Open && is_level(cell))
        };
        let sites: Vec<IVec2> = self.cells().filter(is_site).collect();
        let nearest = |wanted: IVec2, apart_from: Option<IVec2>| {
            let is_apart = |site: &IVec2| apart_from.is_none_or(|other| site.chebyshev_distance(other) > 12);
            sites.iter().copied().filter(is_apart).min_by_key(|site| site.distance_squared(wanted))
        };
        let first = nearest(wanted[0], None);
        self.gates = first.zip(nearest(wanted[1], first)).map(|pair| Gates(pair.into()));
        for cell in self.gates.into_iter().flat_map(|gates| gates.0).flat_map(Gates::stonework) {
            self.cover_with(Cell::new(cell.x as u32, cell.y as u32), Cover::Gate)?;
        }
        Ok(())
    }

    fn cover_with(&mut self, cell: Cell, cover: Cover) -> Result<()> {
        self.covers[(cell.row * self.map.grid().width() + cell.column) as usize] = cover;
        self.map
            .set_wall(cell, matches!(cover, Cover::Tree | Cover::Rock | Cover::Rampart | Cover::Door | Cover::Gate))?;
        Ok(self.map.set_brush(cell, cover == Cover::Brush)?)
    }

    pub fn size(&self) -> IVec2 {
        IVec2::new(self.map.grid().width() as i32, self.map.grid().height() as i32)
    }

    /// A cell's place in a list of them all, row by row; `None` off the map.
    pub fn index(&self, cell: IVec2) -> Option<usize> {
        let size = self.size();
        (cell.min_element() >= 0 && cell.cmplt(size).all()).then(|| (cell.y * size.x + cell.x) as usize)
    }

    pub fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        self.map.grid().cells().map(|cell| IVec2::new(cell.column as i32, cell.row as i32))
    }

    pub fn cover(&self, cell: IVec2) -> Cover {
        self.index(cell).map_or(Cover::Impassable, |index| self.covers[index])
    }

    /// The middle of the fort's door.
    pub fn door(&self) -> Option<Vec2> {
        self.fort.map(|fort| fort + Vec2::Y * FORT_REACH.y as f32)
    }

    /// The fort's corners.
    pub fn towers(&self) -> impl Iterator<Item = Vec2> + use<> {
        self.fort.into_iter().flat_map(|fort| CORNERS.map(|corner| fort + ((2 * corner - 1) * FORT_REACH).as_vec2()))
    }

    pub fn corner_height(&self, corner: IVec2) -> f32 {
        let corner = corner.clamp(IVec2::ZERO, self.size());
        self.heights[(corner.y * (self.size().x + 1) + corner.x) as usize]
    }

    fn corner_heights(&self, cell: IVec2) -> [f32; 4] {
        CORNERS.map(|step| self.corner_height(cell + step))
    }

    pub fn height(&self, at: Vec2) -> f32 {
        blend(self.corner_heights(at.floor().as_ivec2()), at - at.floor())
    }
}

const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];

fn blend([a, b, c, d]: [f32; 4], share: Vec2) -> f32 {
    let (near, far) = (a + (b - a) * share.x, c + (d - c) * share.x);
    near + (far - near) * share.y
}

pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// A number from 0 to 1 that depends only on the arguments.
pub fn hash(cell: IVec2, salt: u64) -> f32 {
    fastrand::Rng::with_seed(((cell.x as u64) << 40 ^ (cell.y as u64) << 16 ^ salt).wrapping_mul(0x9e37_79b9_7f4a_7c15))
        .f32()
}

/// An angle that depends only on the arguments.
pub fn turn(cell: IVec2, salt: u64) -> f32 {
    hash(cell, salt) * TAU
}

/// Smooth, from 0 to 1, with features about a unit apart.
pub fn noise(at: Vec2, salt: u64) -> f32 {
    // Turned, so that the lattice does not line up with the cells.
    let at = Vec2::new(0.8, 0.6).rotate(at);
    let corners = CORNERS.map(|step| hash(at.floor().as_ivec2() + step, salt));
    blend(corners, (at - at.floor()).map(|share| smoothstep(0.0, 1.0, share)))
}

/// 0 on the level ground about the fort, and 1 well away from it.
fn wildness(at: Vec2) -> f32 {
    smoothstep(9.0, 19.0, at.distance(FORT_CENTER.as_vec2()))
}

fn terraced_height(at: Vec2) -> f32 {
    let hills = 3.6 * noise(at / 34.0, 11) + 0.8 * noise(at / 11.0, 1) + 0.14 * noise(at / 3.0, 2) - 1.7;
    let levels = (hills * wildness(at)).min(2.0);
    // Each step is a cliff, except where this widens it into a ramp.
    let width = 0.035 + 0.35 * smoothstep(0.62, 0.74, noise(at / 13.0, 7));
    let steps: f32 = [0.5, 1.5].iter().map(|edge| smoothstep(edge - width, edge + width, levels)).sum();
    LEVEL_HEIGHT * steps - 1.2 * smoothstep(-0.45, -0.85, levels)
}
