//! The real program, run as a user would run it.

mod analyze;
mod compare;
mod example;
mod failures;
mod headless;
mod installing;
mod low_latency;
mod models;
mod monitors;
mod range;
mod screen;
mod strategies;
mod support;
mod wayland;
mod x11;
