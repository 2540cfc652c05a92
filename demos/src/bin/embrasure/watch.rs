//! Noticing that a file was saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::Result;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

/// An editor writes a file in several steps, so it is read only after this much quiet.
const SETTLE: Duration = Duration::from_millis(80);

pub struct Watch {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<notify::Event>>,
    files: BTreeSet<PathBuf>,
    touched: Option<Instant>,
}

impl Watch {
    pub fn new() -> Result<Self> {
        let (sender, events) = channel();
        Ok(Self { watcher: notify::recommended_watcher(sender)?, events, files: BTreeSet::new(), touched: None })
    }

    /// Watches a file, which need not exist yet. It is the folder that is watched, because many editors save by
    /// putting a new file in the old one's place.
    pub fn add(&mut self, path: &Path) {
        let Ok(path) = path.canonicalize().or_else(|_| std::path::absolute(path)) else { return };
        let (Some(Ok(folder)), Some(name)) = (path.parent().map(Path::canonicalize), path.file_name()) else { return };
        if self.files.insert(folder.join(name))
            && let Err(error) = self.watcher.watch(&folder, RecursiveMode::NonRecursive)
        {
            log::warn!("cannot watch {}: {error}", path.display());
        }
    }

    /// Whether any of the files has been saved since this last said so.
    pub fn saved(&mut self) -> bool {
        let ours =
            |event: &notify::Event| !event.kind.is_access() && event.paths.iter().any(|path| self.files.contains(path));
        if self.events.try_iter().flatten().filter(ours).count() > 0 {
            self.touched = Some(Instant::now());
        }
        self.touched.take_if(|touched| touched.elapsed() >= SETTLE).is_some()
    }
}
