//! What light can fall on in a view. Light that reaches none of it costs nothing.

use glam::{DVec3, DVec4, Vec3A};

use crate::bounds::Bounds;
use crate::plan::frustum::Frustum;
use crate::plan::index::item::Item;
use crate::plan::stock::Stock;
use crate::plan::view::ViewNode;
use crate::plan::view_tree::ViewTree;
use crate::plan::volume::Volume;

/// A view with more objects than this has them in groups.
const MOST_VOLUMES: usize = 256;
/// How far from the eye a host's own surfaces are taken to be.
const HOST_REACH: f32 = 1e6;

pub(crate) struct Receivers<'a> {
    pub view: &'a ViewNode,
    /// Boxes around its lit objects.
    pub volumes: Vec<Volume>,
    pub bounds: Bounds,
}

impl<'a> Receivers<'a> {
    pub fn new(stock: &Stock<'_>, (tree, view): (&ViewTree, &'a ViewNode), items: &[&Item]) -> Self {
        let is_lit = |item: &&&Item| stock.traits(item.key).is_some_and(|traits| traits.lit);
        let around = |items: &[&Item]| {
            let bounds = items.iter().filter(is_lit).fold(Bounds::EMPTY, |all, item| all.union(item.volume.bounds()));
            (!bounds.is_empty()).then(|| Volume::upright(bounds.center().into(), (bounds.size() / 2.0).into()))
        };
        let mut volumes: Vec<_> = match items.len().div_ceil(MOST_VOLUMES) {
            0 | 1 => items.iter().filter(is_lit).map(|item| item.volume).collect(),
            // Neighbours in the list are mostly neighbours in the tree.
            group => items.chunks(group).filter_map(around).collect(),
        };
        let dressed =
            tree.apertures[view.apertures.clone()].iter().filter(|it| it.rim_material.or(it.closed_material).is_some());
        volumes.extend(dressed.filter_map(|aperture| Some(aperture.placing.as_ref()?.volume)));
        Self::of(view, volumes)
    }

    /// Wherever the view reaches.
    pub fn anywhere(view: &'a ViewNode) -> Self {
        Self::of(view, vec![Volume::upright(view.position().as_vec3a(), Vec3A::splat(HOST_REACH))])
    }

    fn of(view: &'a ViewNode, volumes: Vec<Volume>) -> Self {
        Self { view, bounds: volumes.iter().fold(Bounds::EMPTY, |all, volume| all.union(volume.bounds())), volumes }
    }

    /// Whether a sphere, which may be infinite, could touch any.
    pub fn may_touch(&self, center: DVec3, radius: f64) -> bool {
        f64::from(self.bounds.distance(center.as_vec3())) < radius && self.view.reaches(center, radius)
    }

    /// Those that touch both a sphere and the region in front of some `planes`.
    pub fn touching(
        &self,
        center: DVec3,
        radius: f64,
        planes: impl Iterator<Item = DVec4>,
    ) -> impl Iterator<Item = &Volume> {
        let frustum = Frustum::new(self.view.position(), planes);
        let in_range = move |volume: &Volume| f64::from(volume.bounds().distance(center.as_vec3())) < radius;
        self.volumes.iter().filter(move |volume| frustum.touches(volume) && in_range(volume))
    }
}
