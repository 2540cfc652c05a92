//! Shaped text.

mod fallback;
mod font;
mod layout;
mod paragraph;
mod shaper;

pub use font::Font;
pub use layout::Align;
pub(super) use paragraph::PlacedText;
pub use paragraph::Text;
