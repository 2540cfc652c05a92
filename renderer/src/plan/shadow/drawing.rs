//! What to draw into an atlas: for each stale part of a map, its outlines, its portals and its casters.

use std::ops::Range;

use glam::{DMat4, DVec2, DVec3, DVec4, Vec3, Vec4Swizzles};

use super::course::{LegView, MapShape, texels_of};
use super::pages::TilePages;
use super::tiles::{Placement, Tiles, Wanted};
use crate::error::Result;
use crate::plan::batches::{DrawList, extra_cuts};
use crate::plan::frustum::Frustum;
use crate::plan::index::item::Item;
use crate::plan::screen::PixelBox;
use crate::plan::stock::Stock;
use crate::plan::walk::{facing, narrow};
use crate::polygon::{clip, triangles};
use crate::scene::{DepthOrder, Face};

/// An ellipse is drawn as finely as if its radius spanned this many texels.
const ELLIPSE_TEXELS: f64 = 256.0;
/// A portal stops light this many texels behind its plane, so that it does not shade what is passing through it.
const STOP_BEHIND: f64 = 3.0;

/// The casters of one leg.
pub(crate) struct LegDrawing {
    pub clip_from_world: DMat4,
    pub origin: DVec3,
    /// A range of the list's batches.
    pub batches: Range<usize>,
}

pub(crate) struct MapDrawing {
    /// In the atlas.
    pub viewport: PixelBox,
    pub scissor: PixelBox,
    /// Vertices that overwrite the depth, in order: the stale pages, and then a beam's outlines.
    pub fills: Range<u32>,
    /// Those of the portals that stop the light.
    pub stops: Range<u32>,
    pub legs: Vec<LegDrawing>,
}

pub(crate) struct AtlasDrawing {
    /// Zero if it has never been needed.
    pub side: u32,
    pub order: DepthOrder,
    pub maps: Vec<MapDrawing>,
    /// Triangles, in normalised device coordinates.
    pub vertices: Vec<Vec3>,
}

impl AtlasDrawing {
    pub fn new(
        stock: &Stock<'_>,
        wanted: &[Wanted],
        order: DepthOrder,
        tiles: &mut Tiles,
        list: &mut DrawList,
    ) -> Result<Self> {
        let mut atlas = Self { side: tiles.side(), order, maps: Vec::new(), vertices: Vec::new() };
        for map in wanted {
            if let Some(stale) = tiles.take_stale(map, &stock.index.changes, stock.frame.redraw_shadows) {
                atlas.add(stock, &map.shape, tiles.placement(map.key), &stale, list)?;
            }
        }
        Ok(atlas)
    }

    fn add(
        &mut self,
        stock: &Stock<'_>,
        shape: &MapShape,
        placement: Placement,
        stale: &TilePages,
        list: &mut DrawList,
    ) -> Result<()> {
        let (Placement { area, corner }, rectangles, course) = (placement, stale.rectangles(), &*shape.course);
        let Some(scissor) = rectangles.iter().copied().reduce(PixelBox::union) else { return Ok(()) };
        let half = area.size().as_dvec2() / 2.0;
        let clip_from_texel = DMat4::from_scale(half.recip().extend(1.0))
            * DMat4::from_translation(-(area.min.as_dvec2() + half).extend(0.0));
        let mut painter = TilePainter { vertices: &mut self.vertices, clip_from_texel, scissor };
        let (far, start) = (f64::from(self.order.far()), painter.end());
        let cleared = if course.sides.is_empty() { far } else { 1.0 - far };
        rectangles.iter().for_each(|rectangle| painter.flat(&rectangle.corners(0.0), cleared));
        if !course.sides.is_empty() {
            painter.outlines(stock, shape, far);
        }
        let fills = start..painter.end();
        shape.legs().filter(|_| course.stops).for_each(|leg| painter.stops(stock, shape, &leg));
        let stops = fills.end..painter.end();
        let mut legs = Vec::new();
        for leg in shape.legs().filter(|_| course.casts) {
            let batches = add_casters(stock, &leg, scissor, stale, list)?;
            legs.push(LegDrawing {
                clip_from_world: clip_from_texel * leg.texel_from_leg,
                origin: leg.origin,
                batches,
            });
        }
        let in_atlas =
            |texels: PixelBox| PixelBox { min: texels.min - area.min + corner, max: texels.max - area.min + corner };
        self.maps.push(MapDrawing { viewport: in_atlas(area), scissor: in_atlas(scissor), fills, stops, legs });
        Ok(())
    }
}

/// Those that reach into pages which are still true draw there what is there already.
fn add_casters(
    stock: &Stock<'_>,
    leg: &LegView<'_>,
    scissor: PixelBox,
    stale: &TilePages,
    list: &mut DrawList,
) -> Result<Range<usize>> {
    let frustum = Frustum::new(leg.origin, leg.planes(scissor));
    let casts = |item: &&Item| {
        item.casts_shadow
            && stock.traits(item.key).is_some_and(|traits| traits.casts)
            && stock.is_revealed(item)
            && leg.reaches(&item.volume)
            && stale.touch(texels_of(leg.texel_from_leg, &item.volume))
    };
    let crossed = |item: &Item| Vec::from_iter(leg.leg.ends().filter(|&plane| item.volume.span(plane)[0] < 0.0));
    let (whole, cut) =
        stock.index.space(leg.leg.space).within(&frustum).filter(casts).partition(|item| crossed(item).is_empty());
    let casters = [whole, cut].map(|items| list.group(stock, items)).concat();
    list.append(stock, &casters, |item| {
        let mut cuts = extra_cuts(stock, item, None).unwrap_or_default();
        cuts.leg_ends = crossed(item);
        (cuts != Default::default()).then_some(cuts)
    })
}

/// Makes triangles in one tile.
struct TilePainter<'a> {
    vertices: &'a mut Vec<Vec3>,
    clip_from_texel: DMat4,
    scissor: PixelBox,
}

impl TilePainter<'_> {
    fn end(&self) -> u32 {
        self.vertices.len() as u32
    }

    /// A convex polygon of texels and depths.
    fn polygon(&mut self, corners: &[DVec3]) {
        let place =
            |corner: DVec3| self.clip_from_texel.transform_point3(corner.with_z(corner.z.clamp(0.0, 1.0))).as_vec3();
        self.vertices.extend(triangles(corners).flatten().map(place));
    }

    fn flat(&mut self, corners: &[DVec2], depth: f64) {
        self.polygon(&corners.iter().map(|corner| corner.extend(depth)).collect::<Vec<_>>());
    }

    /// Opens the hull of what a beam has passed, and closes again each outline's pockets.
    fn outlines(&mut self, stock: &Stock<'_>, shape: &MapShape, far: f64) {
        let entries =
            shape.legs().filter_map(|leg| Some((stock.world.face(leg.leg.entry?.portal, leg.leg.entry?.back)?, leg)));
        let pockets: Vec<_> =
            entries.map(|(face, leg)| (face.placed.figure.pockets(ELLIPSE_TEXELS), face, leg)).collect();
        // A straight edge moves out by the filter's reach, or a floor that runs through would have a dark seam. Where
        // pockets meet the hull it moves in, so that no light is left between them.
        let growth = if pockets.iter().any(|(pockets, ..)| pockets.iter().next().is_some()) { -0.1 } else { 1.0 };
        let to_lines = shape.texel_from_world.inverse().transpose();
        let grown = |line: DVec3| line + DVec3::Z * growth * line.truncate().length();
        let lines: Vec<_> = shape.course.sides.iter().map(|&side| grown((to_lines * side).xyw())).collect();
        self.flat(&clip(&self.scissor.corners(1.0), &lines), far);
        for (pockets, face, leg) in &pockets {
            for pocket in pockets.iter() {
                let corners = narrow(face, pocket, leg.planes(self.scissor.grown(1)).take(4));
                let corners =
                    corners.into_iter().map(|corner| leg.texel_from_leg.project_point3(face.place(corner)).truncate());
                self.flat(&corners.collect::<Vec<_>>(), 1.0 - far);
            }
        }
    }

    /// The portals that face the light on one leg, but for the one that it goes on through.
    fn stops(&mut self, stock: &Stock<'_>, shape: &MapShape, leg: &LegView<'_>) {
        let planes: Vec<_> = leg.planes(self.scissor.grown(1)).collect();
        let in_the_way = |face: &Face<'_>| {
            leg.leg.entry.is_none_or(|entry| entry.portal != face.id)
                && facing(face, leg.apex).is_some()
                && planes.iter().all(|plane| plane.dot(face.center().extend(1.0)) > -face.radius())
        };
        for face in stock.index.doorways.near(stock.world, leg.leg.space, leg.origin, leg.range).filter(in_the_way) {
            for piece in face.placed.figure.pieces(ELLIPSE_TEXELS).iter() {
                let behind = |corner: DVec2| {
                    let point = face.place(corner).extend(1.0);
                    let away = (point * leg.apex.w - leg.apex).truncate();
                    let moved: DVec4 = point + (away * STOP_BEHIND * shape.texel).extend(0.0);
                    leg.texel_from_leg.project_point3(moved.truncate())
                };
                self.polygon(&narrow(&face, piece, planes.iter().copied()).into_iter().map(behind).collect::<Vec<_>>());
            }
        }
    }
}
