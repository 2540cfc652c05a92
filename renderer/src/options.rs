//! What is chosen once, when a renderer is made.

use std::path::PathBuf;

use crate::gpu::{DepthFormat, Msaa};
use crate::plan::PortalClip;

/// How a renderer draws. The last four fields concern only [`Standalone`](crate::Standalone).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Samples for each pixel of a whole frame (four). A host's pass states its own.
    pub msaa: Msaa,
    /// The depth-stencil format of a whole frame; by default D24S8 where the device has it.
    pub depth_format: Option<DepthFormat>,
    /// How views are cut at their exits; by default with clip distances where they are enabled.
    pub portal_clip: Option<PortalClip>,
    /// The side of one shadow map in texels (2,048), from 64 to 8,192.
    pub shadow_map_side: u32,
    /// Part of the name of the device to use, in any case; by default the fastest kind that fits.
    pub gpu: Option<String>,
    /// Runs the validation layer with its synchronization checks. Whatever it reports fails the next call. The
    /// layer can crash if another thread creates or drops a device meanwhile, so run such tests one at a time.
    pub validate: bool,
    /// Whether a window waits for the display (it does).
    pub vsync: bool,
    /// A file that keeps compiled pipelines between runs.
    pub pipeline_cache: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            msaa: Msaa::X4,
            depth_format: None,
            portal_clip: None,
            shadow_map_side: 2048,
            gpu: None,
            validate: false,
            vsync: true,
            pipeline_cache: None,
        }
    }
}

impl Options {
    /// Sets the samples for each pixel.
    #[must_use]
    pub fn msaa(self, msaa: Msaa) -> Self {
        Self { msaa, ..self }
    }

    /// Insists on one depth-stencil format.
    #[must_use]
    pub fn depth_format(self, format: DepthFormat) -> Self {
        Self { depth_format: Some(format), ..self }
    }

    /// Insists on one way of cutting views.
    #[must_use]
    pub fn portal_clip(self, clip: PortalClip) -> Self {
        Self { portal_clip: Some(clip), ..self }
    }

    /// Switches validation on or off.
    #[must_use]
    pub fn validate(self, validate: bool) -> Self {
        Self { validate, ..self }
    }
}
