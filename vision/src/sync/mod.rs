//! One team's sight from a server to a client, over any transport that may lose, repeat or reorder packets.
//!
//! A packet is the difference from the last one that the client acknowledged, or from a blank map until there is
//! one. So every packet that arrives can be applied, and none has to be sent again.

mod history;
mod packet;
mod receiver;
mod sender;
mod state;

pub use self::receiver::{Received, SightReceiver};
pub use self::sender::SightSender;
