//! The crate as a game uses it, judged by a plain reference that works a cell at a time in fractions.

mod incremental;
mod links;
mod maps;
mod random;
mod recorded;
mod reference;
mod rules;
mod saves;
mod slanted;
mod sync;
mod tracer;
