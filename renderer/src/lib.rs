//! embrasure
