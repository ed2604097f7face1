//! What each command does, put together from the other modules.

mod demo;
mod frame_loop;
mod outputs;
mod recorder;
pub mod run;
