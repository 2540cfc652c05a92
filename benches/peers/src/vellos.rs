//! The masked workloads in vello and in vello_gpu, which was called vello_hybrid.

use std::time::Instant;

use anyhow::{Result, anyhow};
use embrasure::ui::Rect;
use vello::kurbo::{self, Affine, BezPath, Shape};
use vello::peniko::{Color, Fill};

use crate::wgpu_host::WgpuHost;
use crate::workloads::{Op, Outline, SIZE, convert};
use crate::{Contender, Times, map};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

fn rect(Rect { min, max }: Rect) -> kurbo::Rect {
    kurbo::Rect::new(min.x.into(), min.y.into(), max.x.into(), max.y.into())
}

fn path(outline: &Outline) -> BezPath {
    match outline {
        Outline::Circle(tile) => kurbo::Circle::new(rect(*tile).center(), rect(*tile).width() / 2.0).to_path(0.1),
        Outline::Polygon(points) => {
            let mut path = BezPath::new();
            path.move_to(<(f32, f32)>::from(points[0]));
            points[1..].iter().for_each(|&point| path.line_to(<(f32, f32)>::from(point)));
            path.close_path();
            path
        }
    }
}

/// The land, and then each of the map's features: its path, its pen if it has one, and its colour.
fn map_paths() -> Vec<(BezPath, Option<kurbo::Stroke>, Color)> {
    let color = |[red, green, blue]: [u8; 3]| Color::from_rgb8(red, green, blue);
    let land = kurbo::Rect::new(0.0, 0.0, map::PAGE.x.into(), map::PAGE.y.into()).to_path(0.1);
    let features = map::features().into_iter().map(|feature| {
        let (mut path, points) = (BezPath::new(), Vec::from_iter(feature.points.into_iter().map(<(f32, f32)>::from)));
        path.move_to(points[0]);
        points[1..].chunks(3).for_each(|curve| path.curve_to(curve[0], curve[1], curve[2]));
        (path, feature.width.map(|width| kurbo::Stroke::new(width.into())), color(feature.color))
    });
    [(land, None, color(map::LAND))].into_iter().chain(features).collect()
}

fn map_camera(frame: u32) -> Affine {
    Affine::new(map::camera(frame).to_cols_array().map(f64::from))
}

/// vello with area anti-aliasing, its fastest.
pub struct Vello {
    host: WgpuHost,
    renderer: vello::Renderer,
    scene: vello::Scene,
    target: wgpu::TextureView,
    ops: Vec<Op<BezPath>>,
    map: Vec<(BezPath, Option<kurbo::Stroke>, Color)>,
    frame: u32,
}

impl Vello {
    pub fn new(host: &WgpuHost) -> Result<Self> {
        let options =
            vello::RendererOptions { antialiasing_support: vello::AaSupport::area_only(), ..Default::default() };
        Ok(Self {
            renderer: vello::Renderer::new(&host.device, options).map_err(|error| anyhow!("{error}"))?,
            scene: vello::Scene::new(),
            target: host.target(FORMAT, wgpu::TextureUsages::STORAGE_BINDING),
            host: host.clone(),
            ops: Vec::new(),
            map: map_paths(),
            frame: 0,
        })
    }

    pub fn set_workload(&mut self, ops: &[Op]) {
        self.ops = convert(ops, path);
    }
}

impl Contender for Vello {
    fn frame(&mut self) -> Result<Times> {
        let start = Instant::now();
        self.scene.reset();
        self.frame += 1;
        for op in &self.ops {
            match op {
                Op::Push(outline) => self.scene.push_clip_layer(Fill::NonZero, Affine::IDENTITY, outline),
                &Op::Fill(area, [red, green, blue]) => {
                    self.scene.fill(
                        Fill::NonZero,
                        Affine::IDENTITY,
                        Color::from_rgb8(red, green, blue),
                        None,
                        &rect(area),
                    );
                }
                Op::Pop => self.scene.pop_layer(),
                Op::Map => {
                    let camera = map_camera(self.frame);
                    for (path, pen, color) in &self.map {
                        match pen {
                            Some(pen) => self.scene.stroke(pen, camera, *color, None, path),
                            None => self.scene.fill(Fill::NonZero, camera, *color, None, path),
                        }
                    }
                }
            }
        }
        let params = vello::RenderParams {
            base_color: Color::BLACK,
            width: SIZE.width,
            height: SIZE.height,
            antialiasing_method: vello::AaConfig::Area,
        };
        let WgpuHost { device, queue } = &self.host;
        self.renderer
            .render_to_texture(device, queue, &self.scene, &self.target, &params)
            .map_err(|error| anyhow!("{error}"))?;
        let recording = start.elapsed();
        self.host.wait()?;
        Ok(Times { recording, submitting: recording, frame: start.elapsed() })
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        self.frame = 0;
        self.frame()?;
        self.host.read(&self.target)
    }
}

/// vello_gpu with clip paths, which are cut on the CPU and are faster than its clip layers.
pub struct VelloGpu {
    host: WgpuHost,
    renderer: vello_gpu::Renderer,
    resources: vello_gpu::Resources,
    scene: vello_gpu::Scene,
    aliasing_threshold: Option<u8>,
    target: wgpu::TextureView,
    depth: wgpu::TextureView,
    ops: Vec<Op<BezPath>>,
    map: Vec<(BezPath, Option<kurbo::Stroke>, Color)>,
    frame: u32,
}

impl VelloGpu {
    const SIZE: vello_gpu::RenderSize = vello_gpu::RenderSize { width: SIZE.width as u16, height: SIZE.height as u16 };

    pub fn new(host: &WgpuHost, ops: &[Op], smooth: bool) -> Self {
        let vello_gpu::RenderSize { width, height } = Self::SIZE;
        let config = vello_gpu::RenderTargetConfig { format: FORMAT, width, height };
        let (renderer, resources) = vello_gpu::Renderer::new(&host.device, &config);
        Self {
            renderer,
            resources,
            scene: vello_gpu::Scene::new(width, height),
            aliasing_threshold: (!smooth).then_some(128),
            target: host.target(FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT),
            depth: vello_gpu::Renderer::create_depth_texture_view(&host.device, &Self::SIZE),
            host: host.clone(),
            ops: convert(ops, path),
            map: map_paths(),
            frame: 0,
        }
    }
}

impl Contender for VelloGpu {
    fn frame(&mut self) -> Result<Times> {
        let start = Instant::now();
        self.scene.reset();
        self.frame += 1;
        self.scene.set_aliasing_threshold(self.aliasing_threshold);
        for op in &self.ops {
            match op {
                Op::Push(outline) => self.scene.push_clip_path(outline),
                &Op::Fill(area, [red, green, blue]) => {
                    self.scene.set_paint(Color::from_rgb8(red, green, blue));
                    self.scene.fill_rect(&rect(area));
                }
                Op::Pop => self.scene.pop_clip(),
                Op::Map => {
                    self.scene.set_transform(map_camera(self.frame));
                    for (path, pen, color) in &self.map {
                        self.scene.set_paint(*color);
                        match pen {
                            Some(pen) => {
                                self.scene.set_stroke(pen.clone());
                                self.scene.stroke_path(path);
                            }
                            None => self.scene.fill_path(path),
                        }
                    }
                }
            }
        }
        let (WgpuHost { device, queue }, mut encoder) = (&self.host, self.host.encoder());
        let clear = vello_gpu::TargetInit::Clear(vello_gpu::ClearSettings::Viewport { color: Color::BLACK });
        let Self { renderer, resources, scene, target, depth, .. } = self;
        let textures = vello_gpu::TextureBindings::new();
        renderer.render(
            scene,
            resources,
            device,
            queue,
            &mut encoder,
            &Self::SIZE,
            target,
            Some(depth),
            &textures,
            clear,
        )?;
        self.host.finish(encoder, start)
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        self.frame = 0;
        self.frame()?;
        self.host.read(&self.target)
    }
}
