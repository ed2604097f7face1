//! What each command does, put together from the other modules.

pub mod analyze;
pub mod compare;
mod demo;
mod frame_loop;
mod inputs;
mod outputs;
mod recorder;
pub mod run;
pub mod simulate;
#[cfg(test)]
mod tests;
