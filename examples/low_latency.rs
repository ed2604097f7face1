//! Low latency in a game on winit's `run_app`, with `WindowPacer` and `GameClock`. One bar glides by
//! game time, and the other follows the mouse, so that you can feel the latency.
//!
//! Run it with `cargo run --release --example low_latency`. V goes through the three `Mode`s, C sets a
//! cap, and Esc quits. While it is paced, the title shows the time from a frame's start to the screen.
//! Only Wayland tells when a frame is shown, so elsewhere it always runs on vsync.
//!
//! After `--`, `--vsync` or `--notify` starts in another mode, and `--work MS` makes it a heavier game.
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
use judder::{FramePlan, GameClock, WindowPacer};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowId};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const CROSSINGS_A_SECOND: f64 = 0.5;
const CAP: f64 = 30.0;
/// A figure that changed every frame could not be read.
const TITLE_EVERY: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// The pacer takes the place of vsync.
    Paced,
    Vsync,
    /// On Wayland, `pre_present_notify` has winit hold the next redraw until this frame is shown.
    VsyncWithNotify,
}

struct Game {
    pacer: WindowPacer<Arc<Window>>,
    /// From the wait, for the redraw that follows it.
    plan: FramePlan,
    clock: GameClock,
    mode: Mode,
    work: Duration,
    /// From 0 at the left to 1 at the right.
    glide: f64,
    mouse_x: f64,
    title: Title,
    graphics: Graphics,
}

impl Game {
    fn new(event_loop: &ActiveEventLoop, options: Options) -> Result<Self> {
        let graphics = Graphics::new(event_loop)?;
        let mut game = Self {
            pacer: WindowPacer::new(graphics.window.clone()),
            plan: FramePlan::default(),
            clock: GameClock::new(),
            mode: options.mode,
            work: options.work,
            glide: 0.0,
            mouse_x: 0.0,
            title: Title::new(),
            graphics,
        };
        game.set_mode(options.mode)?;
        Ok(game)
    }

    /// Exactly one of the pacer and vsync is on.
    fn set_mode(&mut self, wanted: Mode) -> Result<()> {
        self.mode = if self.pacer.has_display_times() { wanted } else { Mode::Vsync };
        self.pacer.set_low_latency(self.mode == Mode::Paced);
        self.graphics.set_vsync(self.mode != Mode::Paced)
    }

    /// For `about_to_wait`. winit delivers input after this and before the redraw, so that the input
    /// is as fresh as it can be. A wait inside the redraw would make it a refresh older.
    fn wait(&mut self) {
        self.plan = self.pacer.wait_for_frame();
        self.graphics.window.request_redraw();
    }

    /// For `RedrawRequested`.
    fn redraw(&mut self) -> Result<()> {
        self.clock.tick_with_plan(&self.plan);
        self.glide = (self.glide + CROSSINGS_A_SECOND * self.clock.step().as_secs_f64()).fract();
        work_for(self.work);
        self.graphics.draw(self.glide, self.mouse_x);

        self.pacer.before_swap();
        // Never with the pacer, which must start a heavy frame before the last one is shown.
        if self.mode == Mode::VsyncWithNotify {
            self.graphics.window.pre_present_notify();
        }
        self.graphics.surface.swap_buffers(&self.graphics.context)?;

        self.title.count_frame(&self.graphics.window, self.mode, &self.pacer);
        Ok(())
    }

    fn press(&mut self, key: &str) -> Result<()> {
        match key {
            "v" | "V" => self.set_mode(match self.mode {
                Mode::Paced => Mode::Vsync,
                Mode::Vsync => Mode::VsyncWithNotify,
                Mode::VsyncWithNotify => Mode::Paced,
            })?,
            "c" | "C" => {
                self.pacer.set_cap(if self.pacer.cap().is_none() { Some(CAP) } else { None })
            }
            _ => {}
        }
        Ok(())
    }

    fn handle(&mut self, event: WindowEvent, event_loop: &ActiveEventLoop) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => self.redraw()?,
            WindowEvent::CursorMoved { position, .. } => self.mouse_x = position.x,
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                match event.logical_key.as_ref() {
                    _ if !event.state.is_pressed() || event.repeat => {}
                    Key::Character(key) => self.press(key)?,
                    Key::Named(NamedKey::Escape) => event_loop.exit(),
                    _ => {}
                }
            }
            WindowEvent::CloseRequested => event_loop.exit(),
            _ => {}
        }
        Ok(())
    }
}

struct App {
    options: Options,
    /// `None` until winit allows a window.
    game: Option<Game>,
    outcome: Result<()>,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match Game::new(event_loop, self.options) {
            Ok(game) => self.game = Some(game),
            Err(error) => self.fail(event_loop, error),
        }
    }

    fn about_to_wait(&mut self, _: &ActiveEventLoop) {
        if let Some(game) = &mut self.game {
            game.wait();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(game) = &mut self.game
            && let Err(error) = game.handle(event, event_loop)
        {
            self.fail(event_loop, error);
        }
    }

    /// The window must close before its connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.game = None;
    }
}

impl App {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: Box<dyn std::error::Error>) {
        self.outcome = Err(error);
        event_loop.exit();
    }
}

fn main() -> Result<()> {
    let mut app = App { options: Options::parse()?, game: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

// The pacing ends here. The rest is the options, a title, and ordinary OpenGL.

#[derive(Clone, Copy)]
struct Options {
    mode: Mode,
    work: Duration,
}

impl Options {
    fn parse() -> Result<Self> {
        let mut options = Self { mode: Mode::Paced, work: Duration::ZERO };
        let mut arguments = std::env::args().skip(1);
        while let Some(argument) = arguments.next() {
            match argument.as_str() {
                "--vsync" => options.mode = Mode::Vsync,
                "--notify" => options.mode = Mode::VsyncWithNotify,
                "--work" => {
                    let millis = arguments.next().and_then(|text| text.parse().ok());
                    options.work =
                        Duration::from_millis(millis.ok_or("--work needs whole milliseconds")?);
                }
                _ => return Err("the options are --vsync, --notify and --work MS".into()),
            }
        }
        Ok(options)
    }
}

/// Stands in for a game's own work.
fn work_for(time: Duration) {
    let start = Instant::now();
    while start.elapsed() < time {}
}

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

    fn count_frame(&mut self, window: &Window, mode: Mode, pacer: &WindowPacer<Arc<Window>>) {
        self.frames += 1;
        self.latencies.extend(pacer.latency());
        if self.since.elapsed() < TITLE_EVERY {
            return;
        }
        let mode = match mode {
            Mode::Paced => "paced",
            Mode::Vsync => "vsync",
            Mode::VsyncWithNotify => "vsync with notify",
        };
        let cap = pacer.cap().map_or(String::new(), |fps| format!(", cap {fps}"));
        let fps = f64::from(self.frames) / self.since.elapsed().as_secs_f64();
        self.latencies.sort();
        let latency = match self.latencies.get(self.latencies.len() / 2) {
            Some(median) => format!("latency {:.1} ms", 1e3 * median.as_secs_f64()),
            // On vsync, the pacer cannot tell when a frame really starts.
            None if pacer.has_display_times() => "latency unknown".into(),
            None => "no display times".into(),
        };
        window.set_title(&format!(
            "low_latency | {mode}{cap} | {fps:.1} FPS | {latency} | V mode, C cap"
        ));
        *self = Self::new();
    }
}

struct Graphics {
    gl: glow::Context,
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    _display: DisplayOwner,
    window: Arc<Window>, // Last, because fields drop in order and the surface needs the window.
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
            Ok(Self { gl, context, surface, _display, window: Arc::new(window) })
        }
    }

    fn set_vsync(&self, on: bool) -> Result<()> {
        let wait = if on { SwapInterval::Wait(NonZeroU32::MIN) } else { SwapInterval::DontWait };
        Ok(self.surface.set_swap_interval(&self.context, wait)?)
    }

    /// The mouse's bar is in the top half of the window, and the gliding one under it.
    fn draw(&self, glide: f64, mouse_x: f64) {
        self.window.resize_surface(&self.surface, &self.context);
        let size = self.window.inner_size().cast::<i32>();
        let bar_width = size.width / 20;
        let half = size.height / 2;
        let glide_x = (glide * f64::from(size.width + bar_width)) as i32 - bar_width;
        self.fill([0, 0, size.width, size.height], [0.06, 0.07, 0.11]);
        self.fill([glide_x, 0, bar_width, half], [0.34, 0.71, 0.91]);
        self.fill([mouse_x as i32, half, bar_width, size.height - half], [0.9, 0.62, 0.0]);
        // The pacer times the frame's work, so the GPU's share of it must be over.
        // SAFETY: the context is current.
        unsafe { self.gl.finish() }
    }

    fn fill(&self, [left, bottom, width, height]: [i32; 4], [red, green, blue]: [f32; 3]) {
        // SAFETY: the context is current, and these calls take plain values.
        unsafe {
            self.gl.enable(glow::SCISSOR_TEST);
            self.gl.scissor(left, bottom, width, height);
            self.gl.clear_color(red, green, blue, 1.0);
            self.gl.clear(glow::COLOR_BUFFER_BIT);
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
