//! What the user can do, and the one table of the keys that do it.

use winit::keyboard::Key::{self, Character, Named};
use winit::keyboard::NamedKey;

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
    /// Where the mouse is, in pixels from the top left.
    Point([f32; 2]),
    NextScene,
    ToggleHelp,
    ToggleVsync,
    NextCap,
    NextStrategy,
    ToggleLanes,
    Hitch,
    ToggleHud,
    ToggleFullscreen,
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

pub struct Binding {
    /// The keys and what they do, as the HUD and `--help` give them.
    pub label: &'static str,
    pub action: &'static str,
    /// Keys are bound by what they say, so `+` is `+` on every layout. The mouse is `None`.
    pub keys: &'static [(Option<Key<&'static str>>, Input)],
}

const fn text(key: &'static str) -> Option<Key<&'static str>> {
    Some(Character(key))
}

const fn named(key: NamedKey) -> Option<Key<&'static str>> {
    Some(Named(key))
}

const fn hold(throttle: f64, roll: f64) -> Input {
    Input::Hold(Held { throttle, roll })
}

/// Most useful first: a small window lists only those that fit, and the last.
#[rustfmt::skip]
pub static BINDINGS: &[Binding] = &[
    Binding { label: "+/-", action: "speed",
        keys: &[(text("+"), Input::Faster), (text("="), Input::Faster), (text("-"), Input::Slower)] },
    Binding { label: "Space", action: "pause", keys: &[(named(NamedKey::Space), Input::TogglePause)] },
    Binding { label: "V", action: "vsync", keys: &[(text("v"), Input::ToggleVsync)] },
    Binding { label: "C", action: "cap", keys: &[(text("c"), Input::NextCap)] },
    Binding { label: "S", action: "scene", keys: &[(text("s"), Input::NextScene)] },
    Binding { label: "Tab", action: "strategy", keys: &[(named(NamedKey::Tab), Input::NextStrategy)] },
    Binding { label: "Esc/Q", action: "quit",
        keys: &[(named(NamedKey::Escape), Input::Quit), (text("q"), Input::Quit)] },
    Binding { label: "L", action: "lanes", keys: &[(text("l"), Input::ToggleLanes)] },
    Binding { label: "J", action: "one hitch", keys: &[(text("j"), Input::Hitch)] },
    Binding { label: "H", action: "HUD", keys: &[(text("h"), Input::ToggleHud)] },
    Binding { label: "R", action: "reset", keys: &[(text("r"), Input::Reset)] },
    Binding { label: "F11", action: "full screen", keys: &[(named(NamedKey::F11), Input::ToggleFullscreen)] },
    Binding { label: "Up/Down", action: "throttle",
        keys: &[(named(NamedKey::ArrowUp), hold(1.0, 0.0)), (named(NamedKey::ArrowDown), hold(-1.0, 0.0))] },
    Binding { label: "Left/Right", action: "roll",
        keys: &[(named(NamedKey::ArrowLeft), hold(0.0, -1.0)), (named(NamedKey::ArrowRight), hold(0.0, 1.0))] },
    Binding { label: "drag/wheel", action: "orbit, zoom", keys: &[(None, Input::Zoom(0.0))] },
    Binding { label: "?", action: "all keys", keys: &[(text("?"), Input::ToggleHelp)] },
];

/// Letters are bound in either case.
pub fn bound_to(pressed: &Key<&str>) -> Option<&'static Input> {
    let mut keys = BINDINGS.iter().flat_map(|binding| binding.keys);
    let found = keys.find(|(key, _)| match (key, pressed) {
        (Some(Character(bound)), Character(typed)) => bound.eq_ignore_ascii_case(typed),
        _ => key.as_ref() == Some(pressed),
    });
    found.map(|(_, input)| input)
}
