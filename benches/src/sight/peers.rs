//! The same sight from other crates, each marking one reused array of cells, as its own examples do.

use coord_2d::{ICoord, UCoord};
use doryen_fov::{FovAlgorithm, FovRecursiveShadowCasting, MapData};
use embrasure_vision::{Cell, Map};
use shadowcast::vision_distance::Circle;

#[derive(Clone, Copy)]
pub enum Peer {
    /// Its recursive shadowcaster. Its restrictive one lights a square, not a circle.
    Doryen,
    Adam,
    Shadowcast,
}

impl Peer {
    pub const ALL: [Self; 3] = [Self::Doryen, Self::Adam, Self::Shadowcast];

    pub fn name(self) -> &'static str {
        match self {
            Self::Doryen => "doryen-fov",
            Self::Adam => "adam_fov_rs",
            Self::Shadowcast => "shadowcast",
        }
    }
}

pub struct PeerSight {
    /// doryen-fov's map is two plain arrays, which serve the others as well.
    cells: MapData,
    context: shadowcast::Context<u8>,
}

impl PeerSight {
    pub fn new(map: &Map) -> Self {
        let mut cells = MapData::new(map.grid().width() as usize, map.grid().height() as usize);
        cells.transparent = map.grid().cells().map(|cell| !map.is_wall(cell)).collect();
        Self { cells, context: shadowcast::Context::default() }
    }

    /// Returns whether each cell is seen, row by row.
    pub fn update(&mut self, peer: Peer, viewers: &[Cell], radius: u32) -> &[bool] {
        self.cells.fov.fill(false);
        let (width, size) = (self.cells.width, [self.cells.width as u32, self.cells.height as u32]);
        let index = |x: i32, y: i32| y as usize * width + x as usize;
        for viewer in viewers {
            let (x, y) = (viewer.column as i32, viewer.row as i32);
            let MapData { transparent, fov, .. } = &mut self.cells;
            match peer {
                Peer::Doryen => {
                    let mut caster = FovRecursiveShadowCasting::new();
                    caster.compute_fov(&mut self.cells, x as usize, y as usize, radius as usize, true);
                }
                Peer::Adam => {
                    let blocks = |at: adam_fov_rs::IVec2| !transparent[index(at.x, at.y)];
                    adam_fov_rs::compute_fov([x, y], radius as usize, size, blocks, |at| fov[index(at.x, at.y)] = true);
                }
                Peer::Shadowcast => {
                    let eye = ICoord::new(x, y);
                    let grid = Opacity { size: UCoord::new(size[0], size[1]), eye, radius };
                    let mark = |at: ICoord, _, _| fov[index(at.x, at.y)] = true;
                    self.context.for_each_visible(eye, &grid, transparent, Circle::new(radius), 1, mark);
                }
            }
        }
        &self.cells.fov
    }
}

/// shadowcast scans on to the map's edge whatever the range, so what lies beyond the range is shown to it as walls.
struct Opacity {
    size: UCoord,
    eye: ICoord,
    radius: u32,
}

impl shadowcast::InputGrid for Opacity {
    type Grid = Vec<bool>;
    type Opacity = u8;

    fn size(&self, _: &Vec<bool>) -> UCoord {
        self.size
    }

    fn get_opacity(&self, transparent: &Vec<bool>, at: ICoord) -> u8 {
        let beyond = at.x.abs_diff(self.eye.x).max(at.y.abs_diff(self.eye.y)) > self.radius;
        (beyond || !transparent[at.y as usize * self.size.width() as usize + at.x as usize]).into()
    }
}
