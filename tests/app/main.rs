//! The real program, run as a user would run it.

mod compare;
mod failures;
mod headless;
mod support;
mod wayland;
mod x11;
