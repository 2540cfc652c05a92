//! Models, on their way from plain data to the device.

use super::Resources;
use crate::assets::{Deformation, LoadedMesh, LoadedTexture, Loader};
use crate::error::Result;
use crate::scene::model::{Blueprint, Model, ModelData, ModelLayout, ModelMaterial, PartMesh};

/// A model that a [`Loader`] has made, for [`Resources::add_model`].
pub struct LoadedModel {
    layout: ModelLayout,
    /// Each with its material, and the deformation that it was made in.
    primitives: Vec<(LoadedMesh, Option<usize>, Option<Deformation>)>,
    materials: Vec<ModelMaterial>,
    textures: Vec<LoadedTexture>,
}

impl Loader {
    /// Makes a model.
    pub fn model(&self, data: &ModelData) -> Result<LoadedModel> {
        let layout = ModelLayout::new(data)?;
        let (poses, weights) = layout.rest();
        let stance = layout.stance(&poses, &weights);
        layout.check(&stance, &weights)?;
        let sources: Vec<_> = data.meshes.iter().flat_map(|mesh| &mesh.primitives).collect();
        // A mesh is made as the first node that shows it stands at rest.
        let mut rests = vec![None; sources.len()];
        layout.parts.iter().rev().for_each(|part| rests[part.primitive] = layout.place(part, &stance).1);
        let primitives = sources.into_iter().zip(rests).map(|(source, rest)| {
            self.mesh_at_rest(&source.data, rest).map(|mesh| (mesh, source.material, rest.cloned()))
        });
        Ok(LoadedModel {
            primitives: primitives.collect::<Result<_>>()?,
            textures: data.textures.iter().map(|texture| self.texture(texture)).collect::<Result<_>>()?,
            materials: data.materials.clone(),
            layout,
        })
    }
}

impl Resources {
    /// Makes a model.
    pub fn create_model(&mut self, data: &ModelData) -> Result<Model> {
        self.add_model(self.inline_loader().model(data)?)
    }

    /// Takes over a model that this renderer's [`Loader`] has made. On an error nothing is left on the device.
    pub fn add_model(&mut self, loaded: LoadedModel) -> Result<Model> {
        let mut model = Model::default();
        match self.fill_model(loaded, &mut model) {
            Ok(()) => Ok(model),
            Err(error) => self.destroy_model(model).and(Err(error)),
        }
    }

    /// Frees a model's meshes, materials and textures once the frames that use them are complete.
    pub fn destroy_model(&mut self, model: Model) -> Result<()> {
        // One that the program has destroyed already must not keep the others alive.
        let mut outcomes = Vec::from_iter(model.meshes.into_iter().map(|mesh| self.destroy_mesh(mesh)));
        outcomes.extend(model.materials.into_iter().map(|material| self.destroy_material(material)));
        outcomes.extend(model.textures.into_iter().map(|texture| self.destroy_texture(texture)));
        outcomes.into_iter().collect()
    }

    fn fill_model(&mut self, loaded: LoadedModel, model: &mut Model) -> Result<()> {
        for texture in loaded.textures {
            model.textures.push(self.add_texture(texture)?);
        }
        for material in loaded.materials {
            model.materials.push(self.create_material(&material.with_textures(&model.textures))?);
        }
        let mut primitives = Vec::new();
        for (mesh, material, baked) in loaded.primitives {
            let (mesh, material) = (self.add_mesh(mesh)?, material.map(|place| model.materials[place]));
            model.meshes.push(mesh);
            let entry = self.assets.meshes.get(mesh)?;
            primitives.push(PartMesh { mesh, material, bounds: entry.bounds, rig: entry.rig.clone(), baked });
        }
        model.set_blueprint(Blueprint { layout: loaded.layout, primitives });
        Ok(())
    }
}
