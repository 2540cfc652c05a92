//! A model on the device.

use super::clip::Clip;
use super::layout::Blueprint;
use super::node::Node;
use super::posture::Posture;
use crate::assets::{Material, Mesh, Texture};
use crate::bounds::Bounds;
use crate::error::{Error, Result};
use crate::scene::Object;

/// How many names an error lists.
const NAMES_SHOWN: usize = 12;

/// A model on the device. Put it in a world as a [`PlacedModel`](crate::PlacedModel), as often as you like.
#[derive(Debug, Default)]
pub struct Model {
    rest: Posture,
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) materials: Vec<Material>,
    pub(crate) textures: Vec<Texture>,
}

impl Model {
    pub(crate) fn set_blueprint(&mut self, blueprint: Blueprint) {
        self.rest = Posture::at_rest(blueprint);
    }

    /// An object for each of its parts, at rest. Give them all the same transform and add them to a world; if they
    /// travel, they pass a portal as one body.
    pub fn objects(&self) -> impl Iterator<Item = Object> {
        self.rest.objects(self.bounds())
    }

    /// The box around it at rest.
    pub fn bounds(&self) -> Bounds {
        self.rest.bounds()
    }

    /// How it stands at rest, to be changed.
    pub fn posture(&self) -> Posture {
        self.rest.clone()
    }

    /// Its nodes.
    pub fn nodes(&self) -> &[Node] {
        &self.rest.blueprint.layout.nodes
    }

    /// The place of the first node of that name.
    pub fn node(&self, name: &str) -> Result<usize> {
        find("node", name, self.nodes().iter().map(|node| &*node.name))
    }

    /// Its clips.
    pub fn clips(&self) -> &[Clip] {
        &self.rest.blueprint.layout.clips
    }

    /// The first clip of that name.
    pub fn clip(&self, name: &str) -> Result<&Clip> {
        find("clip", name, self.clips().iter().map(Clip::name)).map(|place| &self.clips()[place])
    }

    /// Its materials, in the order of its data's, to be updated like any other.
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }
}

fn find<'a>(kind: &str, wanted: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    names.clone().position(|name| name == wanted).ok_or_else(|| {
        let mut names = names.filter(|name| !name.is_empty());
        let mut shown: Vec<_> = names.by_ref().take(NAMES_SHOWN).map(|name| format!("{name:?}")).collect();
        shown.extend(names.next().map(|_| "and more".into()));
        let known = if shown.is_empty() { "none with a name".into() } else { shown.join(", ") };
        Error::invalid("the model", format_args!("has no {kind} called {wanted:?}; it has {known}"))
    })
}
