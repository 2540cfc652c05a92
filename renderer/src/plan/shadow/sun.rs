//! Which squares of which spaces get a shadow map of the sun.
//!
//! Cascades fitted to the camera are no use to a view that comes out of a far portal. So a square belongs to a space,
//! and every view of that space shares it: one wide square over all its casters, and where that is too coarse, sharp
//! ones around the camera and the exits. They sit on a fixed grid, so shadows never crawl. Of each, only the part under
//! what is in view gets a tile and is drawn.

use std::f64::consts::FRAC_PI_4;
use std::hash::BuildHasher;
use std::sync::Arc;

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, IVec2, Vec3Swizzles};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::LightRoom;
use super::course::{Course, MapShape, texels_of};
use super::tiles::{Placement, Tiles, Wanted};
use crate::bounds::Bounds;
use crate::plan::index::doorways::volume_of;
use crate::plan::receivers::Receivers;
use crate::plan::screen::PixelBox;
use crate::plan::stock::Stock;
use crate::scene::{Space, Sun};

/// Texels left empty around a square, so that filtering never reads its neighbour.
const BORDER: i32 = 4;
/// How many texels from a surface its shadow is looked up: the step off it, and the filter.
const LOOKUP_REACH: i32 = 5;
/// The tile for an exit has this share of its square's side to spare, so that the camera can move a little.
const SPARE: i32 = 16;
/// Squares that do not fit are halved until they do, but not below this side.
const COARSEST: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Square {
    space: Space,
    /// Its rows are the sun's right, up and forward.
    sun_from_world: DMat3,
    pub center: DVec2,
    pub half_side: f64,
    depths: [f64; 2],
    /// In texels, with the border.
    pub side: u32,
    stops: bool,
}

impl Square {
    /// One that holds all of `bounds`.
    fn wide(space: Space, sun: Sun, bounds: Bounds, side: u32) -> Self {
        let forward = sun.direction.as_dvec3().normalize();
        let right = forward.cross(if forward.y.abs() > FRAC_PI_4.cos() { DVec3::Z } else { DVec3::Y }).normalize();
        let sun_from_world = DMat3::from_cols(right, forward.cross(right), forward).transpose();
        let center = sun_from_world * bounds.center().as_dvec3();
        let reach = sun_from_world.abs() * bounds.size().as_dvec3() / 2.0;
        // Sizes come in steps, and centres on a grid, so that one object's moving seldom shifts every texel.
        let step = (reach.xy().max_element().max(1e-6).log2().floor() - 3.0).exp2();
        let half_side = ((reach.xy().max_element() / step).ceil() + 1.0) * step;
        let depths = [((center.z - reach.z) / step).floor() - 1.0, ((center.z + reach.z) / step).ceil() + 1.0]
            .map(|it| it * step);
        let (center, stops) = ((center.xy() / step).round() * step, sun.through_portals > 0);
        Self { space, sun_from_world, center, half_side, depths, side, stops }
    }

    /// One that reaches at least `range` around `focus`, unless this one is hardly coarser.
    fn sharpened(&self, focus: DVec3, range: f64) -> Option<Self> {
        let (step, half_side) = (range / 2.0, range * 1.25);
        let center = ((self.sun_from_world * focus).xy() / step).round() * step;
        (self.half_side > 1.3 * half_side).then_some(Self { center, half_side, ..*self })
    }

    /// The rows that give x and y in world units, and depth from 0 to 1.
    pub fn rows(&self) -> [DVec4; 3] {
        let [near, far] = self.depths;
        let row = |index| self.sun_from_world.row(index);
        [row(0).extend(0.0), row(1).extend(0.0), row(2).extend(-near) / (far - near)]
    }

    /// A texel's side in the world.
    pub fn texel(&self) -> f64 {
        2.0 * self.half_side / f64::from(self.side as i32 - 2 * BORDER)
    }

    fn texels(&self) -> PixelBox {
        PixelBox { min: IVec2::ZERO, max: IVec2::splat(self.side as i32) }
    }

    fn texel_from_world(&self) -> DMat4 {
        let [x, y, depth] = self.rows();
        let across =
            |row: DVec4, center: f64| row.with_w(-center) / self.texel() + DVec4::W * f64::from(self.side) / 2.0;
        DMat4::from_cols(across(x, self.center.x), across(y, self.center.y), depth, DVec4::W).transpose()
    }

    fn key(&self) -> u64 {
        FxBuildHasher.hash_one((
            self.space,
            [self.center.x + 0.0, self.center.y + 0.0, self.half_side].map(f64::to_bits),
            self.side,
        ))
    }

    fn shape(&self) -> MapShape {
        MapShape {
            texel_from_world: self.texel_from_world(),
            texel: self.texel(),
            apex: -self.sun_from_world.row(2).extend(0.0),
            origin: self.sun_from_world.transpose() * self.center.extend(self.depths[0].midpoint(self.depths[1])),
            range: f64::INFINITY,
            course: Arc::new(Course::direct(self.space, true, self.stops)),
        }
    }

    /// For each receiver, the texels that its visible part may look up, whether or not the square has them.
    fn lookups(&self, receivers: &Receivers<'_>) -> impl Iterator<Item = Option<PixelBox>> {
        let (matrix, depth_plane) = (self.texel_from_world(), receivers.view.depth_plane());
        let farthest = receivers.volumes.iter().map(|volume| volume.span(depth_plane)[1]).fold(0.0, f64::max);
        let corners = receivers.view.corners_to(farthest).map(|corner| matrix.transform_point3(corner).xy());
        let (min, max) = crate::plan::view::bounding_box(&corners);
        let [min, max] = [min, max].map(|texel| texel.clamp(DVec2::splat(-1e9), DVec2::splat(1e9)).as_ivec2());
        let in_view = PixelBox { min, max }.grown(2);
        receivers
            .volumes
            .iter()
            .map(move |volume| Some(texels_of(matrix, volume).intersect(in_view)?.grown(LOOKUP_REACH)))
    }
}

/// A view's sharp and wide square, which may be the same, each with its tile if anything in the view reads it.
pub(crate) type SunTiles = [(Square, Option<Placement>); 2];

/// The squares of each view that has shadows, and the maps to keep true for them.
pub(crate) fn place(
    stock: &Stock<'_>,
    views: &[Receivers<'_>],
    room: LightRoom,
    tiles: &mut Tiles,
) -> (Vec<Option<SunTiles>>, Vec<Wanted>) {
    let mut wides = FxHashMap::default();
    // The camera's own view keeps its sharpness longest.
    for halvings in 0..=u32::BITS {
        let side = |halvings: u32| (room.sun_map_side >> halvings.min(16)).max(COARSEST);
        let mut wanted = FxHashMap::<u64, Wanted>::default();
        let mut squares_of = |receivers: &Receivers<'_>| {
            let (view, sun) =
                (receivers.view, stock.world.lighting(receivers.view.space).sun.filter(|sun| sun.shadows)?);
            let bounds = (*wides.entry(view.space).or_insert_with(|| casters(stock, view.space, sun)))?;
            let wide = Square::wide(view.space, sun, bounds, side(halvings / 2));
            let range = f64::from(sun.shadow_range);
            let focus = view
                .exit
                .map_or_else(|| view.position() + view.depth_plane().truncate() * range / 2.0, |exit| exit.center);
            let sharp = wide.sharpened(focus, range).filter(|_| halvings < u32::BITS);
            let sharp = sharp
                .map(|sharp| Square { side: side(if view.level == 0 { halvings / 2 } else { halvings }), ..sharp });
            let mut need = |square: &Square, texels: PixelBox| {
                let all = square.texels();
                // Beyond the edge, the edge is read.
                let texels = PixelBox {
                    min: texels.min.clamp(all.min, all.max - 2 * BORDER),
                    max: texels.max.clamp(all.min + 2 * BORDER, all.max),
                };
                let spare = if view.level == 0 {
                    all
                } else {
                    texels.grown(square.side as i32 / SPARE).intersect(all).unwrap_or(all)
                };
                let new = || Wanted { key: square.key(), shape: square.shape(), needs: Vec::new(), room: spare };
                let map = wanted.entry(square.key()).or_insert_with(new);
                map.needs.push(texels);
                map.room = map.room.union(spare);
            };
            let mut in_sharp =
                sharp.iter().flat_map(|sharp| sharp.lookups(receivers).map(move |texels| (sharp, texels)));
            for in_wide in wide.lookups(receivers) {
                let mut beyond_sharp = true;
                if let Some((sharp, Some(texels))) = in_sharp.next() {
                    texels.intersect(sharp.texels()).into_iter().for_each(|texels| need(sharp, texels));
                    beyond_sharp = texels.intersect(sharp.texels().grown(-4 * BORDER)) != Some(texels);
                }
                in_wide.filter(|_| beyond_sharp).into_iter().for_each(|texels| need(&wide, texels));
            }
            Some([sharp.unwrap_or(wide), wide])
        };
        let squares: Vec<_> = views.iter().map(&mut squares_of).collect();
        let placed = |square: Square, tiles: &Tiles| {
            (square, wanted.contains_key(&square.key()).then(|| tiles.placement(square.key())))
        };
        let mut maps: Vec<_> = wanted.values().cloned().collect();
        maps.sort_unstable_by_key(|map| map.key);
        if tiles.place(&maps, room.max_atlas_side) {
            return (squares.into_iter().map(|pair| Some(pair?.map(|square| placed(square, tiles)))).collect(), maps);
        }
    }
    // Only tens of thousands of spaces in view leave no room for one small square each.
    Default::default()
}

/// A box around all that can stop a space's sun.
fn casters(stock: &Stock<'_>, space: Space, sun: Sun) -> Option<Bounds> {
    let portals =
        stock.world.faces(space).take_while(|_| sun.through_portals > 0).map(|face| volume_of(&face, 0.0).bounds());
    Some(portals.fold(stock.index.space(space).extents.casters, Bounds::union))
        .filter(|bounds| bounds.size().is_finite())
}
