//! From keys to inputs. Keys are bound by what they say, so `+` is `+` on every layout.

use crate::world::{Held, Input};
use winit::keyboard::{Key, NamedKey, PhysicalKey};

const ARROWS: [NamedKey; 4] =
    [NamedKey::ArrowUp, NamedKey::ArrowDown, NamedKey::ArrowRight, NamedKey::ArrowLeft];

#[derive(Default)]
pub struct Keyboard {
    /// The physical key that holds each arrow. A key can go down as one thing and come up as
    /// another, if Shift or Num Lock changes in between.
    arrows: [Option<PhysicalKey>; 4],
}

impl Keyboard {
    pub fn press(&mut self, key: Key<&str>, physical: PhysicalKey, repeat: bool) -> Option<Input> {
        if let Some(arrow) = ARROWS.iter().position(|&arrow| key == Key::Named(arrow)) {
            self.arrows[arrow] = Some(physical);
            return Some(self.held());
        }
        Some(match key {
            Key::Character("+" | "=") => Input::Faster,
            Key::Character("-") => Input::Slower,
            _ if repeat => return None,
            Key::Named(NamedKey::Space) => Input::TogglePause,
            Key::Named(NamedKey::Escape) | Key::Character("q" | "Q") => Input::Quit,
            Key::Character("v" | "V") => Input::ToggleVsync,
            Key::Character("c" | "C") => Input::NextCap,
            Key::Named(NamedKey::Tab) => Input::NextStrategy,
            Key::Character("l" | "L") => Input::ToggleLanes,
            Key::Character("j" | "J") => Input::Hitch,
            Key::Character("h" | "H") => Input::ToggleHud,
            Key::Character("r" | "R") => Input::Reset,
            _ => return None,
        })
    }

    pub fn release(&mut self, physical: PhysicalKey) -> Input {
        self.arrows = self.arrows.map(|holder| holder.filter(|&holder| holder != physical));
        self.held()
    }

    /// For when focus is lost: the releases will go to another window.
    pub fn release_all(&mut self) -> Input {
        self.arrows = [None; 4];
        self.held()
    }

    fn held(&self) -> Input {
        let [up, down, right, left] = self.arrows.map(|holder| f64::from(holder.is_some()));
        Input::Hold(Held { throttle: up - down, roll: right - left })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use winit::keyboard::KeyCode;

    #[test]
    fn plus_works_wherever_the_layout_puts_it_and_repeats() {
        for code in [KeyCode::Equal, KeyCode::BracketRight, KeyCode::NumpadAdd] {
            for repeat in [false, true] {
                let input = Keyboard::default().press(Key::Character("+"), code.into(), repeat);
                assert_eq!(input, Some(Input::Faster));
            }
        }
    }

    #[test]
    fn toggles_ignore_repeats() {
        for key in [Key::Named(NamedKey::Space), Key::Character("v"), Key::Character("C")] {
            let mut keyboard = Keyboard::default();
            assert!(keyboard.press(key.clone(), KeyCode::KeyV.into(), false).is_some());
            assert_eq!(keyboard.press(key, KeyCode::KeyV.into(), true), None);
        }
    }

    #[test]
    fn an_arrow_is_held_until_its_own_key_comes_up_or_focus_goes() {
        let up = Input::Hold(Held { throttle: 1.0, roll: 0.0 });
        let mut keyboard = Keyboard::default();
        keyboard.press(Key::Named(NamedKey::ArrowUp), KeyCode::Numpad8.into(), false);
        assert_eq!(keyboard.release(KeyCode::KeyA.into()), up);
        assert_eq!(keyboard.release(KeyCode::Numpad8.into()), Input::Hold(Held::default()));
        keyboard.press(Key::Named(NamedKey::ArrowLeft), KeyCode::ArrowLeft.into(), false);
        assert_eq!(keyboard.release_all(), Input::Hold(Held::default()));
    }
}
