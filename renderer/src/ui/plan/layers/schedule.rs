//! Walks the groups, and gives each the earliest stage at which all that it reads has been drawn.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4};
use rustc_hash::FxHashMap;

use super::effects::{BlurRequest, MOST_SHRINKING, shrinking};
use super::graph::{Drawn, FilterKernel, LayerGraph, LayerTask};
use crate::color::Color;
use crate::ui::group::{BlendMode, GroupEffect};
use crate::ui::paint::{Blend, Paint};
use crate::ui::recording::{CanvasRecording, Draw, DrawContent, Fade, FadeSource, GroupNode};
use crate::ui::rect::Rect;
use crate::ui::shading::{LayerEdge, Shading, ShadingSource};

/// A longer run of draws is taken to cover everything.
const MOST_SEARCHED: usize = 1024;

pub(super) struct Scheduler<'a> {
    recording: &'a CanvasRecording,
    pub graph: LayerGraph,
    /// By a soft mask and the layer that its content is in: the mask with its source as a layer.
    pub fades: FxHashMap<(usize, usize), (Arc<Fade>, Drawn)>,
    /// By group and scale.
    patterns: FxHashMap<(usize, [u32; 2]), Drawn>,
    orders: &'a [Vec<&'a Draw>],
}

impl<'a> Scheduler<'a> {
    pub fn new(recording: &'a CanvasRecording, orders: &'a [Vec<&'a Draw>]) -> Self {
        let (graph, fades, patterns) = Default::default();
        Self { recording, graph, fades, patterns, orders }
    }

    /// Paints one of the painting orders, no earlier than `stage`. `around` holds the layers that this one will lie on.
    pub fn paint(&mut self, layer: usize, order: usize, stage: u32, around: &[Drawn]) -> Drawn {
        let bounds = self.graph.layers[layer].bounds();
        let (mut task, mut stack) = (LayerTask::painting(layer, stage), around.to_vec());
        for &draw in &self.orders[order] {
            let shown = draw.bounds.intersection(bounds);
            let faded_out = !matches!(draw.content, DrawContent::Paint) && draw.paint.color.alpha() <= 0.0;
            if shown.is_empty() || faded_out {
                continue;
            }
            // The pass must end before it can be read, but draws that lie apart can share one such break.
            if let Some(region) = self.region_read(draw, shown) {
                let covered =
                    task.draws().len() > MOST_SEARCHED || task.draws().iter().any(|draw| draw.bounds.overlaps(region));
                if covered || stack.len() == around.len() {
                    let so_far = self.graph.finish(task);
                    task = LayerTask::painting(layer, so_far.stage + 1);
                    stack.splice(around.len().., [so_far]);
                }
            }
            let mut draw = Draw { bounds: shown, ..draw.clone() };
            let ready = match std::mem::replace(&mut draw.content, DrawContent::Paint) {
                DrawContent::Group(group) => self.show_group(group, &mut draw, &mut task, stage, &stack),
                DrawContent::Backdrop(sigma) => self.show_backdrop(sigma, &mut draw, &mut task, &stack),
                content => {
                    draw.content = content;
                    self.find_pattern(&mut draw, &mut task, stage);
                    stage
                }
            };
            self.find_fade(&draw, &mut task, ready);
            task.paint(draw);
        }
        self.graph.finish(task)
    }

    /// What a draw reads of the layer that it is in.
    fn region_read(&self, draw: &Draw, shown: Rect) -> Option<Rect> {
        self.recording.looks_down(draw).then(|| match draw.content {
            DrawContent::Backdrop(sigma) => shown.grown(sigma * GroupEffect::REACH),
            DrawContent::Group(group) if !self.recording.groups[group].sees_backdrop => shown,
            _ => Rect::EVERYTHING,
        })
    }

    fn paint_group(&mut self, group: usize, bounds: Rect, scale: Vec2, stage: u32, around: &[Drawn]) -> Drawn {
        let layer = self.graph.add_layer(bounds, scale);
        self.paint(layer, group + 1, stage, around)
    }

    /// Makes `draw` show the group's layer, and returns the stage at which that is ready.
    fn show_group(&mut self, group: usize, draw: &mut Draw, task: &mut LayerTask, stage: u32, stack: &[Drawn]) -> u32 {
        let GroupNode { effect, blend, bounds, sees_backdrop } = &self.recording.groups[group];
        let (needed, scale, edge) = (draw.bounds, self.graph.layers[task.layer].scale, LayerEdge::Transparent);
        // Under a very wide blur the content is drawn small in the first place, or its margin would be huge.
        let drawn_at = match *effect {
            GroupEffect::Blur { sigma, .. } => scale / (shrinking(sigma * scale) / MOST_SHRINKING).max(Vec2::ONE),
            _ => scale,
        };
        let around = if *sees_backdrop { stack } else { &[] };
        let content = self.paint_group(group, effect.gather(needed).intersection(*bounds), drawn_at, stage, around);
        let mut picture = match *effect {
            GroupEffect::None => content,
            GroupEffect::Blur { sigma, linear_light } => {
                self.graph.blur(content, BlurRequest { sigma, needed, scale, edge, linear_light })
            }
            GroupEffect::Recolor(ref matrix) => {
                self.graph.filter(FilterKernel::Recolor(matrix.clone()), &[content], edge, needed, scale)
            }
            GroupEffect::Shadow { offset, sigma, color } => {
                let request = BlurRequest { sigma, needed: needed.moved(-offset), scale, edge, linear_light: false };
                let (blurred, mut shadow) = (self.graph.blur(content, request), draw.clone());
                shadow.paint.color = color.with_alpha(color.alpha() * draw.paint.color.alpha());
                self.show(blurred, Some(offset), &mut shadow, task);
                task.paint(shadow);
                content
            }
        };
        if let Some(&under) = stack.last().filter(|_| blend.reads_backdrop()) {
            let backdrop = self.graph.capture(&[under], needed, scale);
            let kernel = FilterKernel::Mix { mode: *blend, backdrop: backdrop.layer };
            picture = self.graph.filter(kernel, &[picture, backdrop], edge, needed, scale);
        } else if *blend == BlendMode::PlusLighter {
            draw.paint.blend = Blend::Additive;
        }
        self.show(picture, None, draw, task);
        picture.stage
    }

    /// With an offset, as a silhouette.
    fn show(&self, picture: Drawn, offset: Option<Vec2>, draw: &mut Draw, task: &mut LayerTask) {
        let (layer, moved) = (self.graph.layers[picture.layer], offset.unwrap_or_default());
        let covered = layer.bounds().grown(layer.scale.recip()).moved(moved);
        let shading = self.graph.shading(
            picture.layer,
            LayerEdge::Transparent,
            offset.is_some(),
            Affine2::from_translation(-moved),
        );
        (draw.shape, draw.bounds) = (covered.into(), draw.bounds.intersection(covered));
        draw.paint.shading = Some(Arc::new(shading));
        task.read(picture);
    }

    fn show_backdrop(&mut self, sigma: Vec2, draw: &mut Draw, task: &mut LayerTask, stack: &[Drawn]) -> u32 {
        let (needed, scale, edge) = (draw.bounds, self.graph.layers[task.layer].scale, LayerEdge::Extended);
        // Filtering halves it for nothing as it is copied.
        let copied_at = scale / shrinking(sigma * scale).min(Vec2::splat(2.0));
        let sharp = self.graph.capture(stack, needed.grown(sigma * GroupEffect::REACH), copied_at);
        let blurred = self.graph.blur(sharp, BlurRequest { sigma, needed, scale, edge, linear_light: false });
        draw.paint.shading = Some(Arc::new(self.graph.shading(blurred.layer, edge, false, draw.transform)));
        task.read(blurred);
        blurred.stage
    }

    fn find_pattern(&mut self, draw: &mut Draw, task: &mut LayerTask, stage: u32) {
        let Some(&Shading { source: ShadingSource::Pattern { group }, from_local }) = draw.paint.shading.as_deref()
        else {
            return;
        };
        let bounds = self.recording.groups[group].bounds;
        // A tile must be a whole number of texels.
        let size = (bounds.size() * self.graph.layers[task.layer].scale).ceil();
        let key = (group, size.to_array().map(f32::to_bits));
        let known = self.patterns.get(&key).copied();
        let tile = known.unwrap_or_else(|| self.paint_group(group, bounds, size / bounds.size(), stage, &[]));
        self.graph.layers[tile.layer].area.max = size;
        self.patterns.insert(key, tile);
        let source = ShadingSource::Layer { layer: tile.layer, edge: LayerEdge::Tiled, silhouette: false };
        draw.paint.shading = Some(Arc::new(Shading { source, from_local }));
        task.read(tile);
    }

    /// A soft mask's source waits for `stage`, when its content is ready, so that a deep nest holds few layers at once.
    fn find_fade(&mut self, draw: &Draw, task: &mut LayerTask, stage: u32) {
        let mut masks = self.recording.outward(draw.mask);
        let Some((index, node, fade)) = masks.find_map(|(index, node)| Some((index, node, node.fade.as_deref()?)))
        else {
            return;
        };
        let FadeSource::Group(group) = fade.source else { return };
        if !self.fades.contains_key(&(index, task.layer)) {
            let layer = self.graph.layers[task.layer];
            let bounds = node.bounds.intersection(layer.bounds()).intersection(self.recording.groups[group].bounds);
            let source = self.paint_group(group, bounds, layer.scale, stage, &[]);
            let shading = self.graph.shading(source.layer, LayerEdge::Transparent, false, node.transform);
            let fade = Fade { source: FadeSource::Shading(Arc::new(shading), Vec4::ONE), mode: fade.mode };
            self.fades.insert((index, task.layer), (Arc::new(fade), source));
        }
        task.read(self.fades[&(index, task.layer)].1);
    }

    /// Paints the whole canvas to a layer of its own, which can be read, and shows that on `layer`.
    pub fn paint_isolated(&mut self, layer: usize) {
        let target = self.graph.layers[layer];
        let inner = self.graph.add_layer(target.bounds(), target.scale);
        let (picture, mut task) = (self.paint(inner, 0, 0, &[]), LayerTask::painting(layer, 0));
        let mut draw = Draw::over(target.bounds(), Paint::new(Color::WHITE), None);
        self.show(picture, None, &mut draw, &mut task);
        task.paint(draw);
        self.graph.finish(task);
    }
}
