//! Real OpenGL with no display: an EGL device, a context with no surface, and a target.

#[cfg(not(any(windows, target_vendor = "apple")))]
pub use egl::open;

#[cfg(any(windows, target_vendor = "apple"))]
pub fn open(_: &super::ScreenOptions) -> anyhow::Result<Box<dyn super::Screen>> {
    anyhow::bail!(
        "--headless needs EGL, which Windows and macOS do not have; run judder in a window"
    )
}

#[cfg(not(any(windows, target_vendor = "apple")))]
mod egl {
    use crate::platform::context::{self, NO_USABLE_GL};
    use crate::platform::{FrameId, Screen, ScreenOptions};
    use crate::render::Size;
    use crate::render::{self, Gl, Target};
    use anyhow::{Context, Result, anyhow, bail};
    use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
    use glutin::config::{Config, ConfigSurfaceTypes, ConfigTemplateBuilder};
    use glutin::context::NotCurrentContext;
    use glutin::display::GlDisplay;

    struct Headless {
        // Fields drop in this order: the target needs the context.
        target: Target,
        gl: Gl,
        size: Size,
        _context: PossiblyCurrentContext,
    }

    pub fn open(options: &ScreenOptions) -> Result<Box<dyn Screen>> {
        let mut found = Err(anyhow!("EGL lists no device").context(NO_USABLE_GL));
        // GPUs come first, and some of them may be closed to this user.
        for device in Device::query_devices().context(NO_USABLE_GL)? {
            found = found.or_else(|_| current_context(&device));
        }
        let (gl, context) = found?;
        let size = options.size.unwrap_or_default();
        let samples = options.samples.unwrap_or_else(|| render::default_samples(&gl));
        let target = Target::new(&gl, size, samples)?;
        Ok(Box::new(Headless { target, gl, size, _context: context }))
    }

    fn current_context(device: &Device) -> Result<(Gl, PossiblyCurrentContext)> {
        // SAFETY: no native display is passed, so there is none to keep alive.
        let display = unsafe { Display::with_device(device, None) }.context(NO_USABLE_GL)?;
        let template =
            ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).build();
        // SAFETY: the template names no native window.
        let mut configs = unsafe { display.find_configs(template) }.context(NO_USABLE_GL)?;
        let config = Config::Egl(configs.next().context(NO_USABLE_GL)?);
        let NotCurrentContext::Egl(context) = context::create(&config, None)? else {
            bail!(NO_USABLE_GL);
        };
        let context = context.make_current_surfaceless().context(NO_USABLE_GL)?;
        // SAFETY: the context was just made current, and `Headless` keeps it so.
        Ok((unsafe { context::load(&config) }, context))
    }

    impl Screen for Headless {
        fn gl(&self) -> &Gl {
            &self.gl
        }

        fn size(&self) -> Size {
            self.size
        }

        fn samples(&self) -> u8 {
            self.target.samples
        }

        /// Without this wait the driver would queue or skip the frames that we claim to time.
        fn swap(&mut self, _: Option<FrameId>) -> Result<()> {
            render::finish(&self.gl);
            Ok(())
        }
    }
}
