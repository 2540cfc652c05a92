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
use self::json::{find, label};
use self::materials::MaterialReader;
use self::textures::IsKnown;
use crate::error::{Error, Result};
use crate::resources::Resources;
use crate::scene::model::{Model, ModelData, ModelMesh, Node};

impl ModelData {
    /// Reads the default scene of a `.gltf` or `.glb` file, and decodes its pictures. This needs no device, and may be
    /// done on any thread. Whatever is left out is named in [`Self::warnings`].
    pub fn read_gltf(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let data = read(path, &|_, _, _, _| false)?;
        data.check().map_err(|error| blame(path, error))?;
        Ok(data)
    }
}

impl Resources {
    /// Loads the default scene of a `.gltf` or `.glb` file. Whatever is left out is named in one warning through `log`.
    pub fn load_gltf(&mut self, path: impl AsRef<Path>) -> Result<Model> {
        let (path, loader) = (path.as_ref(), self.inline_loader());
        let data = read(path, &|file, space, mipmaps, coverage| loader.knows(file, space, mipmaps, coverage))?;
        let model = self.create_model(&data).map_err(|error| blame(path, error))?;
        if !data.warnings.is_empty() {
            log::warn!("{}: {}", path.display(), data.warnings.join("; "));
        }
        Ok(model)
    }
}

/// Names the file, unless the fault is the device's.
fn blame(path: &Path, error: Error) -> Error {
    match error {
        Error::Invalid { .. } | Error::Limit { .. } => Error::File { path: path.into(), why: error.to_string() },
        _ => error,
    }
}

fn read(path: &Path, is_known: IsKnown<'_>) -> Result<ModelData> {
    File::open(path).and_then(|file| assemble(&file, is_known)).map_err(|why| Error::File { path: path.into(), why })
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
                    let name = label("mesh", index, &mesh.name);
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
            furnish(&mut node).map_err(|why| format!("{}: {why}", label("node", index, &source.name)))?;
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
