//! All that is planned for one picture of a world.

use super::batches::{DrawList, ViewBatches};
use super::index::item::Item;
use super::light::{LightMemory, LightPlan};
use super::screen::Screen;
use super::shadow::LightRoom;
use super::stock::Stock;
use super::view_tree::ViewTree;
use crate::error::Result;
use crate::scene::Camera;
use crate::timing::FrameStats;

pub(crate) struct WorldPlan {
    pub camera: Camera,
    pub screen: Screen,
    pub tree: ViewTree,
    /// The batches of the views and of the shadows.
    pub list: DrawList,
    pub views: Vec<ViewBatches>,
    pub lights: LightPlan,
}

impl WorldPlan {
    /// From the views and their items. `canvas_depths` has those of each view's world canvases, farthest first.
    pub fn new(
        stock: &Stock<'_>,
        (camera, screen): (Camera, Screen),
        (tree, items): (ViewTree, Vec<Vec<&Item>>),
        canvas_depths: &[Vec<f32>],
        (room, memory): (LightRoom, &mut LightMemory),
    ) -> Result<Self> {
        let mut list = DrawList::default();
        let views =
            (0..tree.views.len()).map(|view| list.add_view(stock, &tree, view, &items[view], &canvas_depths[view]));
        let views = views.collect::<Result<_>>()?;
        let lights = LightPlan::new(stock, (&tree, &items), room, memory, &mut list)?;
        Ok(Self { camera, screen, tree, list, views, lights })
    }

    /// All but the counts of draws.
    pub fn stats(&self) -> FrameStats {
        let LightPlan { shining, sun_atlas, lamp_atlas, texels, .. } = &self.lights;
        let count =
            |beams| shining.iter().filter(|it| it.presence > 0.0 && it.light.mouth.is_some() == beams).count() as u32;
        FrameStats {
            views: self.tree.views.len() as u32,
            deepest_level: self.tree.deepest_level(),
            hidden_portals: self.tree.hidden.portals,
            hidden_objects: self.tree.hidden.objects,
            lamps: count(false),
            beams: count(true),
            lights_dropped: shining.len() as u32 - count(false) - count(true),
            shadow_texels: *texels,
            shadow_maps_drawn: (sun_atlas.maps.len() + lamp_atlas.maps.len()) as u32,
            ..FrameStats::default()
        }
    }
}
