//! The clips that a stage's models play.

use anyhow::Result;
use embrasure::ModelId;

use super::Stage;

/// A model in the world, and how far it has got in which clip.
pub(crate) struct Playing {
    pub id: ModelId,
    /// A place in the stage's models.
    pub model: usize,
    pub clip: usize,
    pub seconds: f64,
}

impl Stage {
    /// Plays on for so many seconds, looping.
    pub fn play(&mut self, seconds: f32) -> Result<()> {
        for playing in &mut self.playing {
            let model = &self.models[playing.model];
            let (clip, mut posture) = (&model.clips()[playing.clip], model.posture());
            playing.seconds += f64::from(seconds);
            posture.sample(clip, clip.looped(playing.seconds))?;
            self.world.pose_model(playing.id, &posture)?;
        }
        Ok(())
    }

    /// Starts the next clip of every model that plays one.
    pub fn next_clip(&mut self) {
        for playing in &mut self.playing {
            (playing.clip, playing.seconds) = ((playing.clip + 1) % self.models[playing.model].clips().len(), 0.0);
        }
    }

    /// The number and name of the first clip that is playing, if any is.
    pub fn clip_playing(&self) -> Option<(usize, &str)> {
        self.playing.first().map(|playing| (playing.clip, self.models[playing.model].clips()[playing.clip].name()))
    }
}
