//! The order in which a plan is drawn.
//!
//! The plain order draws a view's objects, then clears and repaints each portal's pixels. Here only the objects in
//! front of the portals come first. A portal's pixels are then still untouched when it opens, so they need no
//! clearing, and once it has closed its depth keeps the wall behind it from being shaded at all.

use super::view_tree::ViewTree;

/// Which of a view's opaque objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    /// Those that no open portal of the view can cover, and the walls whose relief one must clear.
    Front,
    /// The others.
    Rest,
    /// Those with raw stencil state, and those that screen-space fog must spare.
    Late,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WorldStep {
    Opaque(usize, Part),
    /// The views through one view's portals follow, at this level, up to the matching [`WorldStep::Ascend`].
    Descend(u8),
    Ascend,
    /// Raises the stencil where `aperture` shows. `repaint` says that a sibling or a wall may have drawn there.
    Open {
        view: usize,
        aperture: usize,
        child: usize,
        repaint: bool,
    },
    /// Lowers it again, and writes the portal's own depth.
    Close {
        view: usize,
        aperture: usize,
    },
    /// A view's closed portals and rims.
    Surfaces(usize),
    Blended(usize),
    /// What the camera holds, over all the rest.
    Held,
}

impl ViewTree {
    pub fn steps(&self) -> Vec<WorldStep> {
        let mut steps = Vec::with_capacity(self.views.len() * 9);
        self.push_steps(0, &mut steps);
        steps.push(WorldStep::Held);
        steps
    }

    fn push_steps(&self, view: usize, steps: &mut Vec<WorldStep>) {
        steps.push(WorldStep::Opaque(view, Part::Front));
        let children: Vec<_> = self.children(view).collect();
        if !children.is_empty() {
            steps.push(WorldStep::Descend(self.views[view].level + 1));
            for (index, &(aperture, child)) in children.iter().enumerate() {
                let overlaps = |&(_, earlier): &(usize, usize)| {
                    self.views[earlier].shown.intersect(self.views[child].shown).is_some()
                };
                steps.push(WorldStep::Open {
                    view,
                    aperture,
                    child,
                    repaint: self.has_relief(view) || children[..index].iter().any(overlaps),
                });
                self.push_steps(child, steps);
                steps.push(WorldStep::Close { view, aperture });
            }
            steps.push(WorldStep::Ascend);
        }
        steps.extend([
            WorldStep::Surfaces(view),
            WorldStep::Opaque(view, Part::Rest),
            WorldStep::Opaque(view, Part::Late),
            WorldStep::Blended(view),
        ]);
    }
}
