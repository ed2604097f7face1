//! What each command does, put together from the other modules.

pub mod analyze;
pub mod compare;
pub mod run;
