//! The order in which a plan is drawn, with every change to the stencil.
//!
//! In one pass, the textbook draws a view's objects, then clears and repaints each portal's pixels. Here only the
//! objects in front of the portals come first. A portal's pixels are then still untouched when it opens, so they need
//! no clearing, and once it has closed its depth keeps the wall behind it from being shaded at all.
//!
//! For several passes the portals are left open: each pixel keeps the depth of the view that owns it, and that view's
//! id in the stencil, until a last pass closes them from the inside out.

use std::ops::Range;

use glam::Vec3;

use super::outline_draw::{OutlineAir, OutlineDraw, OutlinePaint};
use super::view_tree::ViewTree;
use crate::color::{Color, level_color};
use crate::scene::fog::FogResponse;
use crate::scene::{DepthOrder, Frame, Haze};
use crate::stencil::{Compare, StencilFace, StencilOp};

/// What a host is asked to draw in a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Its opaque objects, with depth written, before the view's portals open.
    Opaque,
    /// Its sky, wherever the depth is still the far one.
    Sky,
    /// Its blended objects, back to front, before Embrasure's own.
    Blended,
}

/// Which of a view's opaque objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    /// Those that no open portal of the view can cover, and the walls whose relief one must clear.
    Front,
    /// The others.
    Rest,
    /// Those with raw stencil state or no depth, and those that screen-space fog must spare.
    Late,
}

/// How a pass goes through the views.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Traversal {
    /// Opens and closes each portal in turn. The stencil counts levels.
    Nested,
    /// Leaves them all open. In this and the next two, the stencil holds ids.
    Opening,
    Revisit,
    Closing,
}

/// One pass's way through the views, and which of Embrasure's own things it colours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visit {
    pub traversal: Traversal,
    /// The opaque objects, the portals' faces, the background and the sky.
    pub shades: bool,
    /// All that is drawn over those.
    pub blends: bool,
}

impl Visit {
    /// Whether it is the first to draw the opaque objects, and so writes their depth.
    pub fn lays_depth(self) -> bool {
        matches!(self.traversal, Traversal::Nested | Traversal::Opening)
    }

    /// The test that the nearest opaque surface passes.
    pub fn depth_compare(self, order: DepthOrder) -> Compare {
        if self.traversal == Traversal::Revisit { order.no_farther() } else { order.strictly_nearer() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum WorldStep {
    Host(usize, Phase),
    Opaque(usize, Part),
    Sky(usize),
    /// A view's portal materials, blended objects and canvases.
    Blended(usize),
    /// What the camera holds, over all the rest.
    Held,
    Outline(OutlineDraw),
    /// Needed only where a host draws, since its objects were not sorted about the portal.
    OutlineForHost(OutlineDraw),
    /// The views through one view's portals follow, at this level, up to the matching [`WorldStep::Leave`].
    EnterLevel(u8),
    /// This view follows, with all that shows in it.
    EnterView(usize),
    Leave,
}

impl WorldStep {
    /// The view whose scissor it is drawn under.
    pub fn view(&self) -> Option<usize> {
        match *self {
            Self::Host(view, _) | Self::Opaque(view, _) | Self::Sky(view) | Self::Blended(view) => Some(view),
            Self::Held => Some(0),
            _ => self.outline().map(|draw| draw.view),
        }
    }

    pub fn outline(&self) -> Option<&OutlineDraw> {
        if let Self::Outline(draw) | Self::OutlineForHost(draw) = self { Some(draw) } else { None }
    }
}

/// What the steps of all a frame's passes depend on.
#[derive(Clone, Copy)]
pub(crate) struct StepStyle {
    background: Color,
    level_tint: f32,
    haze: Option<Haze>,
    order: DepthOrder,
    owned_bits: u8,
    /// The portals' faces must then be coloured after it.
    has_screen_fog: bool,
    /// The reserved bits that objects write. Closing a view zeroes them, so that its parent never sees them.
    pub scratch_bits: u8,
    /// Whether the attachments start with the background and the far depth.
    pub starts_clear: bool,
}

impl StepStyle {
    pub fn new(frame: &Frame<'_>, order: DepthOrder) -> Self {
        Self {
            background: frame.background,
            level_tint: frame.tint(),
            haze: frame.haze,
            order,
            owned_bits: frame.stencil_bits().mask(),
            has_screen_fog: frame.has_screen_fog(),
            scratch_bits: 0,
            starts_clear: false,
        }
    }
}

/// `color` as a view at `level` shows it, when levels are tinted by `share`.
pub(crate) fn tinted(color: Color, level: u8, share: f32) -> Color {
    if share == 0.0 {
        return color;
    }
    let [red, green, blue, alpha] = color.to_linear().lerp(level_color(level).to_linear(), share).to_array();
    Color::linear(red, green, blue, alpha)
}

impl ViewTree {
    pub fn steps(&self, style: StepStyle, visit: Visit) -> Vec<WorldStep> {
        let mut stepper = Stepper { tree: self, style, visit, steps: Vec::with_capacity(self.views.len() * 16) };
        match visit.traversal {
            Traversal::Nested => stepper.nested(0),
            Traversal::Opening | Traversal::Revisit => stepper.open_or_revisit(0),
            Traversal::Closing => stepper.closing(0),
        }
        stepper.steps.extend((visit.blends || visit.traversal == Traversal::Nested).then_some(WorldStep::Held));
        stepper.steps
    }
}

/// A depth test, and whether depth is written.
type DepthUse = (Compare, bool);
const OVERWRITE: DepthUse = (Compare::Always, true);
const IGNORE_DEPTH: DepthUse = (Compare::Always, false);

/// An open portal: the view that it is in, its aperture, and the view through it.
#[derive(Clone, Copy)]
struct Gateway {
    view: usize,
    aperture: usize,
    child: usize,
}

struct Stepper<'a> {
    tree: &'a ViewTree,
    style: StepStyle,
    visit: Visit,
    steps: Vec<WorldStep>,
}

impl Stepper<'_> {
    fn nested(&mut self, view: usize) {
        let (tree, owned_bits) = (self.tree, self.style.owned_bits);
        self.steps.extend([WorldStep::Host(view, Phase::Opaque), WorldStep::Opaque(view, Part::Front)]);
        let gateways = self.gateways(view);
        let is_drawn_on =
            tree.has_relief(view) || self.style.level_tint != 0.0 || (view == 0 && !self.style.starts_clear);
        self.descend(&gateways, |this, gateway @ Gateway { aperture, child, .. }, earlier| {
            let raise = this.within(view).then(StencilOp::IncrementWrap, owned_bits);
            this.mark(child, &tree.apertures[aperture].vertices, (this.style.order.strictly_nearer(), false), raise);
            let overlaps = |other: &Gateway| tree.views[other.child].shown.intersect(tree.views[child].shown).is_some();
            let repaint = this.background(child, OVERWRITE);
            let is_needed = is_drawn_on || earlier.iter().any(overlaps);
            this.steps.push(if is_needed { WorldStep::Outline(repaint) } else { WorldStep::OutlineForHost(repaint) });
            this.nested(child);
            let deeper = StencilFace { compare: Compare::Less, ..this.within(view) };
            this.close(gateway, deeper.then(StencilOp::Replace, owned_bits | this.style.scratch_bits));
        });
        self.faces(view, self.visit.shades);
        self.steps.push(WorldStep::Opaque(view, Part::Rest));
        self.steps.extend(self.visit.shades.then_some(WorldStep::Sky(view)));
        self.steps.push(WorldStep::Opaque(view, Part::Late));
        if self.visit.blends {
            self.steps.extend([Phase::Sky, Phase::Blended].map(|phase| WorldStep::Host(view, phase)));
            self.steps.push(WorldStep::Blended(view));
        }
    }

    fn open_or_revisit(&mut self, view: usize) {
        let (tree, gateways, opens) = (self.tree, self.gateways(view), self.visit.lays_depth());
        self.steps.extend([WorldStep::Host(view, Phase::Opaque), WorldStep::Opaque(view, Part::Front)]);
        // Each portal first stands as a surface among the others, so that the depth test settles who owns a sample.
        for &Gateway { aperture, child, .. } in gateways.iter().filter(|_| opens) {
            let (aperture, nearer) = (&tree.apertures[aperture], self.style.order.strictly_nearer());
            if aperture.relief > 0.0 {
                self.mark(child, &aperture.vertices, (nearer, false), self.hand_over(view, child));
                self.mark(child, &aperture.closing, OVERWRITE, self.hand_over(child, view));
            } else {
                self.mark(child, &aperture.closing, (nearer, true), self.within(view));
            }
        }
        let colors_faces = self.visit.shades && !self.style.has_screen_fog;
        if opens || colors_faces {
            self.faces(view, colors_faces);
        }
        self.steps.push(WorldStep::Opaque(view, Part::Rest));
        for &Gateway { aperture, child, .. } in gateways.iter().filter(|_| opens) {
            self.mark(child, &tree.apertures[aperture].closing, (Compare::Equal, false), self.hand_over(view, child));
        }
        if self.visit.shades {
            self.steps.extend([WorldStep::Sky(view), WorldStep::Host(view, Phase::Sky)]);
        }
        self.descend(&gateways, |this, Gateway { child, .. }, _| {
            if opens || this.visit.shades {
                let repaint = this.background(child, if opens { OVERWRITE } else { (Compare::Equal, false) });
                this.steps.push(WorldStep::Outline(repaint));
            }
            this.open_or_revisit(child);
        });
    }

    /// By falling id, so that the values above a view's own are free for its canvases' masks.
    fn closing(&mut self, view: usize) {
        let mut gateways = self.gateways(view);
        gateways.reverse();
        self.descend(&gateways, |this, gateway @ Gateway { aperture, child, .. }, _| {
            this.closing(child);
            if this.style.scratch_bits != 0 {
                let zero = this.within(child).then(StencilOp::Zero, this.style.scratch_bits);
                this.mark(child, &this.tree.apertures[aperture].closing, IGNORE_DEPTH, zero);
            }
            this.close(gateway, this.hand_over(child, view));
        });
        if self.visit.blends && self.style.has_screen_fog {
            self.faces(view, true);
        }
        self.steps.extend(self.visit.blends.then_some(WorldStep::Opaque(view, Part::Late)));
        self.steps.push(WorldStep::Host(view, Phase::Blended));
        self.steps.extend(self.visit.blends.then_some(WorldStep::Blended(view)));
    }

    fn gateways(&self, view: usize) -> Vec<Gateway> {
        self.tree.children(view).map(|(aperture, child)| Gateway { view, aperture, child }).collect()
    }

    /// Visits each of the `gateways`, and gives with it those that came before.
    fn descend(&mut self, gateways: &[Gateway], visit: impl Fn(&mut Self, Gateway, &[Gateway])) {
        let Some(first) = gateways.first() else { return };
        self.steps.push(WorldStep::EnterLevel(self.tree.views[first.child].level));
        for (place, &gateway) in gateways.iter().enumerate() {
            self.steps.push(WorldStep::EnterView(gateway.child));
            visit(self, gateway, &gateways[..place]);
            self.steps.push(WorldStep::Leave);
        }
        self.steps.push(WorldStep::Leave);
    }

    fn within(&self, view: usize) -> StencilFace {
        StencilFace::equal(self.tree.views[view].id, self.style.owned_bits)
    }

    /// Turns one view's id into another's. The test needs the reference, so the bits that differ are flipped.
    fn hand_over(&self, from: usize, to: usize) -> StencilFace {
        self.within(from).then(StencilOp::Invert, self.tree.views[from].id ^ self.tree.views[to].id)
    }

    fn mark(&mut self, view: usize, vertices: &Range<u32>, depth: DepthUse, stencil: StencilFace) {
        self.steps.push(WorldStep::Outline(unpainted(view, vertices, depth, stencil)));
    }

    /// Over all of a view. Clearing the attachments would ignore the stencil.
    fn background(&self, view: usize, depth: DepthUse) -> OutlineDraw {
        let color = tinted(self.style.background, self.tree.views[view].level, self.style.level_tint);
        let paint = if self.visit.shades { OutlinePaint::Replace(color) } else { OutlinePaint::None };
        OutlineDraw { paint, ..unpainted(view, &self.tree.far, depth, self.within(view)) }
    }

    fn air(&self, view: usize, aperture: usize, haze: Option<Vec3>) -> Option<OutlineAir> {
        let placing = self.tree.apertures[aperture].placing.as_ref().filter(|_| self.style.level_tint < 1.0)?;
        let fogged = placing.response != FogResponse::Exempt;
        (fogged || haze.is_some()).then_some(OutlineAir { aperture, view, fogged, haze })
    }

    /// Tints and fades what shows through a portal, and leaves the portal's own depth.
    fn close(&mut self, Gateway { view, aperture: place, child }: Gateway, stencil: StencilFace) {
        let (aperture, paints) = (&self.tree.apertures[place], self.visit.blends && self.style.level_tint == 0.0);
        if let Some(tint) = aperture.tint.filter(|_| paints) {
            // The haze on this side of the portal is in the picture already, so the tint fades to white within it.
            let air =
                self.style.haze.map(|_| OutlineAir { aperture: place, view, fogged: false, haze: Some(Vec3::ONE) });
            let over = unpainted(child, &aperture.closing, IGNORE_DEPTH, self.within(child));
            self.steps.push(WorldStep::Outline(OutlineDraw {
                paint: OutlinePaint::Multiply(tint.with_alpha(1.0)),
                air,
                ..over
            }));
        }
        let mut draw = unpainted(child, &aperture.closing, OVERWRITE, stencil);
        if paints && aperture.fade > 0.0 {
            let end = aperture.end_color.unwrap_or(self.style.background);
            (draw.paint, draw.air) =
                (OutlinePaint::Over(end.with_alpha(end.alpha() * aperture.fade)), self.air(view, place, None));
        }
        self.steps.push(WorldStep::Outline(draw));
    }

    /// A view's closed portals and plain rims.
    fn faces(&mut self, view: usize, colored: bool) {
        let StepStyle { background, level_tint, order, haze, .. } = self.style;
        let depth = if self.visit.lays_depth() { (order.strictly_nearer(), true) } else { (order.no_farther(), false) };
        for place in self.tree.views[view].apertures.clone() {
            let aperture = &self.tree.apertures[place];
            let end =
                aperture.is_closed().then(|| (&aperture.vertices, aperture.end_color.unwrap_or(background), None));
            let rim = aperture.rim.as_ref().filter(|_| aperture.rim_material.is_none());
            let rim =
                rim.map(|(vertices, color)| (vertices, *color, haze.map(|haze| haze.color.to_linear().truncate())));
            for (vertices, color, haze) in end.into_iter().chain(rim) {
                let mut draw = unpainted(view, vertices, depth, self.within(view));
                if colored {
                    // The wall behind is drawn later, if at all, so there is nothing to blend with.
                    let color = if color == background { color } else { color.with_alpha(1.0) };
                    draw.paint = OutlinePaint::Replace(tinted(color, self.tree.views[view].level, level_tint));
                    draw.air = self.air(view, place, haze);
                }
                self.steps.push(WorldStep::Outline(draw));
            }
        }
    }
}

fn unpainted(
    view: usize,
    vertices: &Range<u32>,
    (depth_compare, writes_depth): DepthUse,
    stencil: StencilFace,
) -> OutlineDraw {
    OutlineDraw {
        view,
        vertices: vertices.clone(),
        depth_compare,
        writes_depth,
        stencil,
        paint: OutlinePaint::None,
        air: None,
    }
}
