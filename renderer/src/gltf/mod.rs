//! glTF 2.0 and GLB models.

mod accessor;
mod clips;
mod container;
mod draco;
mod files;
mod fittings;
mod glossiness;
mod json;
mod materials;
mod meshopt;
mod nodes;
mod primitive;
mod tangents;
mod textures;

use std::path::Path;

use rustc_hash::FxHashMap;

use self::files::File;
use self::json::find;
use self::materials::MaterialReader;
use self::textures::IsKnown;
use crate::error::{Error, Result};
use crate::resources::Resources;
use crate::scene::model::entry;
use crate::scene::model::{Model, ModelData, ModelMesh, Node};

impl ModelData {
    /// Reads the default scene of a `.gltf` or `.glb` file, and decodes its pictures. This needs no device, and may be
    /// done on any thread. Whatever is left out is named in [`Self::warnings`].
    pub fn read_gltf(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let data = read(path, Parts::All, &|_, _, _, _| false)?;
        data.check().map_err(|error| blame(path, error))?;
        Ok(data)
    }
}

impl Resources {
    /// Loads the default scene of a `.gltf` or `.glb` file. Whatever is left out is named in a warning through `log`.
    ///
    /// A file whose skins, morph targets, clips, lamps or cameras are broken loads without any of those, as scenery.
    /// [`ModelData::read_gltf`] refuses it.
    pub fn load_gltf(&mut self, path: impl AsRef<Path>) -> Result<Model> {
        let path = path.as_ref();
        match self.load_parts(path, Parts::All) {
            Err(fault @ Error::File { .. }) => {
                let scenery = self.load_parts(path, Parts::Scenery)?;
                log::warn!("{fault}; it is loaded as rigid scenery");
                Ok(scenery)
            }
            loaded => loaded,
        }
    }

    fn load_parts(&mut self, path: &Path, parts: Parts) -> Result<Model> {
        let loader = self.inline_loader();
        let data = read(path, parts, &|file, space, mipmaps, coverage| loader.knows(file, space, mipmaps, coverage))?;
        let model = self.create_model(&data).map_err(|error| blame(path, error))?;
        if !data.warnings.is_empty() {
            log::warn!("{}: {}", path.display(), data.warnings.join("; "));
        }
        Ok(model)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Parts {
    All,
    /// The meshes, undeformed, and their materials.
    Scenery,
}

/// Names the file, unless the fault is the device's.
fn blame(path: &Path, error: Error) -> Error {
    match error {
        Error::Invalid { .. } | Error::Limit { .. } => Error::File { path: path.into(), why: error.to_string() },
        _ => error,
    }
}

fn read(path: &Path, parts: Parts, is_known: IsKnown<'_>) -> Result<ModelData> {
    let data = File::open(path).and_then(|mut file| {
        if parts == Parts::Scenery {
            file.root.keep_only_scenery();
        }
        assemble(&file, is_known)
    });
    data.map_err(|why| Error::File { path: path.into(), why })
}

/// The model takes the meshes, skins and materials that its scene uses, in the order in which they are first used.
fn assemble(file: &File, is_known: IsKnown<'_>) -> Result<ModelData, String> {
    let (tree, mut materials) = (nodes::NodeTree::new(&file.root)?, MaterialReader::new(file, is_known));
    let (mut data, mut meshes, mut skins) = (ModelData::default(), FxHashMap::default(), FxHashMap::default());
    for &index in &tree.order {
        let source = &file.root.nodes[index];
        let mut node = tree.node(index, source)?;
        let mut furnish = |node: &mut Node| {
            if let Some(index) = source.mesh {
                let mesh = find(&file.root.meshes, "mesh", index)?;
                node.mesh = Some(once(&mut meshes, index, &mut data.meshes, || {
                    let primitives = mesh.primitives.iter().map(|it| primitive::read(file, mesh, it, &mut materials));
                    let primitives = primitives.filter_map(Result::transpose).collect::<Result<_, _>>();
                    let name = entry("mesh", index, &mesh.name);
                    Ok(ModelMesh::new(&mesh.name, primitives.map_err(|why| format!("{name}: {why}"))?))
                })?);
                let weights = source.weights.as_ref().unwrap_or(&mesh.weights);
                file.spend(weights.len(), size_of::<f32>())?;
                (node.morph_weights, node.instances) = (weights.clone(), nodes::instances(file, source)?);
                let skin = |index| once(&mut skins, index, &mut data.skins, || nodes::skin(file, &tree, index));
                node.skin = source.skin.map(skin).transpose()?;
            }
            fittings::fit(file, source, node)
        };
        if tree.is_shown[index] {
            furnish(&mut node).map_err(|why| format!("{}: {why}", entry("node", index, &source.name)))?;
        }
        data.nodes.push(node);
    }
    data.clips = clips::read(file, &tree, &data)?;
    (data.materials, data.textures) = materials.finish();
    data.warnings = file.take_warnings();
    Ok(data)
}

/// The place in `list` of what the file calls `index`, which is made on first use.
fn once<T>(
    places: &mut FxHashMap<usize, usize>,
    index: usize,
    list: &mut Vec<T>,
    make: impl FnOnce() -> Result<T, String>,
) -> Result<usize, String> {
    if !places.contains_key(&index) {
        list.push(make()?);
    }
    Ok(*places.entry(index).or_insert(list.len() - 1))
}
