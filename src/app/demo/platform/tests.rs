//! What needs a real context but cannot be reached from the command line.

use super::*;
use crate::demo::render::program;

#[test]
fn a_shader_that_fails_is_an_error_with_the_drivers_words() {
    let options = SurfaceOptions { headless: true, ..Default::default() };
    let screen = open(&options).expect("install libegl1 and libgl1-mesa-dri");
    let source = "void main() { misspelt = 1; }";
    let error = program(screen.gl(), "broken", source, source).err().unwrap().to_string();
    assert!(error.contains("broken.vert") && error.contains("misspelt"), "{error}");
}
