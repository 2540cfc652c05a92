//! A scene, a model or an SVG, loaded and ready to draw.

mod playing;
mod studio;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use embrasure::fog::{FogMode, FogOverlay};
use embrasure::model::ModelData;
use embrasure::{
    Camera, Canvas, Color, Extent, Frame, Haze, Material, Mesh, Model, Panorama, PortalId, PortalLimits, Resources,
    ToneCurve, World,
};

pub(crate) use self::playing::Playing;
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
    /// What shows where there is no sky.
    pub background: Color,
    /// Whether what is hidden is left out.
    pub occlusion: bool,
    /// In the file's order. One with no name goes by its place there.
    pub portal_names: Vec<(PortalId, String)>,
    pub(crate) haze: Option<Haze>,
    pub(crate) tone_curve: ToneCurve,
    pub(crate) exposure: f32,
    pub(crate) fogs: Vec<FogOverlay>,
    pub(crate) reserved_stencil_bits: u8,
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) materials: Vec<Material>,
    pub(crate) panoramas: Vec<Panorama>,
    pub(crate) models: Vec<Model>,
    pub(crate) playing: Vec<Playing>,
}

impl Stage {
    /// Loads a document for a picture of `size`. On an error nothing is left on the device.
    pub fn load(document: &Document, size: Extent, fog_mode: FogMode, resources: &mut Resources) -> Result<Self> {
        let mut stage = Self {
            camera: None,
            world: World::new(),
            canvas: None,
            limits: PortalLimits::default(),
            background: Color::WHITE,
            occlusion: true,
            portal_names: Vec::new(),
            haze: None,
            tone_curve: ToneCurve::Clip,
            exposure: 0.0,
            fogs: Vec::new(),
            reserved_stencil_bits: 0,
            meshes: Vec::new(),
            materials: Vec::new(),
            panoramas: Vec::new(),
            models: Vec::new(),
            playing: Vec::new(),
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

    /// The frame, without the canvas.
    pub fn world_frame(&self) -> Frame<'_> {
        let frame = self.camera.map_or_else(Frame::default, |camera| Frame::new(camera).world(&self.world));
        let frame = frame
            .background(self.background)
            .tone_curve(self.tone_curve)
            .exposure(self.exposure)
            .occlusion(self.occlusion)
            .portal_limits(self.limits)
            .reserve_stencil_bits(self.reserved_stencil_bits);
        self.haze.map_or(frame, |haze| frame.haze(haze)).fogs(&self.fogs)
    }

    /// The whole frame.
    pub fn frame(&self) -> Frame<'_> {
        self.canvas.as_ref().map_or(self.world_frame(), |canvas| self.world_frame().ui(canvas))
    }

    /// Frees what it has on the device.
    pub fn destroy(self, resources: &mut Resources) -> Result<()> {
        self.meshes.into_iter().try_for_each(|mesh| resources.destroy_mesh(mesh))?;
        self.materials.into_iter().try_for_each(|material| resources.destroy_material(material))?;
        self.panoramas.into_iter().try_for_each(|panorama| resources.destroy_panorama(panorama))?;
        self.models.into_iter().try_for_each(|model| resources.destroy_model(model))?;
        Ok(self.fogs.into_iter().try_for_each(|fog| resources.destroy_fog(fog.fog()))?)
    }
}

/// For a model that will move. Unlike scenery, it is refused if a skin or a clip is broken.
pub(crate) fn load_whole_model(path: &Path, resources: &mut Resources) -> Result<Model> {
    let data = ModelData::read_gltf(path)?;
    if !data.warnings.is_empty() {
        log::warn!("{}: {}", path.display(), data.warnings.join("; "));
    }
    resources.create_model(&data).with_context(|| path.display().to_string())
}
