//! From key presses to inputs: repeats, and keys that are held.

use crate::input::{self, Held, Input};
use winit::keyboard::{Key, KeyCode, PhysicalKey};

#[derive(Default)]
pub struct Keyboard {
    /// By physical key: a key can go down as one thing and come up as another, if Shift or Num Lock
    /// changes in between.
    down: Vec<(PhysicalKey, Held)>,
}

impl Keyboard {
    pub fn press(&mut self, key: Key<&str>, physical: PhysicalKey, repeat: bool) -> Option<Input> {
        match input::bound_to(&key).or_else(|| input::bound_to(&latin_letter(&key, physical)?))? {
            Input::Hold(held) => {
                self.release(physical);
                self.down.push((physical, *held));
                Some(self.held())
            }
            input @ (Input::Faster | Input::Slower) => Some(input.clone()),
            _ if repeat => None,
            input => Some(input.clone()),
        }
    }

    pub fn release(&mut self, physical: PhysicalKey) -> Input {
        self.down.retain(|(key, _)| *key != physical);
        self.held()
    }

    /// For when focus is lost: the releases will go to another window.
    pub fn release_all(&mut self) -> Input {
        self.down.clear();
        self.held()
    }

    fn held(&self) -> Input {
        let mut sum = Held::default();
        for (_, held) in &self.down {
            sum.throttle = (sum.throttle + held.throttle).clamp(-1.0, 1.0);
            sum.roll = (sum.roll + held.roll).clamp(-1.0, 1.0);
        }
        Input::Hold(sum)
    }
}

/// Where a layout has no Latin letter, as on a Russian or Greek one, the US layout's letter counts.
fn latin_letter(key: &Key<&str>, physical: PhysicalKey) -> Option<Key<&'static str>> {
    use KeyCode::{KeyC, KeyH, KeyJ, KeyL, KeyQ, KeyR, KeyS, KeyV};
    let is_latin = |character: char| character.is_alphabetic() && character < '\u{250}';
    let place =
        [KeyC, KeyH, KeyJ, KeyL, KeyQ, KeyR, KeyS, KeyV].iter().position(|&it| physical == it)?;
    matches!(key, Key::Character(text) if !text.chars().any(is_latin))
        .then(|| Key::Character(&"chjlqrsv"[place..=place]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use winit::keyboard::{KeyCode, NamedKey};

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
    fn a_key_with_no_latin_letter_counts_by_its_place() {
        let press = |text, code: KeyCode| {
            Keyboard::default().press(Key::Character(text), code.into(), false)
        };
        assert_eq!(press("м", KeyCode::KeyV), Some(Input::ToggleVsync));
        assert_eq!(press("ψ", KeyCode::KeyC), Some(Input::NextCap));
        assert_eq!(press(";", KeyCode::KeyQ), Some(Input::Quit));
        assert_eq!([press("a", KeyCode::KeyQ), press("ı", KeyCode::KeyR)], [None, None]);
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
