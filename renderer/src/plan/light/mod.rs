//! Which lights reach what is in view, their lists, and the shadows that must be drawn for them.

pub(crate) mod beams;
pub(crate) mod grid;
mod maps;
pub(crate) mod records;

use glam::{UVec2, UVec4};
use rustc_hash::FxHashMap;

use self::beams::{Beams, Light};
use self::grid::LightGrid;
use self::maps::{Budget, FaceCrop};
use self::records::{LightKinds, Records};
use super::batches::DrawList;
use super::index::item::Item;
use super::receivers::Receivers;
use super::shadow::LightRoom;
use super::shadow::drawing::AtlasDrawing;
use super::shadow::sun::{self, SunTiles};
use super::shadow::tiles::Tiles;
use super::stock::Stock;
use super::view_tree::ViewTree;
use crate::bounds::Bounds;
use crate::error::Result;
use crate::scene::{DepthOrder, Lamp, Space};

/// For a host, whose surfaces could be anywhere, a sun's beam goes on for this many of its mouth's radii.
const HOST_SUN_REACH: f64 = 64.0;

/// A light that reaches something in view.
pub(crate) struct Shining {
    pub light: Light,
    /// The views in which it does.
    pub views: Vec<u32>,
    /// How much of it is let through, from 0 to 1, while it wins or loses its place.
    pub presence: f32,
    /// A box around what it lights.
    bounds: Bounds,
    /// About how large it is on screen: 1 from within its own reach.
    size: f64,
    faces: Vec<FaceCrop>,
    /// The side in texels of a whole face of its maps.
    side: u32,
}

/// What is kept from frame to frame for one picture of a world.
#[derive(Default)]
pub(crate) struct LightMemory {
    beams: Beams,
    budget: Budget,
    sun_tiles: Tiles,
    lamp_tiles: Tiles,
}

pub(crate) struct LightPlan {
    pub shining: Vec<Shining>,
    pub records: Vec<UVec4>,
    pub links: Vec<UVec2>,
    pub grids: FxHashMap<Space, (LightGrid, LightKinds)>,
    /// For each view, whether any lamp or beam reaches into it, and its sun's tiles if that has shadows.
    pub has_lamps: Vec<bool>,
    pub sun_tiles: Vec<Option<SunTiles>>,
    pub sun_atlas: AtlasDrawing,
    pub lamp_atlas: AtlasDrawing,
    pub texels: u64,
}

impl Shining {
    fn find(light: &Light, all: &[Receivers<'_>], host: bool) -> Option<Self> {
        let reach =
            light.mouth.filter(|_| host && light.is_sun()).map_or(light.range, |mouth| HOST_SUN_REACH * mouth.radius);
        let (mut views, mut lit, mut size) = (Vec::new(), Bounds::EMPTY, 0.0f64);
        for (place, receivers) in (0..).zip(all) {
            if receivers.view.space == light.space
                && receivers.may_touch(light.anchor(), reach)
                && receivers.touching(light.anchor(), reach, light.planes()).next().is_some()
            {
                let focus = light.mouth.map_or(light.anchor(), |mouth| mouth.center);
                let reach = light.mouth.filter(|_| light.is_sun()).map_or(light.range, |mouth| 4.0 * mouth.radius);
                size = size.max(2.0 * reach / (reach + focus.distance(receivers.view.position())));
                lit = lit.union(receivers.bounds);
                views.push(place);
            }
        }
        // Under MSAA a fragment can be shaded a little way outside its object.
        let margin = if reach.is_finite() { reach as f32 / 8.0 } else { 0.0 };
        let bounds =
            Bounds::of_sphere(light.anchor(), reach).overlap(Bounds { min: lit.min - margin, max: lit.max + margin });
        let faces = || light.faces(&views.iter().map(|&view| &all[view as usize]).collect::<Vec<_>>());
        let faces = if light.course.is_some() && !views.is_empty() { faces() } else { Vec::new() };
        (!views.is_empty() && bounds.size().is_finite()).then(|| Self {
            light: light.clone(),
            views,
            presence: 1.0,
            bounds,
            size,
            faces,
            side: 0,
        })
    }
}

impl LightPlan {
    /// Adds the batches of the shadows that must be drawn to `list`. `memory` takes them for drawn.
    pub fn new(
        stock: &Stock<'_>,
        (tree, items): (&ViewTree, &[Vec<&Item>]),
        room: LightRoom,
        memory: &mut LightMemory,
        list: &mut DrawList,
    ) -> Result<Self> {
        let Stock { world, index, frame, .. } = *stock;
        let needed = world.has_lamps_or_shadows();
        let seen = || tree.views.iter().zip(items).filter(|_| needed);
        let objects: Vec<_> = seen().map(|(view, items)| Receivers::new(stock, (tree, view), items)).collect();
        let anywhere: Vec<_> =
            seen().filter(|_| frame.host_lighting).map(|(view, _)| Receivers::anywhere(view)).collect();
        let receivers = if frame.host_lighting { &anywhere } else { &objects };

        let mut spaces: Vec<_> = receivers.iter().map(|receivers| receivers.view.space).collect();
        spaces.sort_unstable();
        spaces.dedup();
        let points = spaces.iter().flat_map(|&space| {
            world.lighting(space).points.iter().map(move |&it| (None, Lamp::from(it).in_space(space)))
        });
        let may_reach = |lamp: &Lamp| {
            receivers
                .iter()
                .any(|it| it.view.space == lamp.space && it.may_touch(lamp.position.as_dvec3(), lamp.range.into()))
        };
        let lamps = points
            .chain(world.lamps().map(|(id, lamp)| (Some(id), *lamp)))
            .filter(|(_, lamp)| lamp.shines() && may_reach(lamp));
        let find = |light: &Light| Shining::find(light, receivers, frame.host_lighting);
        let mut shining: Vec<_> = lamps.filter_map(|(id, lamp)| find(&Light::of_lamp(id, &lamp))).collect();
        let direct = shining.len();
        shining.extend(memory.beams.update(world, &index.doorways).filter_map(find));
        shining[direct..].sort_unstable_by_key(|it| it.light.id);

        let mut mapped: Vec<_> = shining.iter_mut().filter(|it| it.light.course.is_some()).collect();
        mapped.sort_by(|a, b| b.size.total_cmp(&a.size));
        let wanted =
            memory.budget.spend(&mut mapped, (frame.light_limits, room.max_atlas_side), index, &mut memory.lamp_tiles);
        let mut placements: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut placed = wanted.iter().map(|wanted| memory.lamp_tiles.placement(wanted.key));
        for it in mapped.into_iter().filter(|it| it.presence > 0.0) {
            placements.insert(it.light.id, placed.by_ref().take(it.faces.len()).collect());
        }
        let (mut records, mut links, mut grids) = (Records::new(), vec![UVec2::ZERO], FxHashMap::default());
        for &space in &spaces {
            let mut kinds = LightKinds::default();
            let mut record = |it: &Shining| {
                let faces = it.light.course.as_ref().and_then(|_| placements.remove(&it.light.id)).unwrap_or_default();
                records.add(it, &mut faces.into_iter(), index, &mut kinds)
            };
            let lit = shining.iter().filter(|it| it.light.space == space && it.presence > 0.0);
            let lit: Vec<_> = lit.map(|it| (it, record(it))).collect();
            if !lit.is_empty() {
                let share = (room.max_texel_buffer - 1) / spaces.len() as u32;
                grids.insert(space, (LightGrid::new(&lit, share, &mut links), kinds));
            }
        }
        let mut has_lamps = vec![false; tree.views.len()];
        shining.iter().flat_map(|it| &it.views).for_each(|&view| has_lamps[view as usize] = true);

        let (mut sun_tiles, suns_wanted) = sun::place(stock, &objects, room, &mut memory.sun_tiles);
        sun_tiles.resize(tree.views.len(), None);
        Ok(Self {
            sun_atlas: AtlasDrawing::new(stock, &suns_wanted, DepthOrder::Standard, &mut memory.sun_tiles, list)?,
            lamp_atlas: AtlasDrawing::new(stock, &wanted, DepthOrder::Reversed, &mut memory.lamp_tiles, list)?,
            texels: wanted.iter().map(|wanted| wanted.room.size().as_u64vec2().element_product()).sum(),
            records: records.finish(),
            shining,
            links,
            grids,
            has_lamps,
            sun_tiles,
        })
    }
}
