//! Packs layers into sheets, and lets sheets that are never needed at once share an image.

use std::collections::BTreeMap;

use glam::{UVec2, Vec2};

use super::graph::{LayerGraph, PICTURE};
use crate::error::{Result, check_limit};
use crate::extent::Extent;

const TEXELS_PER_MIB: u64 = (1 << 20) / 4;
/// The most memory that the layers of one frame may take.
pub(in crate::ui) const MAX_LAYER_MIB: usize = 512;
/// Every Vulkan device allows images this large. A larger layer has a sheet to itself.
const SHARED_SIDE: f32 = 4096.0;
/// Sizes go in steps, so that an animation finds the images of the frame before.
const SIZE_STEP: f32 = 128.0;
/// The transparent texels on each side of a layer.
const BORDER: f32 = 1.0;

/// Fails if this many texels of layers are too many.
pub(in crate::ui) fn check_layer_memory(texels: u64) -> Result<()> {
    let what = "the memory for the layers of groups, soft masks and blurs, in MiB,";
    check_limit(what, texels.div_ceil(TEXELS_PER_MIB) as usize, MAX_LAYER_MIB)
}

/// Layers that are first drawn in one pass.
pub(super) struct Sheet {
    pub image: usize,
    pub first_stage: u32,
    pub used: UVec2,
}

#[derive(Default)]
pub(super) struct Packing {
    pub sheets: Vec<Sheet>,
    /// For each layer but the picture.
    pub sheet_of: Vec<Option<usize>>,
    pub images: Vec<UVec2>,
    /// For each image, the last stage that reads it.
    busy_until: Vec<u32>,
}

impl Packing {
    /// Gives each layer its place.
    pub fn new(graph: &mut LayerGraph) -> Result<Self> {
        let mut lives = vec![(u32::MAX, 0); graph.layers.len()];
        for task in &graph.tasks {
            lives[task.layer].0 = lives[task.layer].0.min(task.stage);
            task.reads.iter().chain([&task.layer]).for_each(|&layer| lives[layer].1 = lives[layer].1.max(task.stage));
        }
        let ranks = ranks(graph);
        let mut together = BTreeMap::<_, Vec<usize>>::new();
        for (index, layer) in graph.layers.iter().enumerate().filter(|(index, _)| *index != PICTURE) {
            check_limit(
                "the side of a group's layer, with its blur,",
                layer.area.size().max_element() as usize,
                Extent::MAX_SIDE as usize - 2,
            )?;
            together.entry((lives[index].0, ranks[index])).or_default().push(index);
        }
        let mut packing = Self { sheet_of: vec![None; graph.layers.len()], ..Self::default() };
        for ((first_stage, _), mut layers) in together {
            layers.sort_by(|&a, &b| graph.layers[b].area.size().y.total_cmp(&graph.layers[a].area.size().y));
            let mut waiting = &layers[..];
            while !waiting.is_empty() {
                let (count, used) = shelve(graph, waiting);
                let (placed, rest) = waiting.split_at(count);
                let last_stage = placed.iter().map(|&layer| lives[layer].1).fold(first_stage, u32::max);
                let image = packing.find_image(used, first_stage, last_stage);
                check_layer_memory(packing.images.iter().map(|size| size.as_u64vec2().element_product()).sum())?;
                placed.iter().for_each(|&layer| packing.sheet_of[layer] = Some(packing.sheets.len()));
                packing.sheets.push(Sheet { image, first_stage, used: used.as_uvec2() });
                waiting = rest;
            }
        }
        for (layer, sheet) in graph.layers.iter_mut().zip(&packing.sheet_of) {
            if let Some(image) = sheet.map(|sheet| packing.sheets[sheet].image) {
                (layer.sheet, layer.sheet_size) = (Some(image), packing.images[image].as_vec2());
            }
        }
        Ok(packing)
    }

    /// The free image that has to grow least, unless a new one takes less.
    fn find_image(&mut self, used: Vec2, first_stage: u32, last_stage: u32) -> usize {
        let size = ((used / SIZE_STEP).ceil() * SIZE_STEP).as_uvec2();
        let growth =
            |image: usize| self.images[image].max(size).element_product() - self.images[image].element_product();
        let free = (0..self.images.len()).filter(|&image| self.busy_until[image] < first_stage);
        let best = free.min_by_key(|&image| growth(image)).filter(|&image| growth(image) <= size.element_product());
        let image = best.unwrap_or_else(|| {
            self.images.push(size);
            self.busy_until.push(0);
            self.images.len() - 1
        });
        (self.images[image], self.busy_until[image]) = (self.images[image].max(size), last_stage);
        image
    }
}

/// A layer that is drawn in several passes must not share a sheet with what those passes read, so it ranks above all of
/// that. Any other layer reads only sheets of earlier stages, and has rank 0.
fn ranks(graph: &LayerGraph) -> Vec<u32> {
    let (mut passes, mut ranks) = (vec![0_u32; graph.layers.len()], vec![0; graph.layers.len()]);
    graph.tasks.iter().for_each(|task| passes[task.layer] += 1);
    for task in graph.tasks.iter().filter(|task| passes[task.layer] > 1) {
        ranks[task.layer] = task.reads.iter().map(|&read| ranks[read] + 1).fold(ranks[task.layer].max(1), u32::max);
    }
    ranks
}

/// Lays the first of `layers`, which are tallest first, in rows. Returns how many fit, and the size that they take.
fn shelve(graph: &mut LayerGraph, layers: &[usize]) -> (usize, Vec2) {
    let sizes = || layers.iter().map(|&layer| graph.layers[layer].area.size() + 2.0 * BORDER);
    let width = (sizes().map(Vec2::element_product).sum::<f32>().sqrt() * 1.25).min(SHARED_SIDE);
    let (mut corner, mut used) = (Vec2::ZERO, Vec2::ZERO);
    for (count, &layer) in layers.iter().enumerate() {
        let size = graph.layers[layer].area.size() + 2.0 * BORDER;
        if corner.x + size.x > width.max(used.x) {
            corner = Vec2::new(0.0, used.y);
        }
        if count > 0 && (corner + size).max(used).max_element() > SHARED_SIDE {
            return (count, used);
        }
        graph.layers[layer].origin = corner + BORDER;
        used = used.max(corner + size);
        corner.x += size.x;
    }
    (layers.len(), used)
}
