//! Display times on Wayland, from its `wp_presentation` protocol.

use super::feedback::Feedback;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::time::{ClockId, Timespec, clock_gettime};
use std::time::Duration;
use wayland_backend::client::{Backend, ObjectId};
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::{wl_registry, wl_surface::WlSurface};
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle, WEnum};
use wayland_protocols::wp::presentation_time::client::wp_presentation::{self, WpPresentation};
use wayland_protocols::wp::presentation_time::client::wp_presentation_feedback::{
    Event, Kind, WpPresentationFeedback,
};

/// Being interrupted between the readings of two clocks would shift every time. Of so many tries,
/// the quickest is used.
const CLOCK_TRIES: usize = 3;
const EXPLICIT_SYNC: &str = "wp_linux_drm_syncobj_manager_v1";

pub struct Presentation {
    global: WpPresentation,
    surface: WlSurface,
    /// Our own queue on the window's connection. Whoever reads the connection fills it.
    queue: EventQueue<Inbox>,
    inbox: Inbox,
    offers_explicit_sync: bool,
}

#[derive(Default)]
struct Inbox {
    /// The compositor chooses the clock of its timestamps.
    clock: Option<ClockId>,
    /// Its times are still on that clock.
    feedback: Vec<Feedback>,
    last_timestamp: Duration,
    /// Named just before each frame that was shown.
    monitor: Option<u32>,
}

impl Presentation {
    /// `None` on X11, and if the compositor lacks the protocol. The result points into the window,
    /// so only `DisplayTimes`, which keeps the window for longer, may call this.
    pub(super) fn bind(window: &(impl HasWindowHandle + HasDisplayHandle)) -> Option<Self> {
        let RawDisplayHandle::Wayland(display) = window.display_handle().ok()?.as_raw() else {
            return None;
        };
        let RawWindowHandle::Wayland(handle) = window.window_handle().ok()?.as_raw() else {
            return None;
        };
        // SAFETY: a window's handles are valid for as long as it lives, and it outlives the result.
        let backend = unsafe { Backend::from_foreign_display(display.display.as_ptr().cast()) };
        // SAFETY: the same holds for its surface.
        let surface =
            unsafe { ObjectId::from_ptr(WlSurface::interface(), handle.surface.as_ptr().cast()) };

        let connection = Connection::from_backend(backend);
        let surface = WlSurface::from_id(&connection, surface.ok()?).ok()?;
        let (globals, queue) = registry_queue_init(&connection).ok()?;
        // Only in version 1 does a display with variable refresh have to claim no rate.
        let global = globals.bind(&queue.handle(), 1..=1, ()).ok()?;
        let offers_explicit_sync =
            globals.contents().with_list(|all| all.iter().any(|it| it.interface == EXPLICIT_SYNC));
        Some(Self { global, surface, queue, inbox: Inbox::default(), offers_explicit_sync })
    }

    pub fn offers_explicit_sync(&self) -> bool {
        self.offers_explicit_sync
    }

    /// Asks about the surface's next commit, which the swap makes.
    pub fn ask(&self, frame: u64) {
        self.global.feedback(&self.surface, &self.queue.handle(), frame);
    }

    pub fn read_connection(&self) {
        let Some(reading) = self.queue.prepare_read() else { return };
        // With nothing to read, `read` would wait for any other thread that is about to read.
        let socket = PollFd::from_borrowed_fd(reading.connection_fd(), PollFlags::IN);
        if poll(&mut [socket], Some(&Timespec::default())) == Ok(1) {
            // This fails only with the connection, which the window's own event loop reports.
            let _ = reading.read();
        }
    }

    pub fn receive(&mut self, clock: impl Fn() -> Duration, mut take: impl FnMut(Feedback)) {
        // This fails only with the connection, which the window's own event loop reports.
        let _ = self.queue.dispatch_pending(&mut self.inbox);
        let their_clock = self.inbox.clock;
        for mut feedback in self.inbox.feedback.drain(..) {
            feedback.shown_at =
                feedback.shown_at.and_then(|time| convert(time, their_clock?, &clock));
            take(feedback);
        }
    }
}

/// A time on the compositor's clock, as a time on ours.
fn convert(
    time: Duration,
    their_clock: ClockId,
    our_clock: impl Fn() -> Duration,
) -> Option<Duration> {
    struct Readings {
        ours: Duration,
        theirs: Timespec,
        took: Duration,
    }
    let read_both = |_| {
        let before = our_clock();
        let theirs = clock_gettime(their_clock);
        let ours = our_clock();
        Readings { ours, theirs, took: ours.saturating_sub(before) }
    };
    let now = (0..CLOCK_TRIES).map(read_both).min_by_key(|readings| readings.took)?;
    now.ours.checked_add(time)?.checked_sub(now.theirs.try_into().ok()?)
}

impl Inbox {
    /// Older Hyprland reports a replaced frame as shown, at the time of the frame that replaced it.
    /// Of the frames with one timestamp, only the newest was, unless an older one has been passed on
    /// already. Returns whether `frame` is the one to count.
    fn is_the_one_shown(&mut self, frame: u64, timestamp: Duration) -> bool {
        if timestamp != self.last_timestamp {
            self.last_timestamp = timestamp;
            return true;
        }
        match self.feedback.iter_mut().rfind(|feedback| feedback.shown_at.is_some()) {
            Some(twin) if twin.frame < frame => {
                twin.shown_at = None;
                twin.shares_a_time = true;
                true
            }
            _ => false,
        }
    }
}

impl Dispatch<WpPresentationFeedback, u64> for Inbox {
    fn event(
        inbox: &mut Self,
        _: &WpPresentationFeedback,
        event: Event,
        &frame: &u64,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        match event {
            Event::SyncOutput { output } => inbox.monitor = Some(output.id().protocol_id()),
            Event::Discarded => inbox.feedback.push(Feedback { frame, ..Feedback::default() }),
            Event::Presented { tv_sec_hi, tv_sec_lo, tv_nsec, refresh, flags, .. } => {
                let seconds = u64::from(tv_sec_hi) << 32 | u64::from(tv_sec_lo);
                let timestamp = Duration::new(seconds, tv_nsec.min(999_999_999));
                let shown_at = inbox.is_the_one_shown(frame, timestamp).then_some(timestamp);
                inbox.feedback.push(Feedback {
                    frame,
                    shown_at,
                    shares_a_time: shown_at.is_none(),
                    refresh: (refresh > 0).then(|| Duration::from_nanos(refresh.into())),
                    monitor: inbox.monitor,
                    synced: matches!(flags, WEnum::Value(kind) if kind.contains(Kind::Vsync)),
                });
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

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::net::UnixStream;
    use wayland_client::protocol::wl_output::WlOutput;

    #[test]
    fn a_shown_frame_has_its_monitor_and_is_synced_only_if_its_flags_say_so() {
        let (socket, _compositor) = UnixStream::pair().unwrap();
        let connection = Connection::from_socket(socket).unwrap();
        let queue = connection.new_event_queue::<Inbox>().handle();
        let feedback = WpPresentationFeedback::inert(connection.backend().downgrade());
        let output = WlOutput::inert(connection.backend().downgrade());
        let monitor = output.id().protocol_id();
        let presented = |tv_sec_lo, flags| Event::Presented {
            tv_sec_hi: 0,
            tv_sec_lo,
            tv_nsec: 0,
            refresh: 0,
            seq_hi: 0,
            seq_lo: 0,
            flags: WEnum::Value(flags),
        };

        let mut inbox = Inbox::default();
        for event in [
            presented(1, Kind::HwClock),
            Event::SyncOutput { output },
            presented(2, Kind::HwClock | Kind::Vsync),
        ] {
            Inbox::event(&mut inbox, &feedback, event, &0, &connection, &queue);
        }
        let taken: Vec<_> = inbox.feedback.iter().map(|it| (it.monitor, it.synced)).collect();
        assert_eq!(taken, [(None, false), (Some(monitor), true)]);
    }
}
