//! The `embrasure` command, run as a user runs it.

mod failures;
mod files;
mod looks;
mod profile;
mod render;
#[cfg(target_os = "linux")]
mod view;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// An unlit red wall, with a mirror in front of it that shows the green wall behind the camera.
const MIRROR: &str = r##"{
  "version": 1, "size": [160, 90], "camera": {"position": [0, 0, 0], "look_at": [0, 0, -1]},
  "objects": [
    {"shape": "box", "position": [0, 0, -4], "scale": [40, 40, 1], "color": "#ff0000", "unlit": true},
    {"shape": "box", "position": [0, 0, 4], "scale": [40, 40, 1], "color": "#00ff00", "unlit": true}
  ],
  "portals": [{"mirror": true, "position": [0, 0, -3], "size": [1, 1]}],
  "ui": [{"path": "M0 0 H40 L20 10 L0 40 Z", "mask": {}, "children": [{"rect": [0, 0, 40, 40], "color": "#0000ff"}]}]
}"##;

/// A folder that holds [`MIRROR`] as `scene.json`, in which commands run.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("scene.json", MIRROR);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    fn picture(&self, name: &str) -> image::RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_embrasure"));
        command.args(words.split_whitespace()).current_dir(self.0.path()).env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    /// Runs a command that must succeed, and returns what it printed.
    #[track_caller]
    fn run(&self, words: &str) -> String {
        succeeded(self.command(words).output().unwrap())
    }
}

#[track_caller]
fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn example_scenes() -> impl Iterator<Item = PathBuf> {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes").read_dir().unwrap().map(|entry| entry.unwrap().path())
}
