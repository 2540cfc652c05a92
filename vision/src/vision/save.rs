//! The saved form of a [`Vision`].
//!
//! Version 1, after the magic and the version byte: the grid; whether diagonals are sealed; the masks of walls, brush
//! and each level; each team's number, sources and explored mask; the viewers; the units; a CRC-32.
//!
//! Version 2 starts with the number of layers, and has a map and its teams for each. A viewer and a unit end with
//! their layer, and a viewer then with whether it measures in cells. After the units come the links' depth and the
//! links. A game that needs none of this is saved as version 1.

use super::Vision;
use super::teams::Teams;
use crate::codec::{Reader, Writer};
use crate::error::{Error, Result};
use crate::grid::LayerId;
use crate::link::{LinkId, SightLink};
use crate::map::{CellSet, Map};
use crate::viewer::{Cone, Team, UnitId, Viewer, ViewerId};

const MAGIC: &[u8] = b"EMBRASURE FOG\n";
const VERSION: u8 = 2;

impl Vision {
    /// The maps, links, viewers, units, sharing and explored cells as bytes that every later release can
    /// [`load`](Self::load). Equal states give equal bytes.
    pub fn save(&self) -> Vec<u8> {
        let layered = self.maps.len() > 1
            || self.viewers().any(|(_, viewer)| viewer.measures_in_cells)
            || self.links().len() > 0
            || self.link_depth() != Self::DEFAULT_LINK_DEPTH;
        let mut out = Writer::new(MAGIC, if layered { 2 } else { 1 });
        let write_layer = |out: &mut Writer, layer: LayerId| layered.then(|| out.byte(layer.0));
        if layered {
            out.count(self.maps.len());
        }
        for (map, teams) in self.maps.iter().zip(&self.teams) {
            write_map(&mut out, map);
            write_teams(&mut out, teams);
        }
        let mut viewers: Vec<_> = self.viewers().collect();
        viewers.sort_unstable_by_key(|(id, _)| *id);
        out.count(viewers.len());
        for (id, viewer) in viewers {
            out.number(id.0);
            write_viewer(&mut out, viewer);
            write_layer(&mut out, viewer.layer);
            if layered {
                out.flag(viewer.measures_in_cells);
            }
        }
        out.count(self.units.positions.len());
        for (id, (layer, position)) in &self.units.positions {
            out.number(id.0);
            out.floats(*position);
            write_layer(&mut out, *layer);
        }
        if layered {
            out.byte(self.link_depth());
            out.count(self.links().len());
            for (id, link) in self.links() {
                out.number(id.0);
                link.write(&mut out);
            }
        }
        out.finish()
    }

    /// Restores what [`save`](Self::save) wrote and updates it once, so all that is in sight has just entered it.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        let mut input = Reader::open(bytes, MAGIC, VERSION)?;
        let layered = input.version() >= 2;
        let read_layer = |input: &mut Reader| if layered { input.byte().map(LayerId) } else { Ok(LayerId::FIRST) };
        let layers = if layered { input.count(Self::MAX_LAYERS)? } else { 1 };
        let mut vision = Self::new(read_map(&mut input)?);
        read_teams(&mut input, &mut vision.teams[0], &vision.maps[0])?;
        for index in 1..layers {
            vision.add_layer(read_map(&mut input)?)?;
            read_teams(&mut input, &mut vision.teams[index], &vision.maps[index])?;
            let (first, added) = (&vision.teams[0], &vision.teams[index]);
            if added.in_use().any(|team| added.sources(team) != first.sources(team)) {
                return Err(Error::Damaged("a team's allies differ between layers"));
            }
        }
        for _ in 0..input.count(Self::MAX_VIEWERS)? {
            let (id, viewer) = (ViewerId(input.number()?), read_viewer(&mut input)?.on(read_layer(&mut input)?));
            vision.set_viewer(id, Viewer { measures_in_cells: layered && input.flag()?, ..viewer })?;
        }
        for _ in 0..input.number()? {
            let (id, position) = (UnitId(input.number()?), input.floats()?);
            vision.layer_mut(read_layer(&mut input)?)?.set_unit(id, position)?;
        }
        if layered {
            vision.set_link_depth(input.byte()?);
            for _ in 0..input.count(Self::MAX_LINKS)? {
                vision.set_link(LinkId(input.number()?), SightLink::read(&mut input)?)?;
            }
        }
        input.finish()?;
        vision.update();
        Ok(vision)
    }
}

fn write_teams(out: &mut Writer, teams: &Teams) {
    out.count(teams.in_use().count());
    for team in teams.in_use() {
        out.byte(team.0);
        out.count(teams.sources(team).len());
        teams.sources(team).iter().for_each(|source| out.byte(source.0));
        out.mask(&teams.sight(team).explored);
    }
}

fn read_teams(input: &mut Reader, teams: &mut Teams, map: &Map) -> Result<()> {
    for _ in 0..input.count(256)? {
        let team = Team(input.byte()?);
        let sources = (0..input.count(255)?).map(|_| input.byte().map(Team)).collect::<Result<Vec<_>>>()?;
        if !sources.is_sorted_by(|a, b| a < b) || sources.contains(&team) {
            return Err(Error::Damaged("a team's allies are out of order"));
        }
        teams.restore(team, sources, input.mask(&map.grid)?);
    }
    Ok(())
}

fn write_map(out: &mut Writer, map: &Map) {
    out.grid(&map.grid);
    out.flag(map.seals_diagonals);
    out.mask(&map.walls.planes[0]);
    out.mask(&map.brush.planes[0]);
    out.count(map.above.len());
    map.above.iter().for_each(|cells| out.mask(&cells.planes[0]));
}

fn read_map(input: &mut Reader) -> Result<Map> {
    let (grid, seals_diagonals) = (input.grid()?, input.flag()?);
    let (walls, brush) = (CellSet::new(input.mask(&grid)?), CellSet::new(input.mask(&grid)?));
    let mut above: Vec<CellSet> = Vec::new();
    for _ in 0..input.count(Map::MAX_LEVEL.into())? {
        let cells = input.mask(&grid)?;
        let mut unsupported = above.last().map(|below| below.planes[0].clone());
        unsupported.iter_mut().for_each(|below| below.merge(&cells, |below, cells| cells & !below));
        if cells.count() == 0 || unsupported.is_some_and(|cells| cells.count() > 0) {
            return Err(Error::Damaged("its height levels contradict each other"));
        }
        above.push(CellSet::new(cells));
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
    Ok(Viewer { cone, sees_over_walls, elevation, ..Viewer::new(team, [x, z], radius) })
}
