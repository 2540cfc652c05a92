//! embrasure-benches
