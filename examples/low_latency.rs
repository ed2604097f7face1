//! Low latency in a program of your own: a bar that glides across a window, paced by `WindowPacer`.
//! All of the pacing is in `main`.
//!
//! Run it with `cargo run --release --example low_latency`. V switches between pacing and plain
//! vsync, and Esc quits. The title shows the latency: the time from a frame's start to the screen.
//! With `-- --vsync` it starts on vsync. Only Wayland tells when a frame is shown, so elsewhere it
//! always runs on vsync.
//!
//! To make it your own, copy it to the `src/main.rs` of a new project with these dependencies:
//!
//! ```toml
//! glow = "0.18"
//! glutin = "0.32"
//! glutin-winit = "0.5"
//! judder = { path = "../judder", default-features = false, features = ["display-times"] }
//! winit = "0.30"
//! ```

use glow::HasContext;
use glutin::config::{Config, ConfigTemplateBuilder};
use glutin::context::{ContextAttributesBuilder, PossiblyCurrentContext};
use glutin::display::{Display, GetGlDisplay};
use glutin::prelude::*;
use glutin::surface::{Surface, SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use judder::WindowPacer;
use std::num::NonZeroU32;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowId};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const CROSSINGS_A_SECOND: f64 = 0.5;
/// A figure that changed every frame could not be read.
const TITLE_EVERY: Duration = Duration::from_secs(1);

fn main() -> Result<()> {
    let mut event_loop = EventLoop::new()?;
    let wants_vsync = std::env::args().any(|argument| argument == "--vsync");
    let mut events = Events { wants_vsync, opened: None };
    let graphics = events.open_window(&mut event_loop)?;

    let mut pacer = WindowPacer::new(&graphics.window);
    let mut vsync = None;
    let mut title = Title::new();
    let mut position = 0.0;
    loop {
        // Wait first and take input after, so that the input is as fresh as it can be.
        let step = pacer.wait_for_frame().step();
        if !events.pump(&mut event_loop) {
            return Ok(());
        }

        // The pacer takes the place of vsync, so exactly one of the two is on.
        let needs_vsync = events.wants_vsync || !pacer.has_display_times();
        if vsync != Some(needs_vsync) {
            vsync = Some(needs_vsync);
            graphics.set_vsync(needs_vsync)?;
            pacer.set_low_latency(!needs_vsync);
        }

        position = (position + CROSSINGS_A_SECOND * step.as_secs_f64()).fract();
        graphics.draw(position);
        pacer.before_swap();
        graphics.surface.swap_buffers(&graphics.context)?;

        title.count_frame(&graphics.window, needs_vsync, pacer.latency());
    }
}

// The pacing ends here. The rest is a title, the events, and ordinary OpenGL.

/// The frames since the title was last written.
struct Title {
    since: Instant,
    frames: u32,
    latencies: Vec<Duration>,
}

impl Title {
    fn new() -> Self {
        Self { since: Instant::now(), frames: 0, latencies: Vec::new() }
    }

    fn count_frame(&mut self, window: &Window, vsync: bool, latency: Option<Duration>) {
        self.frames += 1;
        self.latencies.extend(latency);
        if self.since.elapsed() < TITLE_EVERY {
            return;
        }
        let mode = if vsync { "vsync" } else { "paced" };
        let fps = f64::from(self.frames) / self.since.elapsed().as_secs_f64();
        self.latencies.sort();
        let latency = match self.latencies.get(self.latencies.len() / 2) {
            Some(median) => format!("latency {:.1} ms", 1e3 * median.as_secs_f64()),
            None => "no display times".into(),
        };
        window.set_title(&format!("low_latency | {mode} | {fps:.1} FPS | {latency} | V switches"));
        *self = Self::new();
    }
}

struct Events {
    opened: Option<Result<Graphics>>,
    wants_vsync: bool,
}

impl Events {
    /// Some systems allow a window to be made only from inside the event loop.
    fn open_window(&mut self, event_loop: &mut EventLoop<()>) -> Result<Graphics> {
        while self.pump(event_loop) {
            if let Some(opened) = self.opened.take() {
                return opened;
            }
        }
        Err("the display closed".into())
    }

    /// Handles the events that have come, without waiting. Returns false when it is time to quit.
    fn pump(&mut self, event_loop: &mut EventLoop<()>) -> bool {
        matches!(event_loop.pump_app_events(Some(Duration::ZERO), self), PumpStatus::Continue)
    }
}

impl ApplicationHandler for Events {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.opened = Some(Graphics::new(event_loop));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                match event.logical_key.as_ref() {
                    _ if !event.state.is_pressed() || event.repeat => {}
                    Key::Character("v" | "V") => self.wants_vsync = !self.wants_vsync,
                    Key::Named(NamedKey::Escape) => event_loop.exit(),
                    _ => {}
                }
            }
            WindowEvent::CloseRequested => event_loop.exit(),
            _ => {}
        }
    }
}

struct Graphics {
    gl: glow::Context,
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    _display: DisplayOwner,
    window: Window, // Last, because fields drop in order and the surface needs the window.
}

impl Graphics {
    fn new(event_loop: &ActiveEventLoop) -> Result<Self> {
        let size = LogicalSize::new(640, 360);
        let wanted_window =
            Window::default_attributes().with_title("low_latency").with_inner_size(size);
        let wanted_config = ConfigTemplateBuilder::new().with_alpha_size(0).with_depth_size(0);
        let (window, config) = DisplayBuilder::new()
            .with_window_attributes(Some(wanted_window))
            .build(event_loop, wanted_config, plainest_config)?;
        let window = window.ok_or("cannot open a window")?;
        let display = config.display();
        let _display = DisplayOwner(display.clone());
        let wanted_context =
            ContextAttributesBuilder::new().build(Some(window.window_handle()?.as_raw()));
        let wanted_surface = window.build_surface_attributes(Default::default())?;

        // SAFETY: the window outlives its surface, and the context stays current.
        unsafe {
            let surface = display.create_window_surface(&config, &wanted_surface)?;
            let context =
                display.create_context(&config, &wanted_context)?.make_current(&surface)?;
            let gl =
                glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
            Ok(Self { gl, context, surface, _display, window })
        }
    }

    fn set_vsync(&self, on: bool) -> Result<()> {
        let wait = if on { SwapInterval::Wait(NonZeroU32::MIN) } else { SwapInterval::DontWait };
        Ok(self.surface.set_swap_interval(&self.context, wait)?)
    }

    /// `position` goes from 0 at the left to 1 at the right.
    fn draw(&self, position: f64) {
        self.window.resize_surface(&self.surface, &self.context);
        let size = self.window.inner_size().cast::<i32>();
        let bar_width = size.width / 20;
        let left = (position * f64::from(size.width + bar_width)) as i32 - bar_width;
        let gl = &self.gl;
        // SAFETY: the context is current, and these calls take plain values.
        unsafe {
            gl.clear_color(0.06, 0.07, 0.11, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.enable(glow::SCISSOR_TEST);
            gl.scissor(left, 0, bar_width, size.height);
            gl.clear_color(0.34, 0.71, 0.91, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.disable(glow::SCISSOR_TEST);
            // The pacer times the frame's work, so the GPU's share of it must be over.
            gl.finish();
        }
    }
}

fn plainest_config(configs: Box<dyn Iterator<Item = Config> + '_>) -> Config {
    let plain_colour = glutin::config::ColorBufferType::Rgb { r_size: 8, g_size: 8, b_size: 8 };
    let drawbacks = |config: &Config| {
        let unusual_colour = config.color_buffer_type() != Some(plain_colour);
        (!config.hardware_accelerated(), unusual_colour, config.num_samples(), config.alpha_size())
    };
    configs.min_by_key(drawbacks).expect("the driver has a config")
}

impl Drop for Graphics {
    /// A context that is still current would outlive its display.
    fn drop(&mut self) {
        let _ = self.context.make_not_current_in_place();
    }
}

/// Ends an EGL display. NVIDIA's driver crashes at exit if the connection to Wayland closes first.
struct DisplayOwner(#[allow(dead_code, reason = "read only on Linux")] Display);

impl Drop for DisplayOwner {
    fn drop(&mut self) {
        #[cfg(target_os = "linux")]
        if let Display::Egl(display) = self.0.clone() {
            // SAFETY: its context and surface have been dropped, and nothing else uses it.
            unsafe { display.terminate() }
        }
    }
}
