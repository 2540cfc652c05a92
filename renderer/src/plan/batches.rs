//! Turns items into sorted, instanced batches.

use std::ops::Range;

use glam::DVec4;

use super::frustum::Frustum;
use super::index::item::Item;
use super::steps::Part;
use super::stock::{DrawOrder, Stock};
use super::view::Exit;
use super::view_tree::ViewTree;
use crate::assets::Deformation;
use crate::error::{Result, check_limit};

const MAX_INSTANCES: usize = 4_000_000;

/// What cuts a batch, beyond its view's exit and the one plane that each instance holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ExtraCuts {
    /// What shows is in front of all these.
    pub planes: Vec<DVec4>,
    /// In a shadow map, the ends of a leg that it reaches across.
    pub leg_ends: Vec<DVec4>,
    /// Whether its triangles that lie within the exit's relief are dropped.
    pub relief: bool,
}

pub(crate) struct Batch {
    pub key: u32,
    /// A range of the list's places.
    pub instances: Range<u32>,
    pub cuts: Option<Box<ExtraCuts>>,
    pub deformation: Option<Deformation>,
}

/// One view's batches, as ranges of the list.
#[derive(Clone, Default)]
pub(crate) struct ViewBatches {
    /// By [`Part`].
    pub opaque: [Range<usize>; 3],
    /// Back to front, with a break for each world canvas that comes between.
    pub blended: Vec<Range<usize>>,
    /// The opaque ones first.
    pub held: Range<usize>,
}

#[derive(Default)]
pub(crate) struct DrawList {
    /// The place of each instance in the world's index.
    pub places: Vec<u32>,
    pub batches: Vec<Batch>,
    /// Zero for every key between uses.
    counts: Vec<u32>,
}

impl DrawList {
    /// Appends `items` in their order, joining neighbours that can share a draw.
    pub fn append(
        &mut self,
        stock: &Stock<'_>,
        items: &[&Item],
        cuts: impl Fn(&Item) -> Option<ExtraCuts>,
    ) -> Result<Range<usize>> {
        let total = self.places.len() + items.len();
        check_limit("the number of objects drawn in a frame, over all its views", total, MAX_INSTANCES)?;
        let start = self.batches.len();
        for item in items {
            let (cuts, place) = (cuts(item), self.places.len() as u32);
            self.places.push(item.place);
            let deformation = stock.index.deformation(item);
            let alike = |batch: &Batch| {
                let posed_alike = batch.deformation.as_ref().map(Deformation::id) == deformation.map(Deformation::id);
                batch.key == item.key && batch.cuts.as_deref() == cuts.as_ref() && posed_alike
            };
            match self.batches[start..].last_mut() {
                Some(batch) if alike(batch) => batch.instances.end += 1,
                _ => self.batches.push(Batch {
                    key: item.key,
                    instances: place..place + 1,
                    cuts: cuts.map(Box::new),
                    deformation: deformation.cloned(),
                }),
            }
        }
        Ok(start..self.batches.len())
    }

    /// Brings the items of each key together, and otherwise keeps their order, which is near to far: the depth test
    /// then spares the hidden ones their shading.
    pub fn group<'a>(&mut self, stock: &Stock<'_>, items: Vec<&'a Item>) -> Vec<&'a Item> {
        self.counts.resize(stock.index.keys.len(), 0);
        let mut keys = Vec::new();
        for item in &items {
            let count = &mut self.counts[item.key as usize];
            keys.extend((*count == 0).then_some(item.key));
            *count += 1;
        }
        keys.sort_unstable_by_key(|&key| (stock.key(key).stencil.map_or(0, |(order, _)| order), key));
        keys.iter().fold(0, |first, &key| first + std::mem::replace(&mut self.counts[key as usize], first));
        let mut grouped = items.clone();
        for item in items.into_iter().filter(|_| keys.len() > 1) {
            let next = &mut self.counts[item.key as usize];
            (grouped[*next as usize], *next) = (item, *next + 1);
        }
        keys.iter().for_each(|&key| self.counts[key as usize] = 0);
        grouped
    }

    /// The batches of one view. `breaks` are the depths of its world canvases, farthest first.
    pub fn add_view(
        &mut self,
        stock: &Stock<'_>,
        tree: &ViewTree,
        place: usize,
        items: &[&Item],
        breaks: &[f32],
    ) -> Result<ViewBatches> {
        let view = &tree.views[place];
        let frustum = |planes: &[DVec4]| Frustum::new(view.position(), planes.iter().copied());
        let portals = tree.children(place).map(|(aperture, _)| &tree.apertures[aperture]);
        let portals: Vec<_> = portals.map(|aperture| (aperture, frustum(&aperture.footprint))).collect();
        let part_of = |item: &Item| {
            let mut part = Part::Front;
            for (aperture, _) in portals.iter().filter(|(_, footprint)| footprint.touches(&item.volume)) {
                let [least, most] = item.volume.span(aperture.front);
                if aperture.relief > 0.0 && !item.travels && least < aperture.relief && most > 0.0 {
                    return Part::Front;
                }
                if least < aperture.relief {
                    part = Part::Rest;
                }
            }
            part
        };
        let (mut opaque, mut held, mut blended) = ([const { Vec::new() }; 3], Vec::new(), Vec::new());
        for &item in items {
            match stock.traits(item.key).map(|traits| traits.order) {
                Some(DrawOrder::Blended) => blended.push(item),
                _ if item.never_hidden && stock.key(item.key).held => held.push(item),
                Some(DrawOrder::Late) => opaque[Part::Late as usize].push(item),
                _ => opaque[part_of(item) as usize].push(item),
            }
        }
        let cuts = |item: &Item| extra_cuts(stock, item, view.exit.as_ref());
        let mut batches = ViewBatches::default();
        for (items, range) in opaque.into_iter().zip(&mut batches.opaque) {
            let grouped = self.group(stock, items);
            *range = self.append(stock, &grouped, cuts)?;
        }
        let plane = view.depth_plane();
        let depth = |item: &Item| plane.dot(item.volume.center.as_dvec3().extend(1.0)) as f32;
        blended.sort_unstable_by(|a, b| depth(b).total_cmp(&depth(a)).then(a.entry.cmp(&b.entry)));
        held = self.group(stock, held);
        held.extend(blended.extract_if(.., |item| stock.key(item.key).held));
        let mut rest = &blended[..];
        for &canvas in breaks.iter().chain(&[f32::NEG_INFINITY]) {
            let (behind, nearer) = rest.split_at(rest.partition_point(|item| depth(item) >= canvas));
            batches.blended.push(self.append(stock, behind, cuts)?);
            rest = nearer;
        }
        batches.held = self.append(stock, &held, cuts)?;
        Ok(batches)
    }
}

/// What cuts an item in a view that comes out of `exit`.
#[inline]
pub(crate) fn extra_cuts(stock: &Stock<'_>, item: &Item, exit: Option<&Exit>) -> Option<ExtraCuts> {
    if item.travels {
        let planes: Vec<_> = stock.index.cuts(item).iter().skip(1).map(|&(_, plane)| plane).collect();
        return (!planes.is_empty()).then_some(ExtraCuts { planes, ..ExtraCuts::default() });
    }
    // The exit is set in this object, which goes on far beyond the relief: a whole room in one mesh.
    let holds_exit =
        |exit: &Exit| exit.relief > 0.0 && f64::from(item.volume.distance(exit.center.as_vec3a())) <= exit.relief;
    exit.is_some_and(holds_exit).then(|| ExtraCuts { relief: true, ..ExtraCuts::default() })
}
