//! The one table of keys: what each is called, when it works, and what it does.

use super::Demo;
use super::scene::Held;
use super::settings::{SceneKind, Settings};
use super::timing::KEY_HITCH;
use crate::frames::{Pacing, Strategy};
use Effect::{Hold, Once, Repeats};
use winit::keyboard::Key::{self, Character, Named};
use winit::keyboard::NamedKey::{
    ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Escape, F11, Space, Tab,
};
use winit::keyboard::{KeyCode, PhysicalKey};

enum Effect {
    Once(fn(&mut Demo)),
    /// Again and again while the key is down, at the keyboard's own rate.
    Repeats(fn(&mut Demo)),
    /// For as long as the key is down, scaled by the step.
    Hold(Held),
}

pub struct Binding {
    /// As the list of keys and `--help` give them.
    pub label: &'static str,
    pub action: &'static str,
    /// Its word in the bar at the foot of the window, or empty if it is not there.
    pub short: &'static str,
    pub works: fn(&Settings) -> bool,
    /// Keys are bound by what they say, so `+` is `+` on every layout.
    keys: &'static [(Key<&'static str>, Effect)],
}

/// Most useful first: a small window's bar has only those that fit, and the last.
#[rustfmt::skip]
pub static BINDINGS: &[Binding] = &[
    Binding { label: "V", action: "vsync on or off", short: "vsync", works: Settings::is_playing,
        keys: &[(Character("v"), Once(toggle_vsync))] },
    Binding { label: "C", action: "cap the frame rate", short: "cap", works: Settings::is_live,
        keys: &[(Character("c"), Once(next_cap))] },
    Binding { label: "+/-", action: "faster, slower", short: "speed", works: Settings::is_playing, keys: &[
        (Character("+"), Repeats(|demo| demo.scene.spin.nudge(1.0))),
        (Character("="), Repeats(|demo| demo.scene.spin.nudge(1.0))),
        (Character("-"), Repeats(|demo| demo.scene.spin.nudge(-1.0)))] },
    Binding { label: "Space", action: "pause", short: "pause", works: Settings::is_playing,
        keys: &[(Named(Space), Once(|demo| demo.scene.spin.paused ^= true))] },
    Binding { label: "S", action: "next scene", short: "scene", works: Settings::is_playing,
        keys: &[(Character("s"), Once(next_scene))] },
    Binding { label: "Esc/Q", action: "quit", short: "quit", works: |_| true,
        keys: &[(Named(Escape), Once(close)), (Character("q"), Once(|demo| demo.quit = true))] },
    Binding { label: "Tab", action: "next delta-time strategy", short: "",
        works: |it| it.is_playing() && it.uses_strategy(), keys: &[(Named(Tab), Once(next_strategy))] },
    Binding { label: "L", action: "strategies side by side", short: "",
        works: |it| it.is_playing() && it.scene == SceneKind::Spin,
        keys: &[(Character("l"), Once(toggle_lanes))] },
    Binding { label: "J", action: "freeze for a moment", short: "", works: Settings::is_live,
        keys: &[(Character("j"), Once(|demo| demo.trouble.work_once(KEY_HITCH)))] },
    Binding { label: "H", action: "hide the text and graph", short: "", works: Settings::is_playing,
        keys: &[(Character("h"), Once(|demo| demo.settings.hud ^= true))] },
    Binding { label: "R", action: "reset spin and strategy", short: "", works: Settings::is_playing,
        keys: &[(Character("r"), Once(reset))] },
    Binding { label: "F/F11", action: "full screen", short: "", works: Settings::is_playing,
        keys: &[(Character("f"), Once(|demo| demo.surface.toggle_fullscreen())),
            (Named(F11), Once(|demo| demo.surface.toggle_fullscreen()))] },
    Binding { label: "Up/Down", action: "hold: faster, slower", short: "", works: Settings::is_playing,
        keys: &[(Named(ArrowUp), Hold(Held::Throttle(1.0))), (Named(ArrowDown), Hold(Held::Throttle(-1.0)))] },
    Binding { label: "Left/Right", action: "hold: tilt the model", short: "", works: Settings::is_playing,
        keys: &[(Named(ArrowLeft), Hold(Held::Roll(-1.0))), (Named(ArrowRight), Hold(Held::Roll(1.0)))] },
    Binding { label: "drag/wheel", action: "look around, zoom", short: "",
        works: |it| it.is_playing() && it.scene != SceneKind::Range, keys: &[] },
    Binding { label: "?", action: "show or hide the keys", short: "all keys", works: Settings::is_playing,
        keys: &[(Character("?"), Once(toggle_help))] },
];

impl Demo {
    pub(super) fn press(&mut self, key: Key<&str>, physical: PhysicalKey, repeat: bool) {
        let find = |pressed: &Key<&str>| {
            let working = BINDINGS.iter().filter(|binding| (binding.works)(&self.settings));
            working.flat_map(|binding| binding.keys).find(|(key, _)| match (key, pressed) {
                (Character(bound), Character(typed)) => bound.eq_ignore_ascii_case(typed),
                _ => key == pressed,
            })
        };
        match find(&key).or_else(|| find(&latin_letter(&key, physical)?)) {
            Some((_, Repeats(act))) => act(self),
            Some((_, Once(act))) if !repeat => act(self),
            Some((_, Hold(held))) if !repeat => self.scene.spin.held.push((physical, *held)),
            _ => return,
        }
        // A warning is about how things were before this key.
        self.notice = None;
    }
}

/// For a letter of another script, as on a Russian or Greek layout, the US layout's letter counts.
fn latin_letter(key: &Key<&str>, physical: PhysicalKey) -> Option<Key<&'static str>> {
    use KeyCode::{KeyC, KeyF, KeyH, KeyJ, KeyL, KeyQ, KeyR, KeyS, KeyV};
    let is_foreign =
        |it: char| it.is_alphabetic() && !matches!(it, ..'\u{370}' | '\u{1e00}'..'\u{1f00}');
    let places = [KeyC, KeyF, KeyH, KeyJ, KeyL, KeyQ, KeyR, KeyS, KeyV];
    let place = places.iter().position(|&it| physical == it)?;
    matches!(key, Character(text) if text.chars().all(is_foreign))
        .then(|| Character(&"cfhjlqrsv"[place..=place]))
}

fn toggle_vsync(demo: &mut Demo) {
    let pacing = demo.settings.pacing;
    // `cap display` takes the place of vsync, so turning vsync on ends it.
    let toggled =
        if pacing.to_display { Pacing::VSYNC } else { Pacing { vsync: !pacing.vsync, ..pacing } };
    demo.set_pacing(toggled);
}

fn next_cap(demo: &mut Demo) {
    demo.set_pacing(demo.settings.next_cap(&demo.display));
}

fn close(demo: &mut Demo) {
    demo.quit |= !(demo.settings.help && demo.settings.hud);
    demo.settings.help = false;
}

fn next_scene(demo: &mut Demo) {
    let next = [SceneKind::Rates, SceneKind::Bars, SceneKind::Range, SceneKind::Spin];
    demo.settings.scene = next[demo.settings.scene as usize];
    demo.scene.rates = Default::default();
}

fn next_strategy(demo: &mut Demo) {
    let settings = &mut demo.settings;
    settings.strategy = match settings.strategy {
        Strategy::FixedLerp if settings.can_lock() => Strategy::Locked,
        Strategy::Locked => Strategy::Steady,
        Strategy::Steady => Strategy::PerFrame,
        other => Strategy::ALL[other as usize + 1],
    };
    settings.was_tabbed = true;
    demo.scene.lanes.line_up_one(Strategy::Locked);
}

fn toggle_lanes(demo: &mut Demo) {
    demo.settings.show_lanes ^= true;
    demo.scene.lanes.line_up(demo.scene.spin.dial.angle);
}

fn toggle_help(demo: &mut Demo) {
    demo.settings.help = !(demo.settings.help && demo.settings.hud);
    demo.settings.hud = true;
}

fn reset(demo: &mut Demo) {
    demo.settings.strategy = demo.settings.own_strategy;
    demo.settings.was_tabbed = false;
    demo.scene.reset(demo.settings.speed);
    demo.meters.modes.tried.clear();
}
