//! The engine's frame. Embrasure takes each of its passes through the same views.

use embrasure::ash::prelude::VkResult;
use embrasure::ash::vk::{self, Format};
use embrasure::host::{PassLayout, PassRole, Phase, Renderer};
use embrasure::{Extent, Result};
use embrasure_shaders::example::{FORWARD_FRAG, SURFACE_FRAG};

use super::attachment::{Attachment, Clear, render};
use super::level::{BACKGROUND, Level};
use super::lighting::{Lighting, READABLE};
use super::solids::SolidPipeline;
use super::vulkan::Vulkan;

const PICTURE: Format = Format::R8G8B8A8_SRGB;
/// The colours and the normals.
const G_BUFFER: [Format; 2] = [Format::R8G8B8A8_SRGB, Format::R16G16B16A16_SFLOAT];

pub struct Engine<'a> {
    pub picture: Attachment<'a>,
    g_buffer: [Attachment<'a>; 2],
    depth: Attachment<'a>,
    prepass: SolidPipeline<'a>,
    surfaces: SolidPipeline<'a>,
    lighting: Lighting<'a>,
    glass: SolidPipeline<'a>,
}

impl<'a> Engine<'a> {
    pub fn new(vulkan: &'a Vulkan, size: Extent) -> VkResult<Self> {
        let image = |format| Attachment::new(vulkan, size, format);
        // SAFETY: the fragment stages were written for the solids.
        unsafe {
            Ok(Self {
                picture: image(PICTURE)?,
                g_buffer: [image(G_BUFFER[0])?, image(G_BUFFER[1])?],
                depth: image(vulkan.depth_format)?,
                prepass: SolidPipeline::new(vulkan, None, &[], false)?,
                surfaces: SolidPipeline::new(vulkan, Some(SURFACE_FRAG.bytes), &G_BUFFER, false)?,
                lighting: Lighting::new(vulkan, PICTURE)?,
                glass: SolidPipeline::new(vulkan, Some(FORWARD_FRAG.bytes), &[PICTURE], true)?,
            })
        }
    }

    /// # Safety
    /// `commands` is recording outside any pass, in a frame that the renderer has begun, and the last one is complete.
    pub unsafe fn draw(&self, renderer: &mut Renderer, commands: vk::CommandBuffer, level: &Level) -> Result<()> {
        let Self { picture, g_buffer: [colors, normals], depth, .. } = self;
        let layout = |colors| PassLayout::new(colors).depth_stencil(depth.format);
        let passes = [
            (PassRole::Opaque, layout(&[])),
            (PassRole::Opaque, layout(&G_BUFFER)),
            (PassRole::Forward, layout(&[PICTURE])),
            (PassRole::Blended, layout(&[PICTURE])),
        ];
        // SAFETY: the caller's promise. Each pass and each pipeline is drawn in rendering of the layout given for it.
        unsafe {
            let prepared = renderer.prepare_passes(commands, &level.frame(), &passes, picture.area())?;
            let draw = |pass, pipeline: &SolidPipeline<'_>, wanted| {
                prepared.draw_pass(commands, pass, |view, phase| {
                    if phase == wanted {
                        pipeline.draw(commands, view, &level.solids);
                    }
                })
            };

            // The first pass opens the portals. From here on, depth goes on through them and the stencil holds view ids.
            let clear = Clear { color: [0.0; 4], depth: 0.0, stencil: 0 };
            render(commands, &[], Some(depth), Some(clear), || draw(0, &self.prepass, Phase::Opaque))?;
            render(commands, &[colors, normals], Some(depth), None, || draw(1, &self.surfaces, Phase::Opaque))?;

            [colors, normals, depth].iter().for_each(|image| image.transition(commands, READABLE));
            let images = [colors.view, normals.view, depth.aspect_views[0], depth.aspect_views[1]];
            let records = prepared.view_records().expect("a frame with a world has views");
            renderer.scope(commands, "engine lighting", false, |_| {
                render(commands, &[picture], None, None, || {
                    self.lighting.draw(commands, &prepared.views()[0], records, images, BACKGROUND);
                });
            })?;

            render(commands, &[picture], Some(depth), None, || {
                // Embrasure colours the rims and each view's background. The engine has nothing to add to that pass.
                prepared.draw_pass(commands, 2, |_, _| {})?;
                // The last pass closes the portals from the inside out, so glass blends in the right order.
                draw(3, &self.glass, Phase::Blended)
            })
        }
    }
}
