//! The OpenGL context that windows and headless runs share the making of.

use crate::render::Gl;
use anyhow::{Context, Result};
use glutin::config::Config;
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, NotCurrentContext, Version,
};
use glutin::display::{GetGlDisplay, GlDisplay};
use winit::raw_window_handle::RawWindowHandle;

pub const NO_USABLE_GL: &str = if cfg!(target_os = "linux") {
    "no usable OpenGL 3.3 or OpenGL ES 3.0; install Mesa (libgl1-mesa-dri and libegl1 on Debian and \
     Ubuntu) or your GPU's driver"
} else {
    "no usable OpenGL 3.3 or OpenGL ES 3.0; update your graphics driver"
};

/// Small GPUs, such as a Raspberry Pi's, have only OpenGL ES.
pub fn create(config: &Config, window: Option<RawWindowHandle>) -> Result<NotCurrentContext> {
    let create = |api: ContextAttributesBuilder| {
        // SAFETY: the caller keeps the window, if any, alive for as long as the context.
        unsafe { config.display().create_context(config, &api.build(window)) }
    };
    let with_api = |api| ContextAttributesBuilder::new().with_context_api(api);
    create(with_api(ContextApi::OpenGl(Some(Version::new(3, 3)))).with_profile(GlProfile::Core))
        .or_else(|_| create(with_api(ContextApi::Gles(Some(Version::new(3, 0))))))
        .context(NO_USABLE_GL)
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
