//! What a client knows after a packet, and the difference between two such states.

use std::collections::BTreeMap;

use crate::bits::BitGrid;
use crate::codec::mask;
use crate::error::{Error, Result};
use crate::grid::{Grid, LayerId};
use crate::link::{LinkId, SightLink};
use crate::sight::Sight;

#[derive(Clone, Debug)]
pub(super) struct Known {
    /// By layer; never empty.
    pub sights: Vec<Sight>,
    pub links: BTreeMap<LinkId, SightLink>,
}

/// Only what differs is listed.
#[derive(Clone, Debug, Default)]
pub(super) struct Difference {
    /// By ascending layer.
    pub layers: Vec<LayerDifference>,
    /// `None` for a link that has gone.
    pub links: Vec<(LinkId, Option<SightLink>)>,
}

/// Two encoded masks.
#[derive(Clone, Debug)]
pub(super) struct LayerDifference {
    pub layer: LayerId,
    pub visible: Vec<u8>,
    pub explored: Vec<u8>,
}

/// A layer's visible and explored cells to flip.
pub(super) type Flips = (LayerId, [BitGrid; 2]);

impl Known {
    pub fn blank(grids: &[Grid]) -> Self {
        Self { sights: grids.iter().map(|grid| Sight::blank(*grid)).collect(), links: BTreeMap::new() }
    }

    pub fn grids(&self) -> Vec<Grid> {
        self.sights.iter().map(|sight| sight.grid).collect()
    }

    /// What leads from another state on the same grids to this one.
    pub fn since(&self, before: &Self) -> Difference {
        let mut difference = Difference { layers: Vec::new(), links: self.links_since(before) };
        for (layer, (now, before)) in (0..=u8::MAX).zip(self.sights.iter().zip(&before.sights)) {
            let visible = mask::encode(&now.visible.xor(&before.visible));
            difference.add(LayerId(layer), visible, mask::encode(&now.explored.xor(&before.explored)));
        }
        difference
    }

    pub fn links_since(&self, before: &Self) -> Vec<(LinkId, Option<SightLink>)> {
        let gone = before.links.keys().filter(|id| !self.links.contains_key(id)).map(|id| (*id, None));
        let changed = self.links.iter().filter(|(id, link)| before.links.get(id) != Some(link));
        gone.chain(changed.map(|(id, link)| (*id, Some(*link)))).collect()
    }

    /// Applies a difference, whose masks are `flips`.
    pub fn apply(&mut self, difference: &Difference, flips: &[Flips]) {
        for (layer, [visible, explored]) in flips {
            let sight = &mut self.sights[layer.index()];
            sight.visible.merge(visible, |a, b| a ^ b);
            sight.explored.merge(explored, |a, b| a ^ b);
        }
        for &(id, link) in &difference.links {
            match link {
                Some(link) => self.links.insert(id, link),
                None => self.links.remove(&id),
            };
        }
    }
}

impl Difference {
    pub fn add(&mut self, layer: LayerId, visible: Vec<u8>, explored: Vec<u8>) {
        if !visible.is_empty() || !explored.is_empty() {
            self.layers.push(LayerDifference { layer, visible, explored });
        }
    }

    /// Checks that it fits the layers, and decodes its masks.
    pub fn flips(&self, grids: &[Grid]) -> Result<Vec<Flips>> {
        let unknown = Error::Damaged("it names a layer that it does not have");
        let grid_of = |layer: LayerId| grids.get(layer.index()).copied().ok_or(unknown.clone());
        self.links.iter().filter_map(|(_, link)| link.as_ref()).try_for_each(|link| link.check(grid_of))?;
        let decode = |LayerDifference { layer, visible, explored }: &LayerDifference| {
            let grid = grid_of(*layer)?;
            Ok((*layer, [mask::decode(visible, &grid)?, mask::decode(explored, &grid)?]))
        };
        self.layers.iter().map(decode).collect()
    }
}
