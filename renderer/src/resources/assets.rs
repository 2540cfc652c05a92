//! Meshes, materials, textures, panoramas and shaders.

use glam::UVec2;

use super::Resources;
use crate::assets::{
    HostMesh, HostTexture, LoadedMesh, LoadedPanorama, LoadedTexture, Loader, Material, MaterialData, Mesh, MeshData,
    Panorama, PanoramaData, Shader, ShaderSource, Texture, TextureData,
};
use crate::bounds::Bounds;
use crate::error::Result;
use crate::extent::Extent;
use crate::scene::Object;

impl Resources {
    /// What makes meshes, textures, panoramas and models on other threads.
    pub fn loader(&self) -> Loader {
        self.assets.loader(&self.context, true)
    }

    /// The same, for what is added at once.
    pub(crate) fn inline_loader(&self) -> Loader {
        self.assets.loader(&self.context, false)
    }

    /// Makes a mesh.
    pub fn create_mesh(&mut self, data: &MeshData) -> Result<Mesh> {
        self.add_mesh(self.inline_loader().mesh(data)?)
    }

    /// Takes over a mesh that this renderer's [`Loader`] has made.
    pub fn add_mesh(&mut self, loaded: LoadedMesh) -> Result<Mesh> {
        self.assets.add_mesh(&mut self.context, loaded)
    }

    /// Uses a host's buffers as a mesh. Embrasure never writes or destroys them.
    ///
    /// # Safety
    /// The buffers are as described, with the vertex and index usages and every index within the vertices, and they
    /// outlive every frame that uses the mesh. The host's writes to them are made visible to vertex input first.
    pub unsafe fn import_mesh(&mut self, host: HostMesh) -> Result<Mesh> {
        // SAFETY: the caller's promise.
        unsafe { self.assets.import_mesh(&mut self.context, host) }
    }

    /// Says that the host has moved the vertices of a mesh that it lent, so that its shadows are drawn again, and that
    /// `bounds` now hold them.
    pub fn host_mesh_changed(&mut self, mesh: Mesh, bounds: Bounds) -> Result<()> {
        self.assets.host_mesh_changed(mesh, bounds)
    }

    /// Gives a mesh new triangles, as many or as few as you like. Frames in flight keep the old ones.
    pub fn update_mesh(&mut self, mesh: Mesh, data: &MeshData) -> Result<()> {
        self.assets.update_mesh(&mut self.context, mesh, data)
    }

    /// The box around a mesh.
    pub fn mesh_bounds(&self, mesh: Mesh) -> Result<Bounds> {
        Ok(self.assets.meshes.get(mesh)?.bounds)
    }

    /// An object's triangles where it stands, counter-clockwise from the front: what `embrasure-vision` bakes a map
    /// from.
    pub fn triangles(&self, object: &Object) -> Result<Vec<[[f32; 3]; 3]>> {
        let (mesh, placed) = (self.assets.meshes.get(object.mesh)?, object.place_mesh(object.transform));
        let mirrored = placed.matrix3.determinant() < 0.0;
        let positions = mesh.positions_with(object.deformation.as_ref())?;
        let corner = |index: u32| placed.transform_point3(positions[index as usize]).to_array();
        let triangle = |&[a, b, c]: &[u32; 3]| if mirrored { [a, c, b] } else { [a, b, c] }.map(corner);
        Ok(mesh.indices.as_chunks().0.iter().map(triangle).collect())
    }

    /// Frees a mesh once the frames that use it are complete.
    pub fn destroy_mesh(&mut self, mesh: Mesh) -> Result<()> {
        self.assets.destroy_mesh(mesh)
    }

    /// Makes a material.
    pub fn create_material(&mut self, data: &MaterialData) -> Result<Material> {
        self.assets.create_material(data)
    }

    /// A material's description.
    pub fn material(&self, material: Material) -> Result<&MaterialData> {
        Ok(&self.assets.materials.get(material)?.data)
    }

    /// Changes a material from the next prepared frame on. This is cheap enough for every frame.
    pub fn update_material(&mut self, material: Material, data: &MaterialData) -> Result<()> {
        self.assets.update_material(material, data)
    }

    /// Frees a material, but not its textures or its shader.
    pub fn destroy_material(&mut self, material: Material) -> Result<()> {
        self.assets.destroy_material(material)
    }

    /// Makes a texture.
    pub fn create_texture(&mut self, data: &TextureData) -> Result<Texture> {
        self.add_texture(self.inline_loader().texture(data)?)
    }

    /// Takes over a texture that this renderer's [`Loader`] has made.
    pub fn add_texture(&mut self, loaded: LoadedTexture) -> Result<Texture> {
        self.assets.add_texture(&mut self.context, loaded)
    }

    /// Makes a transparent sRGB texture that a frame can be drawn to.
    pub fn create_render_texture(&mut self, extent: Extent) -> Result<Texture> {
        self.assets.create_render_texture(&mut self.context, extent)
    }

    /// Uses a host's image as a texture. Embrasure never writes, transitions or destroys it.
    ///
    /// # Safety
    /// The view is as described, can be sampled with that filter, and outlives every frame that uses the texture.
    /// The host's writes to it are made visible to vertex and fragment shaders first.
    pub unsafe fn import_texture(&mut self, host: HostTexture) -> Result<Texture> {
        // SAFETY: the caller's promise.
        unsafe { self.assets.import_texture(&mut self.context, host) }
    }

    /// Overwrites the `extent` pixels whose top left is `origin`, from RGBA bytes.
    pub fn update_texture(&mut self, texture: Texture, origin: UVec2, extent: Extent, pixels: &[u8]) -> Result<()> {
        self.assets.update_texture(&mut self.context, texture, origin, extent, pixels)
    }

    /// A texture's size.
    pub fn texture_extent(&self, texture: Texture) -> Result<Extent> {
        Ok(self.assets.textures.get(texture)?.extent)
    }

    /// Frees a texture once the frames that use it are complete.
    pub fn destroy_texture(&mut self, texture: Texture) -> Result<()> {
        self.assets.destroy_texture(texture)
    }

    /// Makes a panorama. Working out its light takes some tens of milliseconds, which a [`Loader`] can do elsewhere.
    pub fn create_panorama(&mut self, data: &PanoramaData) -> Result<Panorama> {
        self.add_panorama(self.inline_loader().panorama(data)?)
    }

    /// Takes over a panorama that this renderer's [`Loader`] has made.
    pub fn add_panorama(&mut self, loaded: LoadedPanorama) -> Result<Panorama> {
        self.assets.add_panorama(&mut self.context, loaded)
    }

    /// Frees a panorama once the frames that use it are complete.
    pub fn destroy_panorama(&mut self, panorama: Panorama) -> Result<()> {
        self.assets.panoramas.remove(panorama).map(drop)
    }

    /// Makes a shader.
    pub fn create_shader(&mut self, source: &ShaderSource) -> Result<Shader> {
        self.assets.create_shader(&mut self.context, source)
    }

    /// Gives a shader new stages, which everything that uses it shows from the next frame. On an error it keeps the
    /// ones it had.
    pub fn replace_shader(&mut self, shader: Shader, source: &ShaderSource) -> Result<()> {
        self.assets.replace_shader(&mut self.context, shader, source)
    }

    /// Frees a shader and its pipelines once the frames that use them are complete.
    pub fn destroy_shader(&mut self, shader: Shader) -> Result<()> {
        self.assets.destroy_shader(&mut self.context, shader)
    }
}
