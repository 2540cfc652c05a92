//! Clips: keyed changes to a model's nodes.

use glam::{Quat, Vec3, Vec4};

use super::node::unit;
use crate::error::{Error, Result};

/// What a channel changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Property {
    /// The node's translation: three numbers.
    Translation,
    /// Its rotation: a quaternion's x, y, z and w.
    Rotation,
    /// Its scale: three numbers.
    Scale,
    /// One number for each morph target of its mesh.
    MorphWeights,
}

/// How a channel gets from one key to the next, as in glTF.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// It jumps at the next key.
    Step,
    /// At an even pace; a rotation goes the short way round.
    #[default]
    Linear,
    /// Along a Hermite spline. Each key has three values: its slope for each second on the way in, itself, and its
    /// slope on the way out.
    CubicSpline,
}

/// The keys of one property of one node.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    times: Vec<f32>,
    values: Vec<f32>,
    /// The numbers in one value.
    width: usize,
}

/// A channel's value at some time.
enum Between {
    /// That of a key.
    Key(usize),
    /// This share of the way from a key to the next, which is so many seconds later.
    Keys { key: usize, share: f32, seconds: f32 },
}

impl Channel {
    /// Keys at `times`, in seconds that never fall. `values` holds the numbers of one key after another.
    pub fn new(
        node: usize,
        property: Property,
        interpolation: Interpolation,
        times: Vec<f32>,
        values: Vec<f32>,
    ) -> Result<Self> {
        if times.is_empty() {
            return Err(Error::invalid("a channel", "has no keys"));
        }
        if let Some(key) = times.iter().position(|time| !time.is_finite()) {
            return Err(Error::invalid(format_args!("the time of a channel's key {key}"), "is not finite"));
        }
        if let Some(key) = times.windows(2).position(|pair| pair[1] < pair[0]) {
            let why = format!("fall from {} to {} at key {}; they must rise", times[key], times[key + 1], key + 1);
            return Err(Error::invalid("a channel's times", why));
        }
        let count = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let width = match property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::MorphWeights => (values.len() / count).max(1),
        };
        if values.len() != count * width {
            let why = format!("are {} numbers, but its {} keys need {}", values.len(), times.len(), count * width);
            return Err(Error::invalid("a channel's values", why));
        }
        if let Some(place) = values.iter().position(|value| !value.is_finite()) {
            let key = place / (values.len() / times.len());
            return Err(Error::invalid(format_args!("the value of a channel's key {key}"), "is not finite"));
        }
        Ok(Self { node, property, interpolation, times, values, width })
    }

    /// The node that it changes.
    pub fn node(&self) -> usize {
        self.node
    }

    /// What it changes there.
    pub fn property(&self) -> Property {
        self.property
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    fn locate(&self, time: f32) -> Between {
        let next = self.times.partition_point(|&key| key <= time);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return Between::Key(next.saturating_sub(1));
        }
        let (key, seconds) = (next - 1, self.times[next] - self.times[next - 1]);
        Between::Keys { key, share: (time - self.times[key]) / seconds, seconds }
    }

    /// The numbers from a key's value on.
    fn at_key(&self, key: usize) -> &[f32] {
        &self.values[self.width * if self.interpolation == Interpolation::CubicSpline { 3 * key + 1 } else { key }..]
    }

    /// The value, where `read` takes as much of it as is wanted from a run of numbers.
    fn mix<T>(&self, between: &Between, read: impl Fn(&[f32]) -> T) -> T
    where
        T: std::ops::Add<Output = T> + std::ops::Mul<f32, Output = T>,
    {
        let (key, t, seconds) = match *between {
            Between::Key(key) => return read(self.at_key(key)),
            Between::Keys { key, share, seconds } => (key, share, seconds),
        };
        let (from, to) = (read(self.at_key(key)), read(self.at_key(key + 1)));
        if self.interpolation != Interpolation::CubicSpline {
            return from * (1.0 - t) + to * t;
        }
        let [leaving, arriving] = [1, 2].map(|step| read(&self.at_key(key)[step * self.width..]));
        let (risen, rest) = (t * t * (3.0 - 2.0 * t), 1.0 - t);
        from * (1.0 - risen) + to * risen + leaving * (seconds * t * rest * rest) + arriving * (-seconds * t * t * rest)
    }

    pub(super) fn vector(&self, time: f32) -> Vec3 {
        self.mix(&self.locate(time), Vec3::from_slice)
    }

    pub(super) fn rotation(&self, time: f32) -> Quat {
        match self.locate(time) {
            Between::Keys { key, share, .. } if self.interpolation == Interpolation::Linear => {
                let [from, to] = [key, key + 1].map(|key| unit(Quat::from_slice(self.at_key(key))));
                from.slerp(to, share)
            }
            between => unit(Quat::from_vec4(self.mix(&between, Vec4::from_slice))),
        }
    }

    pub(super) fn weights(&self, time: f32, weights: &mut [f32]) {
        let between = self.locate(time);
        for (target, weight) in weights.iter_mut().enumerate().take(self.width) {
            *weight = self.mix(&between, |numbers| numbers[target]);
        }
    }
}

/// One motion of a model, such as a walk. [`Posture::sample`](super::Posture::sample) plays it.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    name: String,
    channels: Vec<Channel>,
    duration: f32,
}

impl Clip {
    /// A clip of those channels. Where two change the same thing, the later one holds.
    pub fn new(name: impl Into<String>, channels: Vec<Channel>) -> Self {
        let duration = channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max);
        Self { name: name.into(), channels, duration }
    }

    /// Its name, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its channels.
    pub fn channels(&self) -> &[Channel] {
        &self.channels
    }

    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// Where it has got to after `seconds` of playing over and over.
    pub fn looped(&self, seconds: f64) -> f32 {
        if self.duration > 0.0 { seconds.rem_euclid(self.duration.into()) as f32 } else { 0.0 }
    }
}
