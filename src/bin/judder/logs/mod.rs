//! Frame logs: writing ours, and reading anyone's.

pub mod read;
pub mod write;
