//! The usual technique: each visible view is drawn to a full-size texture, through a camera whose near plane is the
//! exit, and its portal is a surface that shows that texture.
//!
//! Its views are found before the clock starts, its objects go through Embrasure's own tree, instancing and shaders,
//! and its textures are shared between the branches of the view tree.

use std::collections::HashMap;

use anyhow::{Result, bail};
use embrasure::ash::vk;
use embrasure::glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};
use embrasure::host::{HostTexture, PassLayout, Renderer, Target, View};
use embrasure::{
    Camera, Color, DepthOrder, Frame, Link, Material, MaterialData, MeshData, Object, ObjectId, Outline, Picture,
    PortalId, Shader, ShaderSource, Standalone, World,
};

use crate::raw::Objects;
use crate::rooms::Workload;

const SCREEN_TEXTURE_FRAG: &[u8] = include_bytes!("../../../shaders/samples/spirv/benches/screen_texture.frag.spv");

const FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;
/// How far a portal's surface stands off its wall.
const STAND_OFF: f32 = 2e-3;
const ELLIPSE_SIDES: u16 = 128;

/// A view's texture, as a target and as the material of a portal.
#[derive(Clone, Copy)]
struct Screen {
    target: Target,
    material: Material,
}

struct Shot {
    camera: Camera,
    /// None for the camera's own view.
    target: Option<Target>,
    /// The open portals, and what each shows.
    open: Vec<(PortalId, Material)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Culling {
    /// As engines do.
    Frustum,
    /// As Embrasure does, which also drops the objects that can colour no sample.
    Samples,
}

pub struct RenderTextures {
    workload: Workload,
    /// Each portal's surface, and its colour when closed.
    surfaces: Vec<(PortalId, ObjectId, Color)>,
    /// Children before their parents.
    shots: Vec<Shot>,
    _images: Objects,
}

impl RenderTextures {
    pub fn new(gpu: &mut Standalone, workload: &Workload) -> Result<Self> {
        let layout = PassLayout::new(&[FORMAT]).depth_stencil(gpu.renderer().depth_format().into());
        let views = gpu.submit(|renderer, commands| {
            let area = vk::Extent2D::from(workload.size).into();
            // SAFETY: the buffer is recording outside any pass, and nothing is drawn.
            Ok(unsafe { renderer.prepare(commands, &workload.frame(), layout, area) }?.views().to_vec())
        })?;
        // SAFETY: the module is the one that the shader crate built.
        let source = unsafe { ShaderSource::new().fragment_spirv(SCREEN_TEXTURE_FRAG) };
        let shader = gpu.resources().create_shader(&source)?;
        let (images, screens, shots) = (Objects::new(gpu), HashMap::new(), Vec::new());
        let mut planner = Planner { gpu, workload, views: &views, shader, images, screens, shots };
        planner.plan(0, None)?;
        let Planner { images, shots, .. } = planner;

        let (mut plain, mut surfaces) = (workload.clone(), Vec::new());
        for (id, portal) in workload.world.portals() {
            plain.world.remove_portal(id)?;
            if portal.link != Link::ExitOnly {
                let mesh = gpu.resources().create_mesh(&surface(&portal.outline)?)?;
                let place = Affine3A::from(portal.pose) * Affine3A::from_translation(Vec3::Z * STAND_OFF);
                let object = Object::new(mesh).at(place).in_space(portal.space).unlit(true).casts_shadow(false);
                surfaces.push((id, plain.world.add(object), portal.end_color.unwrap_or(workload.background)));
            }
        }
        Ok(Self { workload: plain, surfaces, shots, _images: images })
    }

    /// Submits the nested views, and returns the frame that shows them.
    fn nested_views(&mut self, gpu: &mut Standalone, culling: Culling) -> Result<Frame<'_>> {
        let Self { workload: Workload { world, background, .. }, surfaces, shots, .. } = self;
        let mut shoot = |renderer: &mut Renderer, commands, shot: &Shot| {
            dress(world, surfaces, &shot.open)?;
            let frame = Frame::new(shot.camera).world(world).background(*background);
            let frame = frame.cull_to_frustum_only(culling == Culling::Frustum);
            // SAFETY: the buffer is recording outside any pass, and the targets are this baseline's images.
            shot.target.map_or(Ok(()), |target| unsafe { renderer.render(commands, &frame, &target) }.map(drop))
        };
        gpu.submit(|renderer, commands| shots.iter().try_for_each(|shot| shoot(renderer, commands, shot)))?;
        Ok(self.workload.frame().cull_to_frustum_only(culling == Culling::Frustum))
    }

    pub fn draw(&mut self, gpu: &mut Standalone, culling: Culling) -> Result<()> {
        let (size, frame) = (self.workload.size, self.nested_views(gpu, culling)?);
        gpu.render_offscreen(size, &frame)?;
        Ok(gpu.wait_idle()?)
    }

    pub fn picture(&mut self, gpu: &mut Standalone) -> Result<Picture> {
        let (size, frame) = (self.workload.size, self.nested_views(gpu, Culling::Frustum)?);
        Ok(gpu.render_to_image(size, &frame)?)
    }
}

/// Has each surface show its view, or its end colour.
fn dress(
    world: &mut World,
    surfaces: &[(PortalId, ObjectId, Color)],
    open: &[(PortalId, Material)],
) -> embrasure::Result<()> {
    for &(portal, object, end_color) in surfaces {
        let object = world.object_mut(object)?;
        object.material = open.iter().find(|&&(id, _)| id == portal).map(|&(_, material)| material);
        object.color = if object.material.is_some() { Color::WHITE } else { end_color };
    }
    Ok(())
}

struct Planner<'a> {
    gpu: &'a mut Standalone,
    workload: &'a Workload,
    views: &'a [View],
    shader: Shader,
    images: Objects,
    /// By level and place among siblings, since no more than those are needed at once.
    screens: HashMap<(u8, usize), Screen>,
    shots: Vec<Shot>,
}

impl Planner<'_> {
    fn plan(&mut self, index: usize, target: Option<Target>) -> Result<()> {
        let mut open = Vec::new();
        for child in self.views {
            if let Some((_, portal)) = child.parent.filter(|&(parent, _)| parent == index) {
                let screen = self.screen(child.level, open.len())?;
                self.plan(child.index, Some(screen.target))?;
                open.push((portal, screen.material));
            }
        }
        self.shots.push(Shot { camera: oblique_camera(&self.views[index], self.views[0].projection), target, open });
        Ok(())
    }

    fn screen(&mut self, level: u8, sibling: usize) -> Result<Screen> {
        if let Some(&screen) = self.screens.get(&(level, sibling)) {
            return Ok(screen);
        }
        let (size, resources) = (self.workload.size, self.gpu.resources());
        let picture = self.images.picture(FORMAT, size)?;
        // SAFETY: the image outlives the frames that use it, each of which draws it first.
        let texture = unsafe { resources.import_texture(HostTexture::new(picture.view, FORMAT, size)) }?;
        let material =
            resources.create_material(&MaterialData::default().base_map(texture).shader(self.shader, &[]))?;
        let (entry, exit) = (vk::ImageLayout::UNDEFINED, vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL);
        let screen = Screen { target: Target::image(picture.image, FORMAT, size, entry, exit), material };
        Ok(*self.screens.entry((level, sibling)).or_insert(screen))
    }
}

/// Lengyel's oblique near plane, in reversed depth.
fn oblique_camera(view: &View, projection: Mat4) -> Camera {
    let plane = view.view_from_world.inverse().transpose() * view.clip_plane;
    let corners = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|(x, y)| Vec4::new(x, y, 0.0, 1.0));
    let farthest = corners.map(|corner| plane.dot(projection.inverse() * corner)).into_iter().fold(0.0, f32::max);
    let depth = if view.level == 0 { projection.row(2) } else { projection.row(3) - plane / farthest };
    let projection = Mat4::from_cols(projection.row(0), projection.row(1), depth, projection.row(3)).transpose();
    Camera::custom(view.view_from_world, projection, DepthOrder::Reversed).in_space(view.space)
}

fn surface(outline: &Outline) -> Result<MeshData> {
    let corners: Vec<_> = match *outline {
        Outline::Rect(size) => {
            [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(|way| Vec2::from(way) * size).into()
        }
        Outline::Ellipse(size) => {
            let turn = |side: u16| std::f32::consts::TAU * f32::from(side) / f32::from(ELLIPSE_SIDES);
            (0..ELLIPSE_SIDES).map(|side| Vec2::from_angle(turn(side)) * size).collect()
        }
        _ => bail!("the render-texture baseline draws only rectangles and ellipses"),
    };
    let fan = (2..corners.len() as u32).flat_map(|corner| [0, corner - 1, corner]).collect();
    Ok(MeshData::new(corners.into_iter().map(|corner| corner.extend(0.0) / 2.0).collect(), fan))
}
