//! The models of a world, each of which keeps some of its objects and lamps up to date.

use glam::Affine3A;
use rustc_hash::FxHashMap;

use super::World;
use crate::bounds::Bounds;
use crate::error::{Result, check_limit};
use crate::handle::Store;
use crate::scene::model::{MAX_PARTS, ModelId, PlacedModel, Posture};
use crate::scene::{LampId, ObjectId};

const _: () = assert!(MAX_PARTS == World::MAX_OBJECTS);

#[derive(Clone)]
struct ModelEntry {
    placed: PlacedModel,
    /// One for each part, unless it is hidden.
    objects: Vec<ObjectId>,
    lamps: Vec<LampId>,
}

#[derive(Clone, Default)]
pub(super) struct WorldModels {
    entries: Store<ModelId, ModelEntry>,
    /// Each part's model and node.
    owners: FxHashMap<ObjectId, (ModelId, usize)>,
}

impl World {
    /// Adds a model. Its parts and lamps are among the world's objects and lamps, but are changed through this handle.
    pub fn add_model(&mut self, model: PlacedModel) -> Result<ModelId> {
        let absent = PlacedModel { hidden: true, ..model.clone() };
        let id = self.models.entries.insert(ModelEntry { placed: absent, objects: Vec::new(), lamps: Vec::new() });
        self.replace_model(id, model).inspect_err(|_| drop(self.models.entries.remove(id)))?;
        Ok(id)
    }

    /// A model.
    pub fn model(&self, id: ModelId) -> Result<&PlacedModel> {
        Ok(&self.models.entries.get(id)?.placed)
    }

    /// Every model.
    pub fn models(&self) -> impl Iterator<Item = (ModelId, &PlacedModel)> {
        self.models.entries.iter().map(|(id, entry)| (id, &entry.placed))
    }

    /// The model and the node that an object is a part of, if any: what a pick has hit.
    pub fn model_of(&self, object: ObjectId) -> Option<(ModelId, usize)> {
        self.models.owners.get(&object).copied()
    }

    /// Moves a model within its space.
    pub fn move_model(&mut self, id: ModelId, transform: impl Into<Affine3A>) -> Result<()> {
        self.replace_model(id, self.model(id)?.clone().at(transform))
    }

    /// Gives a model another of its postures. The parts that this does not move go on resting.
    pub fn pose_model(&mut self, id: ModelId, posture: &Posture) -> Result<()> {
        let model = self.model(id)?;
        model.posture.check_model(posture)?;
        self.replace_model(id, model.clone().posed(posture))
    }

    /// Hides a model and puts out its lamps, or shows it again.
    pub fn hide_model(&mut self, id: ModelId, hidden: bool) -> Result<()> {
        self.replace_model(id, PlacedModel { hidden, ..self.model(id)?.clone() })
    }

    /// Takes a model out.
    pub fn remove_model(&mut self, id: ModelId) -> Result<PlacedModel> {
        let ModelEntry { placed, objects, lamps } = self.models.entries.remove(id)?;
        self.remove_parts(objects);
        lamps.into_iter().for_each(|lamp| drop(self.lamps.remove(lamp)));
        Ok(placed)
    }

    /// Changes all of a model. This is cheap enough for every frame, and on an error it changes nothing.
    pub fn replace_model(&mut self, id: ModelId, model: PlacedModel) -> Result<()> {
        model.check()?;
        let entry = self.models.entries.get_mut(id)?;
        let more_lamps = model.placed_lamps().count().saturating_sub(entry.lamps.len());
        check_limit("the number of lamps", self.lamps.len() + more_lamps, Self::MAX_LAMPS)?;
        let (mut objects, mut lamps) = (std::mem::take(&mut entry.objects), std::mem::take(&mut entry.lamps));
        let old = std::mem::replace(&mut entry.placed, model.clone());

        if old.hidden == model.hidden && old.posture.is_of_same_model(&model.posture) {
            self.update_parts(&objects, &model, !old.dresses_like(&model));
        } else {
            self.remove_parts(objects);
            objects = if model.hidden { Vec::new() } else { self.add_parts(id, &model) };
        }
        let mut spare = std::mem::take(&mut lamps).into_iter();
        for lamp in model.placed_lamps() {
            let kept = spare.next().filter(|&kept| self.lamps.get_mut(kept).map(|old| *old = lamp).is_ok());
            lamps.push(kept.unwrap_or_else(|| self.lamps.insert(lamp)));
        }
        spare.for_each(|lamp| drop(self.lamps.remove(lamp)));

        let entry = self.models.entries.get_mut(id)?;
        (entry.objects, entry.lamps) = (objects, lamps);
        Ok(())
    }

    fn add_parts(&mut self, id: ModelId, model: &PlacedModel) -> Vec<ObjectId> {
        let parts = model.posture.objects(body(model)).zip(&model.posture.blueprint.layout.parts);
        let added = parts.map(|(mut object, part)| {
            model.dress(&mut object);
            let object = self.add(object);
            self.models.owners.insert(object, (id, part.node));
            object
        });
        added.collect()
    }

    fn update_parts(&mut self, objects: &[ObjectId], model: &PlacedModel, dress_anew: bool) {
        let (blueprint, stance, body) = (&model.posture.blueprint, model.posture.stance(), body(model));
        for (&id, part) in objects.iter().zip(&blueprint.layout.parts) {
            // A part that the program has taken out stays out.
            let Ok(object) = self.objects.get_mut(id) else { continue };
            let (placed, deformation) = blueprint.place(part, stance);
            let is_moved = object.part.as_deref() != Some(&(placed, body));
            if dress_anew || is_moved || object.deformation.as_ref() != deformation {
                model.dress(object);
                **object.part.get_or_insert_with(|| Box::new((placed, body))) = (placed, body);
                object.deformation = deformation.cloned();
                self.touch(id);
            }
        }
    }

    fn remove_parts(&mut self, objects: Vec<ObjectId>) {
        for object in objects {
            self.models.owners.remove(&object);
            drop(self.remove(object));
        }
    }
}

/// The box by which its parts pass a portal. Only a traveller has one, since each change to it touches every part.
fn body(model: &PlacedModel) -> Bounds {
    if model.travels { model.posture.bounds() } else { Bounds::EMPTY }
}
