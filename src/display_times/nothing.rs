//! Stands in for `wayland.rs` on systems that have no display times.

use super::feedback::Feedback;
use std::time::Duration;

pub use NoPresentation as Presentation;

/// It has no values, so none of its methods is ever called.
pub enum NoPresentation {}

impl NoPresentation {
    pub fn bind<W>(_window: &W) -> Option<Self> {
        None
    }

    pub fn offers_explicit_sync(&self) -> bool {
        false
    }

    pub fn ask(&self, _frame: u64) {}

    pub fn read_connection(&self) {}

    pub fn receive(&mut self, _clock: impl Fn() -> Duration, _take: impl FnMut(Feedback)) {}
}
