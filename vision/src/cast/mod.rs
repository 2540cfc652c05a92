//! What one viewer sees.
//!
//! The quarters north and south of a viewer are swept by rows. Those east and west are swept the same way in the
//! transposed map, and stay transposed until a whole team's sight is merged. Each of the two is a *plane*, made of
//! *lines*.

mod brush;
mod cone;
mod ellipse;
mod eye;
mod patch;
mod sweep;
mod terrain;
mod through;
mod walker;

use self::ellipse::Outline;
pub(crate) use self::eye::Eye;
use self::patch::Patch;
use self::sweep::{Cuts, Sweep};
pub(crate) use self::terrain::Terrain;
use self::through::{Outlook, Tracer, Trail, WordLayout};
use crate::bits::in_plane;
use crate::grid::{Area, Cell, Grid};

/// The cells that one viewer sees in the directions of one plane.
#[derive(Clone, Default)]
pub(crate) struct Footprint {
    /// In that plane, about the viewer.
    pub patch: Patch,
    pub trail: Trail,
}

/// Working memory, reused from one viewer to the next.
#[derive(Default)]
pub(crate) struct Caster {
    outline: Outline,
    ground: Patch,
    sweep: sweep::Scratch,
    cuts: Cuts,
    tracer: Tracer,
    own_brush: brush::Flood,
}

impl Caster {
    pub fn cast(&mut self, terrain: &Terrain, eye: &Eye, plane: usize, footprint: &mut Footprint) {
        let (map, has_links) = (terrain.map(eye.layer), !terrain.faces.is_empty());
        let Footprint { patch: seen, trail } = footprint;
        trail.clear();
        // Through links, sight can go farther than the map is long.
        let farthest = if has_links { [Grid::MAX_SIDE - 1; 2] } else { [map.grid.width(), map.grid.height()] };
        self.outline.trace(eye.ellipse, farthest);
        let (center, min, max) =
            (in_plane(eye.cell, plane), in_plane(eye.area.min, plane), in_plane(eye.area.max, plane));
        let widest = self.outline.widest[plane];
        let area = Area {
            min: Cell::new(min.column.max(center.column.saturating_sub(widest)), min.row),
            max: Cell::new(max.column.min(center.column + widest), max.row),
        };
        let eye_level = eye.level(terrain);
        let higher = map.higher_than(eye_level);

        self.ground.reset(area);
        if !eye.sees_over_walls {
            self.ground.add(&map.walls.planes[plane]);
        }
        if let Some(higher) = higher {
            self.ground.add(&higher.planes[plane]);
        }
        seen.reset(area);
        let sweep = Sweep { blocked: &self.ground, center, plane, seals_diagonals: map.seals_diagonals };
        if has_links {
            let words = WordLayout { center: sweep.center_column(), width: self.ground.width as i64 };
            let words = sweep.is_narrow(&self.outline).then_some(words);
            self.cuts.clear();
            self.tracer.plan_cuts(terrain, eye, plane, &self.outline, words, &mut self.cuts);
        }
        sweep.run(&mut self.outline, seen, &mut self.cuts, &mut self.sweep);

        if self.own_brush.fill(terrain, eye) {
            self.own_brush.fill_through_links(terrain, eye, trail);
        }
        if higher.is_some() || !map.brush.is_empty() {
            let hidden = &mut self.ground;
            hidden.reset(area);
            hidden.add(&map.brush.planes[plane]);
            for &cell in self.own_brush.cells() {
                hidden.set(in_plane(cell, plane), false);
            }
            if let Some(higher) = higher {
                hidden.add(&higher.planes[plane]);
            }
            seen.remove(hidden);
        }
        if let Some(wedge) = eye.wedge {
            wedge.trim(seen, center, plane);
        }
        seen.set(center, true);
        if eye.stands_in != eye.cell {
            seen.set(in_plane(eye.stands_in, plane), true);
        }
        if !self.cuts.pieces.is_empty() {
            let outlook = Outlook { terrain, eye, outline: &self.outline, own_brush: &self.own_brush };
            self.tracer.follow(&outlook, eye_level, &mut self.cuts, &mut self.sweep.narrow, trail);
        }
    }
}
