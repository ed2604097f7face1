//! Display times on Wayland, from `wp_presentation`. Nothing here ever waits for one.

use super::{Feedback, FrameId, clock};
use crate::frames::DisplayClaim;
use rustix::time::{ClockId, clock_gettime};
use std::time::Duration;
use wayland_backend::client::{Backend, ObjectId};
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::{wl_registry, wl_surface::WlSurface};
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle, WEnum};
use wayland_protocols::wp::presentation_time::client::wp_presentation::{self, WpPresentation};
use wayland_protocols::wp::presentation_time::client::wp_presentation_feedback::{
    Event, Kind, WpPresentationFeedback,
};
use winit::raw_window_handle::{
    HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle,
};
use winit::window::Window;

pub struct Presentation {
    global: WpPresentation,
    surface: WlSurface,
    /// Our own queue on winit's connection. Pumping winit's events fills it.
    queue: EventQueue<Inbox>,
    inbox: Inbox,
}

#[derive(Default)]
struct Inbox {
    /// The compositor chooses the clock of its timestamps.
    clock: Option<ClockId>,
    feedback: Vec<Feedback>,
    last_timestamp: Duration,
}

impl Presentation {
    /// `None` on X11, and if the compositor lacks the protocol.
    ///
    /// # Safety
    /// The window and its event loop must outlive the result.
    pub unsafe fn bind(window: &Window) -> Option<Self> {
        let (RawDisplayHandle::Wayland(display), RawWindowHandle::Wayland(handle)) =
            (window.display_handle().ok()?.as_raw(), window.window_handle().ok()?.as_raw())
        else {
            return None;
        };
        // SAFETY: both pointers are winit's, and live by the caller's promise.
        let (backend, surface) = unsafe {
            let surface =
                ObjectId::from_ptr(WlSurface::interface(), handle.surface.as_ptr().cast());
            (Backend::from_foreign_display(display.display.as_ptr().cast()), surface.ok()?)
        };
        let connection = Connection::from_backend(backend);
        let (globals, queue) = registry_queue_init(&connection).ok()?;
        let global = globals.bind(&queue.handle(), 1..=1, ()).ok()?;
        let surface = WlSurface::from_id(&connection, surface).ok()?;
        Some(Self { global, surface, queue, inbox: Inbox::default() })
    }

    /// Asks about the surface's next commit, which the swap makes.
    pub fn ask(&self, frame: FrameId) {
        self.global.feedback(&self.surface, &self.queue.handle(), frame);
    }

    pub fn take(&mut self) -> impl Iterator<Item = Feedback> {
        // This fails only with the connection, which winit reports.
        let _ = self.queue.dispatch_pending(&mut self.inbox);
        self.inbox.feedback.drain(..)
    }
}

/// A time on the compositor's clock, as a time on SDL's counter.
fn by_counter(time: Duration, their_clock: ClockId) -> Option<Duration> {
    // Being interrupted between the readings would shift the result, so the closest pair is used.
    let read_both = |_| {
        let (before, theirs, after) = (clock::now(), clock_gettime(their_clock), clock::now());
        (after - before, after, theirs)
    };
    let (_, ours, theirs) = (0..3).map(read_both).min_by_key(|(gap, ..)| *gap)?;
    ours.checked_add(time)?.checked_sub(theirs.try_into().ok()?)
}

impl Dispatch<WpPresentationFeedback, FrameId> for Inbox {
    fn event(
        inbox: &mut Self,
        _: &WpPresentationFeedback,
        event: Event,
        &frame: &FrameId,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        match event {
            Event::Discarded => inbox.feedback.push(Feedback { frame, ..Feedback::default() }),
            Event::Presented { tv_sec_hi, tv_sec_lo, tv_nsec, refresh, flags, .. } => {
                let seconds = u64::from(tv_sec_hi) << 32 | u64::from(tv_sec_lo);
                let time = Duration::new(seconds, tv_nsec.min(999_999_999));
                let claim = DisplayClaim {
                    period: (refresh > 0).then(|| Duration::from_nanos(refresh.into())),
                    synced: matches!(flags, WEnum::Value(kind) if kind.contains(Kind::Vsync)),
                };
                let mut shown_at = inbox.clock.and_then(|clock| by_counter(time, clock));
                // Older Hyprland reports a replaced frame as shown, at the time of the frame that
                // replaced it. Of the frames with one timestamp, only the newest was.
                if time == std::mem::replace(&mut inbox.last_timestamp, time) {
                    let twin = inbox.feedback.iter_mut().rfind(|it| it.shown_at.is_some());
                    shown_at = twin.filter(|it| it.frame < frame).and_then(|it| it.shown_at.take());
                }
                inbox.feedback.push(Feedback { frame, shown_at, claim });
            }
            _ => {}
        }
    }
}

impl Dispatch<WpPresentation, ()> for Inbox {
    fn event(
        inbox: &mut Self,
        _: &WpPresentation,
        event: wp_presentation::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wp_presentation::Event::ClockId { clk_id } = event {
            inbox.clock = ClockId::try_from(clk_id as i32).ok();
        }
    }
}

impl Dispatch<wl_registry::WlRegistry, GlobalListContents> for Inbox {
    fn event(
        _: &mut Self,
        _: &wl_registry::WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}
