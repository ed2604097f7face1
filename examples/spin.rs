//! The whole demo in one file: a lit model that spins at the same speed at any frame rate.
//!
//! Run it with `cargo run --release --example spin`. Plus and minus change the speed, Space stops
//! and starts it, V turns vsync off and on, and Esc quits. The title shows the frame rate.

use glow::HasContext;
use glutin::config::ConfigTemplateBuilder;
use glutin::context::{ContextApi, ContextAttributesBuilder, PossiblyCurrentContext, Version};
use glutin::surface::{Surface, SwapInterval, WindowSurface};
use glutin::{display::GetGlDisplay, prelude::*};
use glutin_winit::{DisplayBuilder, GlWindow};
use judder::GameClock;
use nalgebra::{Matrix4, Vector3};
use sdl2::sys::{SDL_GetPerformanceCounter, SDL_GetPerformanceFrequency};
use std::f32::consts::TAU;
use std::num::{NonZeroU32, NonZeroU64};
use std::time::Duration;
use winit::application::ApplicationHandler;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowId};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

struct Demo {
    graphics: Option<Graphics>,
    clock: GameClock,
    angle: f32, // degrees
    speed: f32, // degrees a second
    vsync: bool,
    title_due: Duration,
}

fn main() -> Result<()> {
    let (clock, title_due) = (GameClock::new(), Duration::ZERO);
    let mut demo = Demo { graphics: None, clock, angle: 0.0, speed: 90.0, vsync: true, title_due };
    Ok(EventLoop::new()?.run_app(&mut demo)?)
}

fn read_counter() -> Duration {
    // SAFETY: both functions may be called at any time, even before SDL is initialised.
    let (ticks, hertz) = unsafe { (SDL_GetPerformanceCounter(), SDL_GetPerformanceFrequency()) };
    judder::ticks_to_duration(ticks, NonZeroU64::new(hertz).expect("the counter runs"))
}

impl Demo {
    fn frame(&mut self) -> Result<()> {
        let Some(graphics) = &self.graphics else { return Ok(()) };

        // Read the counter once a frame. The clock turns the readings into a step and a rate.
        let now = read_counter();
        self.clock.tick(now);

        // Scaling by the step is what makes the speed the same on every machine.
        self.angle = (self.angle + self.speed * self.clock.step_secs()).rem_euclid(360.0);

        // A title is slow to write on some desktops, so it is not written every frame.
        if let Some(fps) = self.clock.fps()
            && now >= self.title_due
        {
            let (vsync, speed) = (if self.vsync { "on" } else { "off" }, self.speed);
            graphics.window.set_title(&format!("spin | {fps:.1} FPS | vsync {vsync} | {speed}°/s"));
            self.title_due = now + Duration::from_millis(500);
        }

        graphics.draw(self.angle);
        graphics.surface.swap_buffers(&graphics.context)?; // With vsync, the wait is here.
        graphics.window.request_redraw();
        Ok(())
    }

    fn key(&mut self, event: &KeyEvent, event_loop: &ActiveEventLoop) {
        match event.logical_key.as_ref() {
            _ if !event.state.is_pressed() => {}
            // A press is an event, not a length of time, so it is not scaled by the step.
            Key::Character("+" | "=") => self.speed += 15.0,
            Key::Character("-") => self.speed -= 15.0,
            _ if event.repeat => {}
            Key::Named(NamedKey::Space) => self.clock.set_paused(!self.clock.is_paused()),
            Key::Character("v" | "V") => self.set_vsync(!self.vsync),
            Key::Named(NamedKey::Escape) => event_loop.exit(),
            _ => {}
        }
    }

    fn set_vsync(&mut self, on: bool) {
        let Some(Graphics { surface, context, .. }) = &self.graphics else { return };
        let wait = if on { SwapInterval::Wait(NonZeroU32::MIN) } else { SwapInterval::DontWait };
        match surface.set_swap_interval(context, wait) {
            Ok(()) => self.vsync = on,
            Err(error) => eprintln!("The driver refuses to set vsync: {error}"),
        }
    }
}

impl ApplicationHandler for Demo {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.graphics = Some(Graphics::new(event_loop).unwrap_or_else(|error| fail(&*error)));
        self.set_vsync(self.vsync);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::RedrawRequested => self.frame().unwrap_or_else(|error| fail(&*error)),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                self.key(&event, event_loop);
            }
            WindowEvent::Resized(_) => {
                if let Some(Graphics { window, surface, context, .. }) = &self.graphics {
                    window.resize_surface(surface, context);
                }
            }
            WindowEvent::CloseRequested => event_loop.exit(),
            _ => {}
        }
    }

    /// The graphics must go before the event loop closes its connection to the display.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.graphics = None;
    }
}

fn fail(error: &dyn std::error::Error) -> ! {
    eprintln!("error: {error}");
    std::process::exit(1)
}

// The timing ends here. The rest is ordinary OpenGL: a window, a ring, and a light.

const VERTEX_SHADER: &str = "#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
uniform mat4 model, camera;
out vec3 facing, colour;
void main() {
    facing = mat3(model) * normal;
    colour = 0.6 + 0.4 * cos(atan(position.y, position.x) + vec3(0.0, 2.1, 4.2));
    gl_Position = camera * model * vec4(position, 1.0);
}";

const FRAGMENT_SHADER: &str = "#version 330 core
in vec3 facing, colour;
out vec4 pixel;
void main() {
    float light = max(dot(normalize(facing), normalize(vec3(-0.4, 0.6, 0.7))), 0.0);
    pixel = vec4(colour * (0.2 + 0.8 * light), 1.0);
}";

const SEGMENTS: u16 = 48;

/// A torus, as a position and a normal for each vertex and three indices for each triangle.
fn ring() -> (Vec<[[f32; 3]; 2]>, Vec<u16>) {
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    let radians = |segment: u16| TAU * f32::from(segment) / f32::from(SEGMENTS);
    let index = |around: u16, across: u16| around % SEGMENTS * SEGMENTS + across % SEGMENTS;
    for around in 0..SEGMENTS {
        let outwards = Vector3::new(radians(around).cos(), radians(around).sin(), 0.0);
        for across in 0..SEGMENTS {
            let normal = outwards * radians(across).cos() + Vector3::z() * radians(across).sin();
            vertices.push([(outwards + 0.35 * normal).into(), normal.into()]);
            for (right, up) in [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)] {
                indices.push(index(around + right, across + up));
            }
        }
    }
    (vertices, indices)
}

struct Graphics {
    gl: glow::Context,
    program: glow::Program,
    index_count: i32,
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    window: Window, // Last, because fields drop in order and the surface needs the window.
}

impl Graphics {
    fn new(event_loop: &ActiveEventLoop) -> Result<Self> {
        let (window, config) = DisplayBuilder::new()
            .with_window_attributes(Some(Window::default_attributes().with_title("spin")))
            .build(event_loop, ConfigTemplateBuilder::new(), |mut configs| {
                configs.next().expect("the driver has a pixel format")
            })?;
        let window = window.ok_or("cannot open a window")?;
        let wanted_context = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
            .build(Some(window.window_handle()?.as_raw()));
        let wanted_surface = window.build_surface_attributes(Default::default())?;
        let (display, (vertices, indices)) = (config.display(), ring());

        // SAFETY: the window outlives its surface, and the context is current for every GL call.
        unsafe {
            let surface = display.create_window_surface(&config, &wanted_surface)?;
            let context = display.create_context(&config, &wanted_context)?;
            let context = context.make_current(&surface)?;
            let gl = glow::Context::from_loader_function_cstr(|it| display.get_proc_address(it));

            let program = gl.create_program()?;
            let stages = [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER];
            for (stage, source) in stages.into_iter().zip([VERTEX_SHADER, FRAGMENT_SHADER]) {
                let shader = gl.create_shader(stage)?;
                gl.shader_source(shader, source);
                gl.compile_shader(shader);
                gl.attach_shader(program, shader);
            }
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(gl.get_program_info_log(program).into());
            }
            gl.use_program(Some(program));
            gl.bind_vertex_array(Some(gl.create_vertex_array()?));
            for (target, bytes) in [
                (glow::ARRAY_BUFFER, bytemuck::cast_slice(&vertices)),
                (glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&indices)),
            ] {
                gl.bind_buffer(target, Some(gl.create_buffer()?));
                gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
            }
            for (location, offset) in [(0, 0), (1, 12)] {
                gl.enable_vertex_attrib_array(location);
                gl.vertex_attrib_pointer_f32(location, 3, glow::FLOAT, false, 24, offset);
            }
            gl.enable(glow::DEPTH_TEST);
            gl.clear_color(0.06, 0.07, 0.11, 1.0);
            Ok(Self { gl, program, index_count: indices.len() as i32, context, surface, window })
        }
    }

    fn draw(&self, degrees: f32) {
        let (gl, size) = (&self.gl, self.window.inner_size());
        let aspect = size.width.max(1) as f32 / size.height.max(1) as f32;
        let camera = Matrix4::new_perspective(aspect, 0.7, 1.0, 10.0)
            * Matrix4::new_translation(&Vector3::new(0.0, 0.0, -5.0));
        let model = Matrix4::from_euler_angles(0.6, degrees.to_radians(), 0.0);
        // SAFETY: the context is current, and `index_count` indices were uploaded.
        unsafe {
            for (name, matrix) in [("camera", camera), ("model", model)] {
                let location = gl.get_uniform_location(self.program, name);
                gl.uniform_matrix_4_f32_slice(location.as_ref(), false, matrix.as_slice());
            }
            gl.viewport(0, 0, size.width as i32, size.height as i32);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            gl.draw_elements(glow::TRIANGLES, self.index_count, glow::UNSIGNED_SHORT, 0);
        }
    }
}
