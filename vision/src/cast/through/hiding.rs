//! The rules that hide a cell which a line of sight does reach.

use super::leg::Leg;
use super::trail::{Stroke, Trail};
use crate::bits::{bits_of, in_plane};
use crate::cast::brush::Flood;
use crate::cast::ellipse::Outline;
use crate::cast::eye::Eye;
use crate::cast::terrain::Terrain;
use crate::grid::Cell;
use crate::map::CellSet;
use crate::plane::Vector;

/// What stays the same along all of one viewer's lines of sight.
pub(in crate::cast) struct Outlook<'a> {
    pub terrain: &'a Terrain<'a>,
    pub eye: &'a Eye,
    pub outline: &'a Outline,
    pub own_brush: &'a Flood,
}

/// Takes high ground, others' brush and what is outside the cone out of the visit under way.
#[inline]
pub(super) fn hide(outlook: &Outlook, leg: &Leg, trail: &mut Trail) {
    let (map, plane) = (outlook.terrain.map(leg.layer), leg.quarter.plane);
    let (higher, wedge) = (map.higher_than(leg.eye_level), outlook.eye.wedge);
    if higher.is_none() && map.brush.is_empty() && wedge.is_none() {
        return;
    }
    let [step, _] = leg.steps_at_home();
    for Stroke { line, column, words } in trail.open_strokes() {
        for (line, word) in (line..).zip(words) {
            let read = |cells: &CellSet| cells.planes[plane].word_at(line.into(), column.into());
            let cell = |bit| in_plane(Cell::new(column + bit, line), plane);
            *word &= !higher.map_or(0, read);
            let foreign =
                bits_of(*word & read(&map.brush)).filter(|&bit| !outlook.own_brush.contains(leg.layer, cell(bit)));
            *word &= !foreign.fold(0, |bits, bit| bits | 1 << bit);
            *word &= wedge
                .map_or(!0, |wedge| wedge.bits_inside(leg.home_from_here * (Vector::of(cell(0)) - leg.apex), step));
        }
    }
}
