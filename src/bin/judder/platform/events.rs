//! From winit's events to inputs, and to what we know of the window.

use super::keyboard::Keyboard;
use crate::input::Input;
use crate::render::Size;
use winit::application::ApplicationHandler;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{Key, ModifiersState};
use winit::window::WindowId;

/// How far a touchpad scrolls for one notch of a wheel.
const POINTS_PER_NOTCH: f64 = 40.0;

pub struct Events {
    pub inputs: Vec<Input>,
    pub size: Size,
    pub scale: f64,
    /// The window may be on another display now.
    pub moved: bool,
    pub covered: bool,
    /// Whether the size was given in pixels, and so must not follow the desktop's scale.
    keep_pixels: bool,
    keyboard: Keyboard,
    modifiers: ModifiersState,
    cursor: Option<PhysicalPosition<f64>>,
    dragging: bool,
}

impl Events {
    pub fn new(size: PhysicalSize<u32>, scale: f64, keep_pixels: bool) -> Self {
        Self {
            keep_pixels,
            inputs: Vec::new(),
            size: Size { width: size.width.max(1), height: size.height.max(1) },
            scale,
            moved: true,
            covered: false,
            keyboard: Keyboard::default(),
            modifiers: ModifiersState::empty(),
            cursor: None,
            dragging: false,
        }
    }

    fn key(&mut self, event: &KeyEvent, synthetic: bool) -> Option<Input> {
        if !event.state.is_pressed() {
            return Some(self.keyboard.release(event.physical_key));
        }
        let is_q = event.logical_key.as_ref() == Key::Character("q");
        if cfg!(target_os = "macos") && self.modifiers.super_key() && is_q {
            return Some(Input::Quit);
        }
        // A synthetic press is a key that was already down when focus came. Shortcuts such as
        // Alt+Tab are the desktop's.
        if synthetic || !(self.modifiers - ModifiersState::SHIFT).is_empty() {
            return None;
        }
        self.keyboard.press(event.logical_key.as_ref(), event.physical_key, event.repeat)
    }

    fn drag_to(&mut self, to: PhysicalPosition<f64>) -> Option<Input> {
        let from = self.cursor.replace(to).filter(|_| self.dragging)?;
        let points = |pixels: f64| (pixels / self.scale) as f32;
        Some(Input::Orbit { right: points(to.x - from.x), down: points(to.y - from.y) })
    }

    fn translate(&mut self, event: WindowEvent) -> Option<Input> {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return Some(Input::Quit),
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                return self.key(&event, is_synthetic);
            }
            WindowEvent::Focused(false) => {
                self.dragging = false;
                return Some(self.keyboard.release_all());
            }
            WindowEvent::DroppedFile(path) => return Some(Input::Open(path)),
            WindowEvent::CursorMoved { position, .. } => {
                self.inputs.push(Input::Point([position.x as f32, position.y as f32]));
                return self.drag_to(position);
            }
            WindowEvent::MouseWheel { delta, .. } => {
                return Some(Input::Zoom(match delta {
                    MouseScrollDelta::LineDelta(_, notches) => notches,
                    MouseScrollDelta::PixelDelta(by) => {
                        (by.y / self.scale / POINTS_PER_NOTCH) as f32
                    }
                }));
            }
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                self.dragging = state.is_pressed();
            }
            WindowEvent::Occluded(covered) => self.covered = covered,
            WindowEvent::Moved(_) => self.moved = true,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            // A minimised window has no size on Windows.
            WindowEvent::Resized(PhysicalSize { width: width @ 1.., height: height @ 1.. }) => {
                self.size = Size { width, height };
            }
            WindowEvent::ScaleFactorChanged { scale_factor, mut inner_size_writer } => {
                self.scale = scale_factor;
                if self.keep_pixels {
                    let size = PhysicalSize::new(self.size.width, self.size.height);
                    // This fails only once the event is over.
                    let _ = inner_size_writer.request_inner_size(size);
                }
            }
            _ => {}
        }
        None
    }
}

impl ApplicationHandler for Events {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    /// Quit in the Dock ends the process as soon as this returns.
    #[cfg(target_os = "macos")]
    fn exiting(&mut self, _: &ActiveEventLoop) {
        super::stop::hand_over(None);
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let input = self.translate(event);
        self.inputs.extend(input);
    }
}
