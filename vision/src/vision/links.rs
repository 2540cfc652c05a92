//! A game's links, and the calls that change them.

use std::collections::BTreeMap;
use std::ops::RangeBounds;

use super::Vision;
use super::changes::Changes;
use crate::error::{Result, require, within_limit};
use crate::limits;
use crate::link::{Face, FaceIndex, LinkId, SightLink};
use crate::map::Map;

#[derive(Clone)]
pub(super) struct Links {
    all: BTreeMap<LinkId, SightLink>,
    pub depth: u8,
    /// As at the last update, by ascending id.
    pub faces: FaceIndex,
    /// What each link that has been changed since then was.
    before: BTreeMap<LinkId, Option<SightLink>>,
    depth_before: u8,
}

impl Default for Links {
    fn default() -> Self {
        let (all, before, depth) = (BTreeMap::new(), BTreeMap::new(), Vision::DEFAULT_LINK_DEPTH);
        Self { all, depth, faces: FaceIndex::default(), before, depth_before: depth }
    }
}

impl Links {
    /// Brings the faces up to date, and notes those that differ.
    pub fn settle(&mut self, maps: &[Map], changes: &mut Changes) {
        let mut changed = Vec::new();
        for (id, before) in std::mem::take(&mut self.before) {
            let now = self.all.get(&id).copied();
            if now != before {
                changed.extend(before.iter().chain(&now).flat_map(|link| Face::all_of(link, maps)));
            }
        }
        if !changed.is_empty() {
            self.faces = FaceIndex::new(self.all.values().flat_map(|link| Face::all_of(link, maps)).collect(), maps);
        }
        if std::mem::replace(&mut self.depth_before, self.depth) != self.depth {
            changed.extend_from_slice(&self.faces.faces);
        }
        changes.faces = FaceIndex::new(changed, maps);
    }
}

impl Vision {
    /// The most links.
    pub const MAX_LINKS: usize = limits::MAX_LINKS;

    /// How many links a line of sight passes, unless [`set_link_depth`](Self::set_link_depth) says otherwise.
    pub const DEFAULT_LINK_DEPTH: u8 = 4;

    /// Adds a link, or replaces the one with this id. Setting it as it was costs no viewer a new cast.
    pub fn set_link(&mut self, id: LinkId, link: SightLink) -> Result<()> {
        link.check(|layer| Ok(self.layer(layer)?.map().grid))?;
        let count = self.links.all.len() + usize::from(!self.links.all.contains_key(&id));
        within_limit("the number of links", count as u64, Self::MAX_LINKS as u64)?;
        let before = self.links.all.insert(id, link);
        self.links.before.entry(id).or_insert(before);
        Ok(())
    }

    /// Makes `links` the only ones whose ids are in a range, as one change that is made whole or not at all.
    pub fn replace_links(
        &mut self,
        ids: impl RangeBounds<LinkId>,
        links: impl IntoIterator<Item = (LinkId, SightLink)>,
    ) -> Result<()> {
        let links = BTreeMap::from_iter(links);
        require(links.keys().all(|id| ids.contains(id)), "each link's id", "in the range that is replaced")?;
        links.values().try_for_each(|link| link.check(|layer| Ok(self.layer(layer)?.map().grid)))?;
        let old: Vec<LinkId> = self.links.all.keys().copied().filter(|id| ids.contains(id)).collect();
        let count = self.links.all.len() - old.len() + links.len();
        within_limit("the number of links", count as u64, Self::MAX_LINKS as u64)?;
        old.into_iter().for_each(|id| _ = self.remove_link(id));
        links.into_iter().try_for_each(|(id, link)| self.set_link(id, link))
    }

    /// Removes a link and returns it.
    pub fn remove_link(&mut self, id: LinkId) -> Option<SightLink> {
        let link = self.links.all.remove(&id)?;
        self.links.before.entry(id).or_insert(Some(link));
        Some(link)
    }

    /// The link with this id.
    pub fn link(&self, id: LinkId) -> Option<&SightLink> {
        self.links.all.get(&id)
    }

    /// Every link, by ascending id.
    pub fn links(&self) -> impl ExactSizeIterator<Item = (LinkId, &SightLink)> {
        self.links.all.iter().map(|(id, link)| (*id, link))
    }

    /// Sets how many links one line of sight may pass. The next one that it meets stops it.
    pub fn set_link_depth(&mut self, depth: u8) {
        self.links.depth = depth;
    }

    /// How many links one line of sight may pass.
    pub fn link_depth(&self) -> u8 {
        self.links.depth
    }
}
