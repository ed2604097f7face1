//! What the user can do, apart from which key does it.

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Faster,
    Slower,
    TogglePause,
    /// The held keys have changed.
    Hold(Held),
    /// A drag, in points.
    Orbit {
        right: f32,
        down: f32,
    },
    /// A turn of the wheel, in notches.
    Zoom(f32),
    ToggleVsync,
    NextCap,
    NextStrategy,
    ToggleLanes,
    Hitch,
    ToggleHud,
    Reset,
    /// A file was dropped on the window.
    Open(std::path::PathBuf),
    Quit,
}

/// Controls that act for as long as they are held. Each is -1, 0 or 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Held {
    pub throttle: f64,
    pub roll: f64,
}
