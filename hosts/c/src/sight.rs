//! Who sees which cell.

use std::ffi::c_void;
use std::sync::RwLock;

use embrasure::fog::link_portals;
use embrasure_vision::{Cell, CellState, Grid, LayerId, Map, Team, Viewer, ViewerId, Vision};

use crate::error::{EmbResult, Failure, Result, guard};
use crate::fog::EmbGrid;
use crate::handles::{Handle, Shared, handle};
use crate::pointers::{Growing, put, put_all, read, slice};
use crate::values::EmbVec2;
use crate::world::EmbWorld;

/// Maps, the viewers on them, and what each team sees. It needs no GPU. Changes take effect in `emb_update_sight`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct EmbSight {
    id: u64,
}
handle!(EmbSight, RwLock<Vision>);

/// What a team knows of a cell.
#[repr(u8)]
#[derive(Clone, Copy, Default)]
pub enum EmbCellState {
    /// Never seen.
    #[default]
    Unexplored = 0,
    /// Seen before, but not now.
    Explored = 1,
    /// Seen now.
    Visible = 2,
}

/// What is in a cell. All zeroes is open ground.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbTerrain {
    /// A wall is seen, and hides what is behind it.
    pub wall: bool,
    /// Brush is seen only from the same patch of it.
    pub brush: bool,
    /// Up to 15. Ground above a viewer's level is hidden, and hides what is behind it.
    pub level: u8,
}

/// One layer: a floor or a space.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbMapDesc {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// Its cells.
    pub grid: EmbGrid,
    /// What is in each of them (open ground).
    pub terrain: *const EmbTerrain,
    /// Whether two walls that touch only at a corner stop sight between them.
    pub seal_diagonals: bool,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbMapDesc {}

/// Something that sees, from the centre of the cell in which it stands.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbViewerDesc {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// Where it stands.
    pub position: EmbVec2,
    /// How far it sees, in world units.
    pub radius: f32,
    /// The middle of its cone (it sees all round).
    pub facing: EmbVec2,
    /// That cone's radians, from edge to edge.
    pub angle: f32,
    /// Who is given its sight.
    pub team: u8,
    /// The layer on which it stands.
    pub layer: u8,
    /// How many levels its eyes are above the ground.
    pub elevation: u8,
    /// Whether walls cast no shadow for it.
    pub over_walls: bool,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbViewerDesc {}

unsafe fn described(desc: *const EmbMapDesc) -> Result<Map> {
    // SAFETY: the caller's promise.
    let desc = unsafe { read(desc) }?;
    let grid = Grid::new(desc.grid.columns, desc.grid.rows)?.placed(desc.grid.origin, desc.grid.cell_size())?;
    let count = if desc.terrain.is_null() { 0 } else { grid.width() as usize * grid.height() as usize };
    let mut map = Map::new(grid).sealing_diagonals(desc.seal_diagonals);
    // SAFETY: as above.
    for (cell, terrain) in grid.cells().zip(unsafe { slice("terrain", desc.terrain, count) }?) {
        map.set_level(cell, terrain.level)?;
        map.set_wall(cell, terrain.wall)?;
        map.set_brush(cell, terrain.brush)?;
    }
    Ok(map)
}

/// Makes a sight whose layer 0 is this map, unexplored for every team.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_create_sight(map: *const EmbMapDesc, sight: *mut EmbSight) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe { put(sight, || Ok(EmbSight::issue(RwLock::new(Vision::new(described(map)?))))) })
}

/// Destroys it.
#[unsafe(no_mangle)]
pub extern "C" fn emb_destroy_sight(sight: EmbSight) -> EmbResult {
    guard(|| sight.revoke().map(drop))
}

/// Adds a map as the next layer. Only portals join it to the others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_add_sight_layer(sight: EmbSight, map: *const EmbMapDesc, layer: *mut u8) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe { put(layer, || sight.change(|vision| Ok(vision.add_layer(described(map)?)?.0))) })
}

/// Changes one cell, as when a door opens.
#[unsafe(no_mangle)]
pub extern "C" fn emb_set_terrain(sight: EmbSight, layer: u8, column: u32, row: u32, terrain: EmbTerrain) -> EmbResult {
    guard(|| {
        sight.change(|vision| {
            let (mut layer, cell) = (vision.layer_mut(LayerId(layer))?, Cell::new(column, row));
            // Only this one can refuse its value, so a failure changes nothing.
            layer.set_level(cell, terrain.level)?;
            layer.set_wall(cell, terrain.wall)?;
            Ok(layer.set_brush(cell, terrain.brush)?)
        })
    })
}

/// Adds a viewer under an id of your own, or replaces it. One that stays in its cell is not cast again, so it is fine
/// to set every viewer on every tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_set_viewer(sight: EmbSight, id: u64, desc: *const EmbViewerDesc) -> EmbResult {
    guard(|| {
        // SAFETY: the caller's promise.
        let desc = unsafe { read(desc) }?;
        let mut viewer =
            Viewer::new(Team(desc.team), desc.position, desc.radius).on(LayerId(desc.layer)).elevated(desc.elevation);
        viewer.sees_over_walls = desc.over_walls;
        if desc.facing != EmbVec2::default() {
            viewer = viewer.with_cone(desc.facing, desc.angle);
        }
        sight.change(|vision| Ok(vision.set_viewer(ViewerId(id), viewer)?))
    })
}

/// Removes a viewer. What it explored stays explored.
#[unsafe(no_mangle)]
pub extern "C" fn emb_remove_viewer(sight: EmbSight, id: u64) -> EmbResult {
    let missing = || Failure(EmbResult::BadHandle, format!("there is no viewer {id}"));
    guard(|| sight.change(|vision| vision.remove_viewer(ViewerId(id)).map(drop).ok_or_else(missing)))
}

/// Starts or stops showing team `to` what the viewers of team `from` see. It applies at once, and goes one way.
#[unsafe(no_mangle)]
pub extern "C" fn emb_share_sight(sight: EmbSight, from: u8, to: u8, shared: bool) -> EmbResult {
    guard(|| {
        sight.change(|vision| {
            vision.share(Team(from), Team(to), shared);
            Ok(())
        })
    })
}

/// Casts again the viewers that moved or whose surroundings changed, on all cores.
///
/// Given a `world`, sight goes through up to four of its upright portals and mirrors from now on. Each space is the
/// layer of the same number, and a portal whose space has none is left out. With null they stay as they were.
#[unsafe(no_mangle)]
pub extern "C" fn emb_update_sight(sight: EmbSight, world: EmbWorld) -> EmbResult {
    guard(|| {
        sight.change(|vision| {
            let layers = vision.layers().len();
            let layer_of = |space: embrasure::Space, _| ((space.0 as usize) < layers).then_some(LayerId(space.0 as u8));
            if let Some(world) = world.given() {
                world.read(|named| Ok(link_portals(&named.world, vision, layer_of)?))?;
            }
            vision.update();
            Ok(())
        })
    })
}

/// Gives a team's `EmbCellState` for every cell of a layer, as `emb_update_fog` takes them. With null `cells` it gives
/// only their `count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_read_sight(
    sight: EmbSight,
    team: u8,
    layer: u8,
    cells: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> EmbResult {
    guard(|| {
        let states = sight.read(|vision| Ok(vision.layer(LayerId(layer))?.sight(Team(team)).to_bytes()))?;
        // SAFETY: the caller's promise.
        unsafe { put_all(&states, cells, capacity, count) }
    })
}

/// Gives what a team knows of one place. Off the map all is unexplored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_get_sight_at(
    sight: EmbSight,
    team: u8,
    layer: u8,
    position: EmbVec2,
    state: *mut EmbCellState,
) -> EmbResult {
    let look = |vision: &Vision| {
        Ok(match vision.layer(LayerId(layer))?.sight(Team(team)).state_at(position) {
            CellState::Unexplored => EmbCellState::Unexplored,
            CellState::Explored => EmbCellState::Explored,
            CellState::Visible => EmbCellState::Visible,
        })
    };
    // SAFETY: the caller's promise.
    guard(|| unsafe { put(state, || sight.read(look)) })
}

/// Gives all of it as bytes that every later release can load. With null `bytes` it gives only their `size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_save_sight(
    sight: EmbSight,
    bytes: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe { put_all(&sight.read(|vision| Ok(vision.save()))?, bytes.cast(), capacity, size) })
}

/// Makes a sight from what `emb_save_sight` gave. A damaged save is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_load_sight(bytes: *const c_void, size: usize, sight: *mut EmbSight) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        put(sight, || Ok(EmbSight::issue(RwLock::new(Vision::load(slice("bytes", bytes.cast(), size)?)?))))
    })
}
