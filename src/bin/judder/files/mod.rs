//! The user's files. Errors and warnings name the file.

pub mod open;
pub mod save;
