//! Turns a dependency's panic into an error. winit panics when a system library is missing or its
//! window goes away, and model parsers can on a damaged file. A panic of our own is a bug, and stays one.

use anyhow::{Result, anyhow};
use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

// Whether `caught` is running on this thread, and has met no panic of our own.
thread_local!(static CATCHING: Cell<bool> = const { Cell::new(false) });

/// The standard library's panics count as ours, since its callers cannot be told apart.
fn is_in_a_dependency(source_file: &str) -> bool {
    let our_folder = Path::new(file!()).ancestors().find(|folder| folder.ends_with("src"));
    let in_std = ["/rustc/", "library/"].iter().any(|start| source_file.starts_with(start));
    !in_std && our_folder.is_some_and(|ours| !Path::new(source_file).starts_with(ours))
}

pub fn caught<T>(call: impl FnOnce() -> T) -> Result<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(silence_expected_panics);

    let outer = CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    let was_expected = CATCHING.replace(outer);
    match outcome {
        Ok(value) => Ok(value),
        Err(payload) if was_expected => Err(anyhow!("{}", message_of(&*payload))),
        Err(payload) => panic::resume_unwind(payload),
    }
}

fn silence_expected_panics() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let is_theirs = info.location().is_some_and(|place| is_in_a_dependency(place.file()));
        if !(CATCHING.get() && is_theirs) {
            CATCHING.set(false);
            report(info);
        }
    }));
}

fn message_of(payload: &(dyn Any + Send)) -> &str {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no reason given")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dependencys_panic_is_an_error_and_ours_is_still_a_panic() {
        let theirs = caught(|| nalgebra::Vector3::<f32>::from_column_slice(&[1.0]));
        assert!(theirs.is_err());
        assert!(panic::catch_unwind(|| caught(|| panic!("ours"))).is_err());
    }
}
