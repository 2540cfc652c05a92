//! Custom shaders, for meshes and for the canvas.

use std::sync::Arc;

use super::Assets;
use super::spirv::{Reflection, Stage};
use crate::error::{Error, Result};
use crate::gpu::{BindingKind, Code, Context, CustomCode, DeviceFeatures, Interface};
use crate::handle::{handle, unique_id};

handle!(
    /// A custom fragment stage, vertex stage, or both. It can be replaced while frames are in flight.
    Shader,
    "shader"
);

#[derive(Clone, Debug)]
enum StageSource {
    Spirv(Vec<u8>),
    #[cfg(feature = "glsl")]
    Glsl {
        name: String,
        text: String,
    },
}

/// The stages of a custom shader. One that is left out is Embrasure's own.
#[derive(Clone, Debug, Default)]
pub struct ShaderSource {
    vertex: Option<StageSource>,
    fragment: Option<StageSource>,
}

impl ShaderSource {
    /// No stages yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the vertex stage from the bytes of a `.spv` file.
    ///
    /// # Safety
    /// The module is valid SPIR-V for Vulkan. Embrasure checks its stage, features and bindings, but a driver may do
    /// anything with a malformed body.
    #[must_use]
    pub unsafe fn vertex_spirv(self, bytes: &[u8]) -> Self {
        Self { vertex: Some(StageSource::Spirv(bytes.to_vec())), ..self }
    }

    /// Sets the fragment stage from the bytes of a `.spv` file.
    ///
    /// # Safety
    /// As for [`Self::vertex_spirv`].
    #[must_use]
    pub unsafe fn fragment_spirv(self, bytes: &[u8]) -> Self {
        Self { fragment: Some(StageSource::Spirv(bytes.to_vec())), ..self }
    }

    /// Sets the vertex stage from GLSL. Errors call it `path`, and `#include "..."` is read beside that.
    #[cfg(feature = "glsl")]
    #[must_use]
    pub fn vertex_glsl(self, path: impl AsRef<std::path::Path>, text: impl Into<String>) -> Self {
        Self {
            vertex: Some(StageSource::Glsl { name: path.as_ref().display().to_string(), text: text.into() }),
            ..self
        }
    }

    /// Sets the fragment stage from GLSL. Errors call it `path`, and `#include "..."` is read beside that.
    #[cfg(feature = "glsl")]
    #[must_use]
    pub fn fragment_glsl(self, path: impl AsRef<std::path::Path>, text: impl Into<String>) -> Self {
        Self {
            fragment: Some(StageSource::Glsl { name: path.as_ref().display().to_string(), text: text.into() }),
            ..self
        }
    }
}

#[derive(Clone)]
pub(crate) struct CustomStage {
    pub code: Code,
    pub reflection: Reflection,
}

#[derive(Clone)]
pub(crate) struct ShaderEntry {
    pub vertex: Option<CustomStage>,
    pub fragment: Option<CustomStage>,
    /// Differs after every replacement.
    pub stamp: u64,
}

impl ShaderEntry {
    fn new(source: &ShaderSource, enabled: DeviceFeatures) -> Result<Self> {
        if source.vertex.is_none() && source.fragment.is_none() {
            return Err(Error::Shader("it has neither a vertex nor a fragment stage".into()));
        }
        let build = |source: &Option<StageSource>, stage| {
            source.as_ref().map(|source| source.build(stage, enabled)).transpose()
        };
        Ok(Self {
            vertex: build(&source.vertex, Stage::Vertex)?,
            fragment: build(&source.fragment, Stage::Fragment)?,
            stamp: unique_id(),
        })
    }

    /// Whether its fragments choose their own depth, so that nothing can be known to hide them.
    pub fn replaces_depth(&self) -> bool {
        self.fragment.as_ref().is_some_and(|stage| stage.reflection.replaces_depth)
    }

    /// A bit for each colour attachment that it writes. Embrasure's own fragment stage writes the first.
    pub fn outputs(&self) -> u32 {
        self.fragment.as_ref().map_or(1, |stage| stage.reflection.outputs)
    }

    fn stages(&self) -> impl Iterator<Item = &CustomStage> {
        self.vertex.iter().chain(&self.fragment)
    }

    /// Fails if a stage uses a binding that `interface` lacks, as a canvas shader on a mesh would.
    pub fn check_fits(&self, interface: Interface, used_for: &str) -> Result<()> {
        let pushed = self.stages().map(|stage| stage.reflection.push_bytes).max().unwrap_or(0);
        if pushed > interface.push_bytes {
            return Err(Error::Shader(format!(
                "it has {pushed} bytes of push constants, but {used_for} has {}; pass data as its material's",
                interface.push_bytes
            )));
        }
        let offered = |set: u32, binding: u32| interface.sets.get(set as usize)?.get(binding as usize).copied();
        for &(set, binding, declared) in self.stages().flat_map(|stage| &stage.reflection.bindings) {
            let offered = offered(set, binding).map(BindingKind::in_shaders);
            if declared.is_none() || declared != offered {
                let declared =
                    declared.map_or("an array, or a kind of image that is never bound", BindingKind::in_glsl);
                return Err(Error::Shader(format!(
                    "it declares {declared} at set {set}, binding {binding}, where {used_for} has {}; \
                     use what the embrasure/v1 include for {used_for} declares",
                    offered.map_or("nothing", BindingKind::in_glsl)
                )));
            }
        }
        Ok(())
    }
}

impl StageSource {
    fn build(&self, stage: Stage, enabled: DeviceFeatures) -> Result<CustomStage> {
        let (name, words) = match self {
            Self::Spirv(bytes) => {
                let words = ash::util::read_spv(&mut std::io::Cursor::new(bytes));
                (
                    format!("custom {stage} stage"),
                    words.map_err(|error| Error::Shader(format!("its {stage} stage is not SPIR-V: {error}")))?,
                )
            }
            #[cfg(feature = "glsl")]
            Self::Glsl { name, text } => (name.clone(), compile(name, text, stage, enabled)?),
        };
        let reflection = Reflection::read(&words, stage, enabled)?;
        Ok(CustomStage { code: Code::Custom(Arc::new(CustomCode { name, words })), reflection })
    }
}

#[cfg(feature = "glsl")]
fn compile(name: &str, text: &str, stage: Stage, enabled: DeviceFeatures) -> Result<Vec<u32>> {
    use embrasure_shaders::compile::{ShaderKind, compile};
    let kind = if stage == Stage::Vertex { ShaderKind::Vertex } else { ShaderKind::Fragment };
    let defines: &[&str] = if enabled.shader_clip_distance { &[] } else { &["EMB_NO_CLIP_DISTANCE"] };
    let embedded = |wanted: &str| {
        embrasure_shaders::INCLUDES.iter().find(|(name, _)| *name == wanted).map(|(_, text)| text.to_string())
    };
    compile(text, name, kind, defines, embedded).map_err(Error::Shader)
}

impl Assets {
    pub fn create_shader(&mut self, context: &mut Context, source: &ShaderSource) -> Result<Shader> {
        Ok(self.shaders.insert(ShaderEntry::new(source, context.gpu.facts.enabled)?))
    }

    pub fn replace_shader(&mut self, context: &mut Context, shader: Shader, source: &ShaderSource) -> Result<()> {
        let new = ShaderEntry::new(source, context.gpu.facts.enabled)?;
        let old = std::mem::replace(self.shaders.get_mut(shader)?, new);
        self.revisions.looks += 1;
        self.revisions.bounds += 1;
        old.stages().for_each(|stage| context.forget_pipelines(&stage.code));
        Ok(())
    }

    pub fn destroy_shader(&mut self, context: &mut Context, shader: Shader) -> Result<()> {
        self.shaders.remove(shader)?.stages().for_each(|stage| context.forget_pipelines(&stage.code));
        Ok(())
    }
}
