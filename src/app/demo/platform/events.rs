//! From winit's events to ours, and to what we know of the window.

use super::surface::{Event, SurfaceInfo};
use crate::demo::render::Size;
use winit::application::ApplicationHandler;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{ModifiersState, NamedKey};
use winit::window::WindowId;

/// How far a touchpad scrolls for one notch of a wheel.
const POINTS_PER_NOTCH: f64 = 40.0;

#[derive(Default)]
pub struct Events {
    pub queue: Vec<Event>,
    pub info: SurfaceInfo,
    pub scale: f64,
    /// Whether the size was given in pixels, and so must not follow the desktop's scale.
    pub keep_pixels: bool,
    /// Whether the window may now be on another monitor.
    pub has_moved: bool,
    modifiers: ModifiersState,
    cursor: Option<PhysicalPosition<f64>>,
    dragging: bool,
}

/// KDE can leave `Xft.dpi: 0` behind on X11, which winit passes on as a scale of zero.
pub fn usable_scale(scale: f64) -> f64 {
    if winit::dpi::validate_scale_factor(scale) { scale } else { 1.0 }
}

impl Events {
    fn key(&self, event: KeyEvent, synthetic: bool) -> Option<Event> {
        let KeyEvent { logical_key: key, physical_key: physical, repeat, state, .. } = event;
        if !state.is_pressed() {
            return Some(Event::Release(physical));
        }
        if cfg!(target_os = "macos") && self.modifiers.super_key() && key == *"q" {
            return Some(Event::Quit);
        }
        // Games fill the screen on Alt+Enter. No other key of ours has a modifier.
        if !synthetic && self.modifiers == ModifiersState::ALT && key == NamedKey::Enter {
            return Some(Event::Press { key: NamedKey::F11.into(), physical, repeat });
        }
        // A synthetic press is a key that was already down when focus came. Shortcuts such as
        // Alt+Tab are the desktop's.
        let is_ours = !synthetic && (self.modifiers - ModifiersState::SHIFT).is_empty();
        is_ours.then_some(Event::Press { key, physical, repeat })
    }

    fn translate(&mut self, event: WindowEvent) -> Option<Event> {
        let points = |pixels: f64| (pixels / self.scale) as f32;
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return Some(Event::Quit),
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                return self.key(event, is_synthetic);
            }
            WindowEvent::Focused(false) => {
                self.dragging = false;
                return Some(Event::FocusLost);
            }
            WindowEvent::DroppedFile(path) => return Some(Event::FileDropped(path)),
            WindowEvent::CursorMoved { position: to, .. } => {
                self.queue.push(Event::Pointer([to.x as f32, to.y as f32]));
                let from = self.cursor.replace(to).filter(|_| self.dragging)?;
                return Some(Event::Drag([to.x - from.x, to.y - from.y].map(points)));
            }
            WindowEvent::MouseWheel { delta, .. } => {
                return Some(Event::Wheel(match delta {
                    MouseScrollDelta::LineDelta(_, notches) => notches,
                    MouseScrollDelta::PixelDelta(by) => points(by.y / POINTS_PER_NOTCH),
                }));
            }
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                self.dragging = state.is_pressed();
            }
            WindowEvent::Moved(_) => self.has_moved = true,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Resized(PhysicalSize { width: width @ 1.., height: height @ 1.. }) => {
                self.info.size = Size { width, height };
            }
            WindowEvent::ScaleFactorChanged { scale_factor, mut inner_size_writer } => {
                self.scale = usable_scale(scale_factor);
                if self.keep_pixels {
                    let Size { width, height } = self.info.size;
                    // This fails only once the event is over.
                    let _ = inner_size_writer.request_inner_size(PhysicalSize::new(width, height));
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
        crate::stop::hand_over(None);
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let event = self.translate(event);
        self.queue.extend(event);
    }
}
