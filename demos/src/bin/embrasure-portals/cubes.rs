//! The cubes in play, and the objects that show them.

use std::collections::VecDeque;

use embrasure::{Color, Object, ObjectId, Resources, Result, World};

use crate::look::models;
use crate::physics::{self, Cube, Player, Surroundings};

/// One more takes the place of the oldest.
const MAX_CUBES: usize = 16;
const COLORS: [u32; 5] = [0xff5c7a, 0xffc83d, 0x2fd6c0, 0x9b7bff, 0x7ad151];

pub struct Cubes {
    model: Object,
    cubes: VecDeque<(Cube, ObjectId)>,
    added: usize,
}

impl Cubes {
    pub fn new(resources: &mut Resources) -> Result<Self> {
        Ok(Self { model: models::cube(resources)?, cubes: VecDeque::new(), added: 0 })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Cube> {
        self.cubes.iter().map(|(cube, _)| cube)
    }

    pub fn add(&mut self, cube: Cube, world: &mut World) {
        let object = self.model.clone().color(Color::hex(COLORS[self.added % COLORS.len()]));
        self.cubes.push_back((cube, world.add(object)));
        self.added += 1;
    }

    /// For when a portal has moved, perhaps under one of them.
    pub fn wake(&mut self) {
        self.cubes.iter_mut().for_each(|(cube, _)| cube.wake());
    }

    pub fn step(&mut self, around: &Surroundings<'_>, player: &Player, seconds: f32) -> Result<()> {
        let mut rest = self.cubes.make_contiguous();
        while let [(cube, _), others @ ..] = rest {
            others.iter_mut().for_each(|(other, _)| cube.jostle(other));
            cube.yield_to(player);
            cube.step(around, seconds)?;
            rest = others;
        }
        Ok(())
    }

    /// Moves each object to its cube. Those at rest are left alone, so that their shadows need not be drawn again.
    pub fn show(&mut self, world: &mut World) -> Result<()> {
        let lost = |cubes: &VecDeque<(Cube, _)>| cubes.iter().position(|(cube, _)| physics::is_lost(&cube.body));
        while let Some(index) = lost(&self.cubes).or((self.cubes.len() > MAX_CUBES).then_some(0)) {
            self.cubes.remove(index).map(|(_, id)| world.remove(id)).transpose()?;
        }
        self.cubes.iter().try_for_each(|(cube, id)| crate::game::place(world, *id, cube.body.space, cube.body.pose))
    }
}
