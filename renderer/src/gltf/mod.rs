//! glTF 2.0 and GLB models.

mod accessor;
mod files;
mod materials;
mod primitive;

use std::path::Path;

use glam::{Affine3A, Mat4};
use rustc_hash::FxHashMap;

use crate::assets::{Material, Mesh, Texture};
use crate::bounds::Bounds;
use crate::error::{Error, Result};
use crate::resources::Resources;
use crate::scene::{Object, World};

/// Why a file cannot be loaded: a fault of its own, or of the device.
enum Fault {
    File(String),
    Device(Error),
}

impl From<String> for Fault {
    fn from(why: String) -> Self {
        Self::File(why)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        if matches!(error, Error::Invalid { .. } | Error::Limit { .. }) {
            Self::File(error.to_string())
        } else {
            Self::Device(error)
        }
    }
}

/// The default scene of a glTF file, on the device.
#[derive(Debug, Default)]
pub struct Model {
    parts: Vec<(Mesh, Material, Affine3A)>,
    bounds: Option<Bounds>,
    meshes: Vec<Mesh>,
    materials: Vec<Material>,
    textures: Vec<Texture>,
}

impl Model {
    /// An object for each of its parts. Give them all the same transform and add them to a world; if they travel, they
    /// pass a portal as one body.
    pub fn objects(&self) -> impl Iterator<Item = Object> {
        let part = |&(mesh, material, placed)| Object {
            part: Some(Box::new((placed, self.bounds()))),
            ..Object::new(mesh).material(material)
        };
        self.parts.iter().map(part)
    }

    /// The box around it.
    pub fn bounds(&self) -> Bounds {
        self.bounds.unwrap_or(Bounds::EMPTY)
    }
}

impl Resources {
    /// Loads a `.gltf` or `.glb` file, with PNG and JPEG textures.
    ///
    /// Skinned and morphed meshes are drawn undeformed, and points and lines are left out; one warning through `log`
    /// says so. Glass with `KHR_materials_transmission` is drawn blended.
    pub fn load_gltf(&mut self, path: impl AsRef<Path>) -> Result<Model> {
        let (path, mut model) = (path.as_ref(), Model::default());
        let Err(fault) = load(self, path, &mut model) else { return Ok(model) };
        self.destroy_model(model)?;
        Err(match fault {
            Fault::File(why) => Error::File { path: path.into(), why },
            Fault::Device(error) => error,
        })
    }

    /// Frees a model's meshes, materials and textures once the frames that use them are complete.
    pub fn destroy_model(&mut self, model: Model) -> Result<()> {
        model.meshes.into_iter().try_for_each(|mesh| self.destroy_mesh(mesh))?;
        model.materials.into_iter().try_for_each(|material| self.destroy_material(material))?;
        model.textures.into_iter().try_for_each(|texture| self.destroy_texture(texture))
    }
}

fn load(resources: &mut Resources, path: &Path, model: &mut Model) -> Result<(), Fault> {
    let file = files::File::open(path)?;
    let mut materials = materials::Loader::new(&file);
    let (mut loaded, mut left_out) = (FxHashMap::default(), [false; 3]);
    for (node, placed) in place_nodes(&file.document)? {
        let Some(mesh) = node.mesh() else { continue };
        for primitive in mesh.primitives() {
            let key = (mesh.index(), primitive.index());
            if let std::collections::hash_map::Entry::Vacant(slot) = loaded.entry(key) {
                let data =
                    primitive::read(&file, &mesh, &primitive).map_err(|why| format!("mesh {}: {why}", mesh.index()))?;
                let created = data.map(|data| resources.create_mesh(&data)).transpose()?;
                model.meshes.extend(*slot.insert(created));
            }
            let findings = [node.skin().is_some(), primitive.morph_targets().len() > 0, loaded[&key].is_none()];
            left_out = [0, 1, 2].map(|kind| left_out[kind] || findings[kind]);
            let Some(mesh) = loaded[&key] else { continue };
            crate::error::check_limit("the number of parts in a model", model.parts.len() + 1, World::MAX_OBJECTS)?;
            let material = materials.material(resources, model, &primitive.material())?;
            model.bounds = Some(model.bounds().union(resources.mesh_bounds(mesh)?.transformed(placed)));
            model.parts.push((mesh, material, placed));
        }
    }
    let notes = ["skinned meshes are drawn undeformed", "morph targets are ignored", "points and lines are left out"];
    let notes: Vec<_> = notes.into_iter().zip(left_out).filter_map(|(note, applies)| applies.then_some(note)).collect();
    if !notes.is_empty() {
        log::warn!("{}: {}", path.display(), notes.join("; "));
    }
    Ok(())
}

/// Every node of the default scene, with its transform to the model's coordinates.
fn place_nodes(document: &gltf::Document) -> Result<Vec<(gltf::Node<'_>, Affine3A)>, String> {
    let mut has_parent = vec![false; document.nodes().len()];
    for child in document.nodes().flat_map(|node| node.children()) {
        if std::mem::replace(&mut has_parent[child.index()], true) {
            return Err(format!("node {} has two parents, so the node tree is cyclic or shared", child.index()));
        }
    }
    // With one parent each, the nodes that no root leads to are those on or under a cycle.
    let mut transforms = vec![None; has_parent.len()];
    let mut waiting: Vec<_> =
        document.nodes().filter(|node| !has_parent[node.index()]).map(|node| (node, Affine3A::IDENTITY)).collect();
    while let Some((node, parent)) = waiting.pop() {
        let placed = parent * Affine3A::from_mat4(Mat4::from_cols_array_2d(&node.transform().matrix()));
        transforms[node.index()] = Some(placed);
        waiting.extend(node.children().map(|child| (child, placed)));
    }
    let checked = transforms.into_iter().enumerate().map(|(index, placed)| match placed {
        Some(placed) if placed.is_finite() => Ok(placed),
        Some(_) => Err(format!("node {index} has a transform that is not finite")),
        None => Err(format!("the node tree is cyclic at node {index}")),
    });
    let transforms = checked.collect::<Result<Vec<_>, _>>()?;
    let mut waiting: Vec<_> = match document.default_scene().or_else(|| document.scenes().next()) {
        Some(scene) => scene.nodes().collect(),
        None => document.nodes().filter(|node| !has_parent[node.index()]).collect(),
    };
    let (mut shown, mut seen) = (Vec::new(), vec![false; transforms.len()]);
    waiting.reverse();
    while let Some(node) = waiting.pop() {
        if !std::mem::replace(&mut seen[node.index()], true) {
            waiting.extend(node.children());
            let placed = transforms[node.index()];
            shown.push((node, placed));
        }
    }
    Ok(shown)
}
