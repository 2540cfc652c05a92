//! A scene, a model or an SVG, loaded and ready to draw.

use std::path::{Path, PathBuf};

use anyhow::Result;
use embrasure::fog::{FogMode, FogOverlay};
use embrasure::glam::Vec3;
use embrasure::{
    Camera, Canvas, Color, Extent, Frame, Lighting, Material, Mesh, Model, PortalLimits, Resources, Space, Sun, World,
};

use crate::cli::DEFAULT_SIZE;
use crate::scene::{self, SceneFile};

/// A file that has been read as far as is possible with no GPU, so that its faults are found before one is needed.
pub enum Document {
    /// A scene file.
    Scene(Box<SceneFile>),
    /// A glTF or GLB model.
    Model(PathBuf),
    /// An SVG.
    Svg(PathBuf),
}

impl Document {
    /// Tells the kind by the file's extension; anything unknown is taken for a scene.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gltf" | "glb") => Self::Model(path.into()),
            Some("svg" | "svgz") => Self::Svg(path.into()),
            _ => Self::Scene(Box::new(scene::read(path)?)),
        })
    }

    /// The size of picture that it asks for.
    pub fn size(&self) -> Extent {
        if let Self::Scene(scene) = self { Extent::new(scene.size[0], scene.size[1]) } else { DEFAULT_SIZE }
    }

    /// Its own file, and those that it names.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Scene(scene) => scene.files(),
            Self::Model(path) => scene::model_files(path),
            Self::Svg(path) => vec![path.clone()],
        }
    }
}

/// All that a frame of a [`Document`] shows.
pub struct Stage {
    /// Without one only the canvas is drawn.
    pub camera: Option<Camera>,
    /// What it sees.
    pub world: World,
    /// The UI.
    pub canvas: Option<Canvas>,
    /// When portals stay closed.
    pub limits: PortalLimits,
    /// The sky.
    pub background: Color,
    /// Whether what is hidden is left out.
    pub occlusion: bool,
    pub(crate) fogs: Vec<FogOverlay>,
    pub(crate) reserved_stencil_bits: u8,
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) materials: Vec<Material>,
    pub(crate) models: Vec<Model>,
}

impl Stage {
    /// Loads a document for a picture of `size`. On an error nothing is left on the device.
    pub fn load(document: &Document, size: Extent, fog_mode: FogMode, resources: &mut Resources) -> Result<Self> {
        let (camera, world, canvas, limits, fogs, reserved_stencil_bits, meshes, materials, models) =
            Default::default();
        let mut stage = Self {
            camera,
            world,
            canvas,
            limits,
            background: Color::WHITE,
            occlusion: true,
            fogs,
            reserved_stencil_bits,
            meshes,
            materials,
            models,
        };
        let loaded = match document {
            Document::Scene(scene) => scene::build(scene, &mut stage, resources),
            Document::Model(path) => stage.show_model(path, size, resources),
            Document::Svg(path) => scene::ui::svg_canvas(path, size).map(|canvas| stage.canvas = Some(canvas)),
        };
        stage.fogs.iter_mut().for_each(|fog| *fog = fog.mode(fog_mode));
        match loaded {
            Ok(()) => Ok(stage),
            Err(error) => stage.destroy(resources).and(Err(error)),
        }
    }

    /// Frames a model from its +Z side, a little from above and from the right so that its depth shows.
    fn show_model(&mut self, path: &Path, size: Extent, resources: &mut Resources) -> Result<()> {
        const FOV_Y: f32 = 0.6;
        const MARGIN: f32 = 1.1;
        let model = resources.load_gltf(path)?;
        model.objects().for_each(|object| _ = self.world.add(object));
        let bounds = Some(model.bounds()).filter(|bounds| bounds.size().max_element() > 0.0);
        self.models.push(model);
        let (center, half) = bounds.map_or((Vec3::ZERO, Vec3::ONE), |bounds| (bounds.center(), bounds.size() / 2.0));
        let camera = Camera::perspective(FOV_Y).look_at(Vec3::new(0.35, 0.33, 1.0), Vec3::ZERO, Vec3::Y);
        let turn = camera.pose().rotation;
        let slopes = size.as_vec2() / size.height as f32 * (FOV_Y / 2.0).tan() / MARGIN;
        let corners = (0..8).map(|corner| {
            turn.inverse() * (half * Vec3::from_array([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 })))
        });
        let distance =
            corners.map(|corner| corner.z + (corner.truncate().abs() / slopes).max_element()).fold(0.0, f32::max);
        self.camera = Some(camera.look_at(center + turn * Vec3::Z * distance, center, Vec3::Y).near(distance / 100.0));
        self.background = Color::hex(0x3a4350);
        let sun = Sun::new(Vec3::new(0.35, -0.55, -0.75)).color(Color::WHITE, 0.65);
        Ok(self.world.set_lighting(Space::default(), Lighting::default().ambient(Color::WHITE, 0.55).sun(sun))?)
    }

    /// The frame, without the canvas.
    pub fn world_frame(&self) -> Frame<'_> {
        let frame = self.camera.map_or_else(Frame::default, |camera| Frame::new(camera).world(&self.world));
        let frame = frame
            .background(self.background)
            .occlusion(self.occlusion)
            .portal_limits(self.limits)
            .reserve_stencil_bits(self.reserved_stencil_bits);
        frame.fogs(&self.fogs)
    }

    /// The whole frame.
    pub fn frame(&self) -> Frame<'_> {
        self.canvas.as_ref().map_or(self.world_frame(), |canvas| self.world_frame().ui(canvas))
    }

    /// Frees what it has on the device.
    pub fn destroy(self, resources: &mut Resources) -> Result<()> {
        self.meshes.into_iter().try_for_each(|mesh| resources.destroy_mesh(mesh))?;
        self.materials.into_iter().try_for_each(|material| resources.destroy_material(material))?;
        self.models.into_iter().try_for_each(|model| resources.destroy_model(model))?;
        Ok(self.fogs.into_iter().try_for_each(|fog| resources.destroy_fog(fog.fog()))?)
    }
}
