//! The OpenGL context that windows and headless runs share the making of.

use crate::render::Gl;
use anyhow::{Context, Result};
use glutin::config::Config;
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, NotCurrentContext, Version,
};
use glutin::display::{GetGlDisplay, GlDisplay};
use winit::raw_window_handle::RawWindowHandle;

pub const NO_USABLE_GL: &str = "no usable OpenGL 3.3; install Mesa (libgl1-mesa-dri and libegl1 \
                                on Debian and Ubuntu) or your GPU's driver";

pub fn create(config: &Config, window: Option<RawWindowHandle>) -> Result<NotCurrentContext> {
    let attributes = ContextAttributesBuilder::new()
        .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
        .with_profile(GlProfile::Core)
        .build(window);
    // SAFETY: the caller keeps the window, if any, alive for as long as the context.
    unsafe { config.display().create_context(config, &attributes) }.context(NO_USABLE_GL)
}

/// # Safety
/// A context of `config` must be current on this thread, and stay so while the result is in use.
pub unsafe fn load(config: &Config) -> Gl {
    let display = config.display();
    // SAFETY: the caller's promise.
    Gl::new(unsafe {
        glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name))
    })
}
