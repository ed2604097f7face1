//! What needs a real context but cannot be reached from the command line.

use super::*;
use crate::render::program;

#[test]
fn a_shader_that_fails_is_an_error_with_the_drivers_words() {
    let screen = open(&ScreenOptions::HEADLESS).expect("install libegl1 and libgl1-mesa-dri");
    let source = "#version 330 core\nvoid main() { misspelt = 1; }";
    let error = program(screen.gl(), "broken", source, source).err().unwrap().to_string();
    assert!(error.contains("broken.vert") && error.contains("misspelt"), "{error}");
}
