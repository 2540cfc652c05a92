//! The game over UDP, through renet. Reports and sight go unreliably on every tick; only orders are sent again.

mod client;
mod keeper;
mod messages;
mod server;

use std::time::{Duration, SystemTime};

pub use self::client::Client;
pub use self::keeper::Keeper;
pub use self::server::Server;

/// Keeps other programs, and other versions of this one, from connecting.
const PROTOCOL: u64 = u64::from_le_bytes(*b"embfog02");

fn clock() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
