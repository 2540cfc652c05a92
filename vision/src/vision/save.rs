//! The saved form of a [`Vision`].
//!
//! Version 1, after the magic and the version byte: the grid; whether diagonals are sealed; the masks of walls, brush
//! and each level; each team's number, sources and explored mask; the viewers; the units; a CRC-32.

use super::Vision;
use crate::codec::{Reader, Writer};
use crate::error::{Error, Result};
use crate::map::{Layer, Map};
use crate::viewer::{Cone, Team, UnitId, Viewer, ViewerId};

const MAGIC: &[u8] = b"EMBRASURE FOG\n";
const VERSION: u8 = 1;

impl Vision {
    /// The map, viewers, units, sharing and explored cells as bytes that every later release can [`load`](Self::load).
    /// Equal states give equal bytes.
    pub fn save(&self) -> Vec<u8> {
        let mut out = Writer::new(MAGIC, VERSION);
        write_map(&mut out, &self.map);
        out.count(self.teams.in_use().count());
        for team in self.teams.in_use() {
            out.byte(team.0);
            out.count(self.teams.sources(team).len());
            self.teams.sources(team).iter().for_each(|source| out.byte(source.0));
            out.mask(&self.sight(team).explored);
        }
        let mut viewers: Vec<_> = self.viewers().collect();
        viewers.sort_unstable_by_key(|(id, _)| *id);
        out.count(viewers.len());
        for (id, viewer) in viewers {
            out.number(id.0);
            write_viewer(&mut out, viewer);
        }
        out.count(self.units.positions.len());
        for (id, position) in &self.units.positions {
            out.number(id.0);
            out.floats(*position);
        }
        out.finish()
    }

    /// Restores what [`save`](Self::save) wrote and updates it once, so all that is in sight has just entered it.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        let mut input = Reader::open(bytes, MAGIC, VERSION)?;
        let mut vision = Self::new(read_map(&mut input)?);
        for _ in 0..input.count(256)? {
            let team = Team(input.byte()?);
            let sources = (0..input.count(255)?).map(|_| input.byte().map(Team)).collect::<Result<Vec<_>>>()?;
            if !sources.is_sorted_by(|a, b| a < b) || sources.contains(&team) {
                return Err(Error::Damaged("a team's allies are out of order"));
            }
            vision.teams.restore(team, sources, input.mask(&vision.map.grid)?);
        }
        for _ in 0..input.count(Self::MAX_VIEWERS)? {
            vision.set_viewer(ViewerId(input.number()?), read_viewer(&mut input)?)?;
        }
        for _ in 0..input.number()? {
            vision.set_unit(UnitId(input.number()?), input.floats()?)?;
        }
        input.finish()?;
        vision.update();
        Ok(vision)
    }
}

fn write_map(out: &mut Writer, map: &Map) {
    out.grid(&map.grid);
    out.flag(map.seals_diagonals);
    out.mask(&map.walls.planes[0]);
    out.mask(&map.brush.planes[0]);
    out.count(map.above.len());
    map.above.iter().for_each(|layer| out.mask(&layer.planes[0]));
}

fn read_map(input: &mut Reader) -> Result<Map> {
    let (grid, seals_diagonals) = (input.grid()?, input.flag()?);
    let (walls, brush) = (Layer::new(input.mask(&grid)?), Layer::new(input.mask(&grid)?));
    let mut above: Vec<Layer> = Vec::new();
    for _ in 0..input.count(Map::MAX_LEVEL.into())? {
        let cells = input.mask(&grid)?;
        let mut unsupported = above.last().map(|below| below.planes[0].clone());
        unsupported.iter_mut().for_each(|below| below.merge(&cells, |below, cells| cells & !below));
        if cells.count() == 0 || unsupported.is_some_and(|cells| cells.count() > 0) {
            return Err(Error::Damaged("its height levels contradict each other"));
        }
        above.push(Layer::new(cells));
    }
    Ok(Map { grid, walls, brush, above, seals_diagonals })
}

fn write_viewer(out: &mut Writer, viewer: &Viewer) {
    out.byte(viewer.team.0);
    out.floats([viewer.position[0], viewer.position[1], viewer.radius]);
    out.flag(viewer.sees_over_walls);
    out.byte(viewer.elevation);
    out.flag(viewer.cone.is_some());
    if let Some(Cone { facing: [x, z], angle }) = viewer.cone {
        out.floats([x, z, angle]);
    }
}

fn read_viewer(input: &mut Reader) -> Result<Viewer> {
    let (team, [x, z, radius]) = (Team(input.byte()?), input.floats()?);
    let (sees_over_walls, elevation) = (input.flag()?, input.byte()?);
    let cone = input.flag()?.then(|| input.floats()).transpose()?.map(|[x, z, angle]| Cone { facing: [x, z], angle });
    Ok(Viewer { team, position: [x, z], radius, cone, sees_over_walls, elevation })
}
