//! The views of a frame with no device, for a host on another graphics API.

use ash::vk;
use glam::{IVec2, Vec3};

use super::View;
use crate::error::{Error, Result};
use crate::extent::Extent;
use crate::gpu::{Msaa, PassLayout};
use crate::plan::index::WorldIndex;
use crate::plan::{OutlineDraw, Phase, PortalClip, Screen, StepStyle, Stock, Traversal, ViewTree, Visit, WorldStep};
use crate::scene::Frame;

/// What a [`ViewPlan`] will be drawn on.
#[derive(Clone, Copy, Debug)]
pub struct PlanTarget {
    extent: Extent,
    msaa: Msaa,
    depth_format: vk::Format,
    portal_clip: PortalClip,
}

impl PlanTarget {
    /// A picture of one sample a pixel, with 24 bits of depth and 8 of stencil, whose shaders have clip distances.
    pub fn new(extent: Extent) -> Self {
        Self { extent, msaa: Msaa::X1, depth_format: vk::Format::D24_UNORM_S8_UINT, portal_clip: PortalClip::Distance }
    }

    /// Sets the samples for each pixel.
    #[must_use]
    pub fn msaa(self, msaa: Msaa) -> Self {
        Self { msaa, ..self }
    }

    /// Names the depth-stencil format as Vulkan does. It decides how far portals stand out from their walls.
    #[must_use]
    pub fn depth_format(self, depth_format: vk::Format) -> Self {
        Self { depth_format, ..self }
    }

    /// Sets how views are cut at their exits.
    #[must_use]
    pub fn portal_clip(self, portal_clip: PortalClip) -> Self {
        Self { portal_clip, ..self }
    }
}

/// One thing for a host to draw.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Step {
    /// Its own scene, with a view's matrices, scissor and stencil state.
    Scene {
        /// The view's place in the plan.
        view: usize,
        /// Which part of the scene.
        phase: Phase,
    },
    /// A portal's outline.
    Outline(OutlineDraw),
}

/// The view tree of a frame, and the steps that draw it in one pass. Making one needs no device and no Vulkan loader.
///
/// Only the world's portals count: with no meshes to go by, none is found to be hidden, and a rim or a closed face has
/// its colour but not its material.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ViewPlan {
    /// The camera's own is the first, and a parent comes before its children.
    pub views: Vec<View>,
    /// The triangles of every outline, in normalised device coordinates with depth from 0 to 1. Y is down, unless the
    /// camera has a [flipped viewport](crate::Camera::flipped_viewport).
    pub vertices: Vec<Vec3>,
    /// In order, over the far depth and a zero stencil. They leave the stencil zero, and each portal's own depth.
    pub steps: Vec<Step>,
}

impl ViewPlan {
    /// Plans a frame's world as its camera sees it, within its portal limits and reserved stencil bits.
    pub fn new(frame: &Frame<'_>, target: PlanTarget) -> Result<Self> {
        let PlanTarget { extent, msaa, depth_format: format, portal_clip } = target;
        frame.check()?;
        extent.check("the target", Extent::MAX_SIDE)?;
        let (Some(camera), Some(world)) = (frame.camera, frame.world) else {
            return Err(Error::invalid("a frame to plan", "needs a camera and a world"));
        };
        let layout = PassLayout::new(&[]).depth_stencil(format);
        if !layout.has_depth() || !layout.has_stencil() {
            return Err(Error::UnsupportedFormat { format, role: "the depth and stencil that portals need" });
        }
        let (frame, index, bits) = (frame.occlusion(false).haze(None), WorldIndex::default(), frame.stencil_bits());
        let (screen, stock) = (
            Screen::new(extent, msaa, format, portal_clip, &camera),
            Stock::new((world, &index), None, (&frame, 0), &|_| true),
        );
        let (mut tree, _) = ViewTree::new(&stock, &camera, &screen, frame.limits.within(bits.mask(), false))?;
        tree.apertures.iter_mut().for_each(|aperture| (aperture.rim_material, aperture.placing) = (None, None));
        let visit = Visit { traversal: Traversal::Nested, shades: true, blends: true };
        let steps =
            tree.steps(StepStyle::new(&frame, screen.depth_order), visit).into_iter().filter_map(|step| match step {
                WorldStep::Host(view, phase) => Some(Step::Scene { view, phase }),
                WorldStep::Outline(draw) | WorldStep::OutlineForHost(draw) => Some(Step::Outline(draw)),
                _ => None,
            });
        let flip = Vec3::new(1.0, if camera.flipped_viewport { -1.0 } else { 1.0 }, 1.0);
        Ok(Self {
            steps: steps.collect(),
            views: View::of_tree(&tree, &camera, extent.at(IVec2::ZERO), bits),
            vertices: tree.vertices.iter().map(|&vertex| vertex * flip).collect(),
        })
    }
}
