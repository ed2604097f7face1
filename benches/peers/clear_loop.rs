//! The ceiling: a window that only clears and swaps. Prints its FPS over five seconds.

use glow::HasContext;
use std::time::Instant;

pub fn run() {
    let video = sdl2::init().unwrap().video().unwrap();
    let window = video.window("clear", 800, 600).opengl().build().unwrap();
    let _context = window.gl_create_context().unwrap();
    let _ = video.gl_set_swap_interval(0);
    // SAFETY: the context is current, and outlives `gl`.
    let gl = unsafe {
        glow::Context::from_loader_function(|name| video.gl_get_proc_address(name).cast())
    };
    let (start, mut frames) = (Instant::now(), 0.0);
    while start.elapsed().as_secs() < 5 {
        // SAFETY: the context is current.
        unsafe { gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT) };
        window.gl_swap_window();
        frames += 1.0;
    }
    println!("{}", frames / start.elapsed().as_secs_f64());
}
