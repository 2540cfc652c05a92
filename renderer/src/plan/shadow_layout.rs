//! Which squares of which spaces get a shadow map. Plain functions, with no GPU.
//!
//! Cascades fitted to the camera are no use to a view that comes out of a far portal. So a tile belongs to a space,
//! and every view of that space shares it: one wide tile over all its casters, and where that is too coarse, sharp ones
//! around the camera and the exits. Tiles sit on a fixed grid, so shadows never crawl.

use std::f64::consts::FRAC_PI_4;

use ash::vk;
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, IVec2, Vec3Swizzles, Vec4};

use crate::bounds::Bounds;
use crate::extent::Extent;
use crate::pass::mesh::uniforms::{ShadowUniform, relative};
use crate::plan::ViewTree;
use crate::plan::index::WorldIndex;
use crate::scene::{Space, Sun, World};

const MAX_SHARP_TILES: usize = 6;
const MAX_ATLAS_SIDE: u32 = 8192;
/// Texels left empty around a tile, so that filtering never reads its neighbour.
const BORDER: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tile {
    pub space: Space,
    /// Its rows are the sun's right, up and forward.
    sun_from_world: DMat3,
    center: DVec2,
    half_side: f64,
    depths: [f64; 2],
}

impl Tile {
    /// A tile that holds all of `bounds`.
    fn wide(space: Space, sun: Sun, bounds: Bounds) -> Self {
        let forward = sun.direction.as_dvec3().normalize();
        let right = forward.cross(if forward.y.abs() > FRAC_PI_4.cos() { DVec3::Z } else { DVec3::Y }).normalize();
        let sun_from_world = DMat3::from_cols(right, forward.cross(right), forward).transpose();
        let center = sun_from_world * bounds.center().as_dvec3();
        let reach = sun_from_world.abs() * bounds.size().as_dvec3() / 2.0;
        // Sizes come in steps, and centres on a grid, so that one object's moving seldom shifts every texel.
        let step = (reach.xy().max_element().max(1e-6).log2().floor() - 3.0).exp2();
        let half_side = ((reach.xy().max_element() / step).ceil() + 1.0) * step;
        let depths = [center.z - reach.z - step, center.z + reach.z + step];
        Self { space, sun_from_world, center: (center.xy() / step).round() * step, half_side, depths }
    }

    /// A tile that reaches at least `range` around `focus`, unless this one is hardly coarser.
    fn sharpened(&self, focus: DVec3, range: f64) -> Option<Self> {
        let (step, half_side) = (range / 2.0, range * 1.25);
        let center = ((self.sun_from_world * focus).xy() / step).round() * step;
        (self.half_side > 1.3 * half_side).then_some(Self { center, half_side, ..*self })
    }

    /// The rows that give x and y in world units, and depth from 0 to 1.
    fn rows(&self) -> [DVec4; 3] {
        let [near, far] = self.depths;
        let row = |index| self.sun_from_world.row(index);
        [row(0).extend(0.0), row(1).extend(0.0), row(2).extend(-near) / (far - near)]
    }

    pub fn middle(&self) -> DVec3 {
        self.sun_from_world.transpose() * self.center.extend(self.depths[0].midpoint(self.depths[1]))
    }

    pub fn clip_from_world(&self) -> DMat4 {
        let [x, y, depth] = self.rows();
        let across = |row: DVec4, center: f64| row.with_w(-center) / self.half_side;
        DMat4::from_cols(across(x, self.center.x), across(y, self.center.y), depth, DVec4::W).transpose()
    }

    /// The four planes around it.
    pub fn sides(&self) -> [DVec4; 4] {
        let clip = self.clip_from_world();
        [clip.row(0), -clip.row(0), clip.row(1), -clip.row(1)].map(|row| (row + DVec4::W) * self.half_side)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ShadowLayout {
    pub tiles: Vec<Tile>,
    columns: u32,
    tile_side: u32,
}

/// A view's sharp and wide tile, which may be the same.
pub(crate) type TilePair = [usize; 2];

impl ShadowLayout {
    /// The layout, and each view's tiles if it has shadows.
    pub fn new(
        plan: &ViewTree,
        world: &World,
        index: &WorldIndex,
        tile_side: u32,
        max_side: u32,
    ) -> (Self, Vec<Option<TilePair>>) {
        let (mut tiles, mut sharp_tiles) = (Vec::<Tile>::new(), 0);
        let mut pair = |view: &crate::plan::ViewNode| {
            let sun = world.lighting(view.space).sun.filter(|sun| sun.shadows)?;
            // A space's first tile is its wide one.
            let wide = tiles.iter().position(|tile| tile.space == view.space).or_else(|| {
                let bounds = Some(index.extents(view.space).casters).filter(|bounds| bounds.size().is_finite())?;
                tiles.push(Tile::wide(view.space, sun, bounds));
                Some(tiles.len() - 1)
            })?;
            let range = f64::from(sun.shadow_range);
            let focus = view
                .exit
                .map_or_else(|| view.position() + view.depth_plane().truncate() * range / 2.0, |exit| exit.center);
            let sharp = tiles[wide].sharpened(focus, range).and_then(|sharp| {
                tiles.iter().position(|tile| *tile == sharp).or_else(|| {
                    sharp_tiles += 1;
                    (sharp_tiles <= MAX_SHARP_TILES).then(|| tiles.push(sharp)).map(|()| tiles.len() - 1)
                })
            });
            Some([sharp.unwrap_or(wide), wide])
        };
        let pairs = plan.views.iter().map(&mut pair).collect();
        let columns = (tiles.len() as f64).sqrt().ceil().max(1.0) as u32;
        (Self { tiles, columns, tile_side: tile_side.min(MAX_ATLAS_SIDE.min(max_side) / columns) }, pairs)
    }

    /// The part of the atlas that the tiles need.
    pub fn extent(&self) -> Extent {
        Extent::new(self.columns * self.tile_side, (self.tiles.len() as u32).div_ceil(self.columns) * self.tile_side)
    }

    pub fn viewport(&self, tile: usize) -> vk::Rect2D {
        let corner =
            IVec2::new(tile as i32 % self.columns as i32, tile as i32 / self.columns as i32) * self.tile_side as i32;
        Extent::new(self.tile_side - 2 * BORDER, self.tile_side - 2 * BORDER).at(corner + BORDER as i32)
    }

    /// For a view whose positions are measured from `origin`, in a square atlas of `atlas_side` texels.
    pub fn uniform(&self, pair: TilePair, origin: DVec3, atlas_side: u32) -> ShadowUniform {
        /// A few steps of 16-bit depth.
        const DEPTH_BIAS: f32 = 3.0 / 65535.0;
        let mut uniform =
            ShadowUniform { rows: self.tiles[pair[1]].rows().map(|row| relative(row, origin)), ..Default::default() };
        uniform.rows[2].w -= DEPTH_BIAS;
        for (place, index) in pair.into_iter().enumerate() {
            let (tile, viewport) = (&self.tiles[index], self.viewport(index));
            let (side, atlas_texel) = (viewport.extent.width as f32, (atlas_side as f32).recip());
            let texel = 2.0 * tile.half_side as f32 / side;
            // The sharp tile hands over before its edge; past the wide one's edge is the empty border.
            let half_side = tile.half_side as f32 + texel * if place == 0 { -6.0 } else { 2.0 };
            let middle = (IVec2::new(viewport.offset.x, viewport.offset.y).as_vec2() + side / 2.0) * atlas_texel;
            uniform.areas[place] = Vec4::from((tile.center.as_vec2(), half_side, texel));
            uniform.tiles[place] = Vec4::from((middle, atlas_texel / texel, atlas_texel));
        }
        uniform
    }
}
