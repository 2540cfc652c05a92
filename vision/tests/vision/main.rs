//! The crate as a game uses it, judged by a plain reference that works a cell at a time in fractions.

mod incremental;
mod maps;
mod random;
mod reference;
mod rules;
mod saves;
mod sync;
