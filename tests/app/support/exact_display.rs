//! A Wayland display that draws nothing and keeps perfect time, however busy the machine is.

#[path = "mouse.rs"]
mod mouse;

use mouse::Mouse;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::time::{ClockId, clock_gettime};
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::JoinHandle;
use std::time::Duration;
use wayland_protocols::wp::presentation_time::server::wp_presentation::WpPresentation;
use wayland_protocols::xdg::decoration::zv1::server::zxdg_decoration_manager_v1::ZxdgDecorationManagerV1;
use wayland_protocols::xdg::shell::server::xdg_wm_base::XdgWmBase;
use wayland_server::backend::protocol::Argument::{self, Fixed, Int, Object, Uint};
use wayland_server::backend::protocol::Message;
use wayland_server::backend::{
    Backend, ClientId, GlobalHandler, GlobalId, Handle, ObjectData, ObjectId,
};
use wayland_server::protocol::{wl_compositor, wl_output, wl_seat, wl_shm, wl_subcompositor};
use wayland_server::{ListeningSocket, Resource};

const SECOND: i64 = 1_000_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Panel {
    /// The top rate, under variable refresh.
    pub hertz: f64,
    pub variable_down_to: Option<f64>,
    pub reported_hertz: Option<f64>,
    /// The rate that each frame's feedback claims, if not the true one. Zero is no claim.
    pub claimed_hertz: Option<f64>,
    /// A frame must come this long before its refresh.
    pub latch_ms: i64,
    /// Whether a replaced frame is reported as shown, with the frame that replaced it.
    pub never_discards: bool,
    /// Whether every frame is reported as discarded, as on a headless sway 1.7.
    pub always_discards: bool,
    /// How long after a refresh its feedback and frame callbacks come.
    pub late_ms: i64,
    pub clock: ClockId,
    pub feedback: bool,
    /// If not, the client has to draw its own title bar, as on GNOME.
    pub decorates: bool,
    pub has_mouse: bool,
}

impl Panel {
    pub const FIXED_60: Self = Self {
        hertz: 60.0,
        variable_down_to: None,
        reported_hertz: None,
        claimed_hertz: None,
        latch_ms: 4,
        never_discards: false,
        always_discards: false,
        late_ms: 0,
        clock: ClockId::Monotonic,
        feedback: true,
        decorates: true,
        has_mouse: false,
    };
    pub const VARIABLE: Self =
        Self { hertz: 144.0, variable_down_to: Some(48.0), ..Self::FIXED_60 };

    /// Runs `client` with the display at `socket`. Also returns each commit of a picture and when
    /// it was shown, in nanoseconds.
    pub fn serve<T>(self, socket: &Path, client: impl FnOnce() -> T) -> (T, Vec<Commit>) {
        let socket = ListeningSocket::bind_absolute(socket.into()).unwrap();
        let done = Arc::new(AtomicBool::new(false));
        let stop = done.clone();
        let server: JoinHandle<_> = std::thread::spawn(move || self.run(&socket, &stop));
        let result = client();
        done.store(true, Relaxed);
        (result, server.join().unwrap())
    }

    fn run(self, socket: &ListeningSocket, stop: &AtomicBool) -> Vec<Commit> {
        let mut backend = Backend::<Display>::new().unwrap();
        let handle = backend.handle();
        let globals = [
            (wl_compositor::WlCompositor::interface(), 4),
            (wl_subcompositor::WlSubcompositor::interface(), 1),
            (wl_shm::WlShm::interface(), 1),
            (wl_output::WlOutput::interface(), 3),
            (XdgWmBase::interface(), 2),
        ];
        let presentation = self.feedback.then_some((WpPresentation::interface(), 1));
        let decoration = self.decorates.then_some((ZxdgDecorationManagerV1::interface(), 1));
        let seat = self.has_mouse.then_some((wl_seat::WlSeat::interface(), 5));
        for (interface, version) in
            globals.into_iter().chain(presentation).chain(decoration).chain(seat)
        {
            handle.create_global::<Display>(interface, version, Arc::new(Anything));
        }
        let mut display =
            Display { panel: self, handle, last_refresh: now(), state: State::default() };
        while !stop.load(Relaxed) {
            let due = [display.catch_up(now()), display.move_mouse()].into_iter().flatten().min();
            let wait = due.map_or(SECOND / 50, |due| (due - now()).max(0));
            let _ = backend.flush(None);
            let sources = [socket.as_fd(), backend.poll_fd()];
            let timeout = Duration::from_nanos(wait as u64).try_into().unwrap();
            let _ = poll(
                &mut sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)),
                Some(&timeout),
            );
            if let Some(stream) = socket.accept().unwrap() {
                display.handle.insert_client(stream, Arc::new(())).unwrap();
            }
            let _ = backend.dispatch_all_clients(&mut display);
        }
        display.catch_up(now() + SECOND);
        display.state.record.sort_by_key(|commit| commit.at);
        display.state.record
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Commit {
    pub at: i64,
    pub shown: Option<i64>,
    /// When the mouse was where this picture has it.
    pub input: Option<i64>,
}

struct Frame {
    committed: i64,
    input: Option<i64>,
    shown: i64,
    feedbacks: Vec<ObjectId>,
}

struct Display {
    panel: Panel,
    handle: Handle,
    last_refresh: i64,
    state: State,
}

#[derive(Default)]
struct State {
    objects: std::collections::HashMap<&'static str, ObjectId>,
    commits: u64,
    asked_feedbacks: Vec<ObjectId>,
    asked_callbacks: Vec<ObjectId>,
    callbacks: Vec<ObjectId>,
    /// The first can still be replaced. The second is certain to be shown.
    waiting: Option<Frame>,
    latched: Option<Frame>,
    record: Vec<Commit>,
    mouse: Mouse,
}

fn read(clock: ClockId) -> i64 {
    let time = clock_gettime(clock);
    time.tv_sec * SECOND + time.tv_nsec
}

fn now() -> i64 {
    read(ClockId::Monotonic)
}

type Arguments = Vec<Argument<ObjectId, i32>>;

impl Display {
    fn send(&self, to: &ObjectId, event: &str, arguments: Arguments) {
        let opcode = to.interface().events.iter().position(|it| it.name == event).unwrap() as u16;
        let args = arguments.into_iter().collect();
        let _ = self.handle.send_event(Message { sender_id: to.clone(), opcode, args });
    }

    fn period(&self) -> i64 {
        (1e9 / self.panel.hertz).round() as i64
    }

    /// The refresh that would show a frame committed at `time`.
    fn refresh_for(&self, time: i64) -> i64 {
        let last = self.state.latched.as_ref().map_or(self.last_refresh, |frame| frame.shown);
        let (ready, period) = (time + self.panel.latch_ms * 1_000_000, self.period());
        let since = (ready - last).max(0);
        match self.panel.variable_down_to.map(|hertz| (1e9 / hertz) as i64) {
            None => last + (since / period + 1) * period,
            // The panel repeats a frame that it has held for too long.
            Some(longest) => ready.max(last + since / longest * longest + period),
        }
    }

    fn retire(&mut self, frame: Frame, shown: bool) {
        let offsets = (0..3).map(|_| (now(), read(self.panel.clock), now()));
        let (_, theirs, ours) = offsets.min_by_key(|(before, _, after)| after - before).unwrap();
        let time = frame.shown + theirs - ours;
        let true_claim = if self.panel.variable_down_to.is_some() { 0.0 } else { self.panel.hertz };
        let claim = self.panel.claimed_hertz.unwrap_or(true_claim);
        let period = if claim > 0.0 { (1e9 / claim).round() as i64 } else { 0 };
        for feedback in &frame.feedbacks {
            if shown && !self.panel.always_discards {
                let numbers = [0, time / SECOND, time % SECOND, period, 0, 0, 7];
                self.send(feedback, "presented", numbers.map(|it| Uint(it as u32)).into());
            } else {
                self.send(feedback, "discarded", Vec::new());
            }
        }
        self.state.record.push(Commit {
            at: frame.committed,
            input: frame.input,
            shown: shown.then_some(frame.shown),
        });
    }

    /// Does all that was due by `time`, so that waking late changes no timestamp. Returns when
    /// more is due.
    fn catch_up(&mut self, time: i64) -> Option<i64> {
        loop {
            let due = match (&self.state.latched, &self.state.waiting) {
                (Some(latched), _) => latched.shown + self.panel.late_ms * 1_000_000,
                (None, waiting) => waiting.as_ref()?.shown - self.panel.latch_ms * 1_000_000,
            };
            if due > time {
                return Some(due);
            }
            let Some(frame) = self.state.latched.take() else {
                self.state.latched = self.state.waiting.take();
                continue;
            };
            self.last_refresh = frame.shown;
            self.retire(frame, true);
            for callback in std::mem::take(&mut self.state.callbacks) {
                self.send(&callback, "done", vec![Uint((self.last_refresh / 1_000_000) as u32)]);
            }
        }
    }

    /// Returns when its next move is due.
    fn move_mouse(&mut self) -> Option<i64> {
        let pointer =
            self.state.objects.get("get_pointer").filter(|_| self.state.commits > 1)?.clone();
        if self.state.mouse.next_move() <= now() {
            let has_entered = self.state.mouse.has_moved();
            let x = Fixed(256 * self.state.mouse.move_at(now()));
            if has_entered {
                self.send(&pointer, "motion", vec![Uint(0), x, Fixed(0)]);
            } else {
                let window = Object(self.state.objects["window"].clone());
                self.send(&pointer, "enter", vec![Uint(1), window, x, Fixed(0)]);
            }
            self.send(&pointer, "frame", Vec::new());
        }
        Some(self.state.mouse.next_move())
    }

    fn commit(&mut self) {
        let (objects, commits) = (&self.state.objects, self.state.commits);
        if commits == 0 {
            let states = Argument::Array(Box::default());
            self.send(&objects["get_toplevel"], "configure", vec![Int(0), Int(0), states]);
            self.send(&objects["get_xdg_surface"], "configure", vec![Uint(1)]);
        } else if commits == 1 {
            self.send(&objects["window"], "enter", vec![Object(objects["output"].clone())]);
        }
        self.state.commits += 1;
        let Some(buffer) = self.state.objects.remove("attached") else { return };
        let input = self.state.mouse.move_shown_in(&buffer);
        self.send(&buffer, "release", Vec::new());
        let committed = now();
        self.catch_up(committed);
        if let Some(mut replaced) = self.state.waiting.take() {
            if self.panel.never_discards {
                self.state.asked_feedbacks.splice(0..0, replaced.feedbacks.drain(..));
            }
            self.retire(replaced, false);
        }
        let (shown, state) = (self.refresh_for(committed), &mut self.state);
        let feedbacks = std::mem::take(&mut state.asked_feedbacks);
        state.waiting = Some(Frame { committed, input, shown, feedbacks });
        state.callbacks.append(&mut state.asked_callbacks);
    }
}

/// Serves every object: each is made as asked for, and all but a few requests are ignored.
struct Anything;

impl GlobalHandler<Display> for Anything {
    fn bind(
        self: Arc<Self>,
        _: &Handle,
        display: &mut Display,
        _: ClientId,
        _: GlobalId,
        object: ObjectId,
    ) -> Arc<dyn ObjectData<Display>> {
        let panel = display.panel;
        match object.interface().name {
            "wp_presentation" => display.send(&object, "clock_id", vec![Uint(panel.clock as u32)]),
            "wl_seat" => display.send(&object, "capabilities", vec![Uint(1)]),
            "wl_shm" => {
                (0..2).for_each(|format| display.send(&object, "format", vec![Uint(format)]))
            }
            "wl_output" => {
                let rate = (panel.reported_hertz.unwrap_or(panel.hertz) * 1e3) as i32;
                display.send(&object, "mode", vec![Uint(1), Int(1920), Int(1080), Int(rate)]);
                display.send(&object, "done", Vec::new());
                display.state.objects.entry("output").or_insert(object);
            }
            _ => {}
        }
        self
    }
}

impl ObjectData<Display> for Anything {
    fn request(
        self: Arc<Self>,
        _: &Handle,
        display: &mut Display,
        _: ClientId,
        message: Message<ObjectId, OwnedFd>,
    ) -> Option<Arc<dyn ObjectData<Display>>> {
        let name = message.sender_id.interface().requests[usize::from(message.opcode)].name;
        let (mut made, mut named, mut file, mut first_number) = (None, None, None, None);
        for argument in message.args {
            match argument {
                Argument::NewId(id) => made = Some(id),
                Object(id) if !id.is_null() => named = Some(id),
                Argument::Fd(fd) => file = Some(fd.into()),
                Int(number) => _ = first_number.get_or_insert(number as u64),
                _ => {}
            }
        }
        let state = &mut display.state;
        let on_window = state.objects.get("window") == Some(&message.sender_id);
        match (name, made.clone(), named) {
            ("get_xdg_surface", Some(made), Some(window)) => {
                state.objects.extend([(name, made), ("window", window)]);
            }
            ("get_toplevel" | "get_pointer", Some(made), _) => _ = state.objects.insert(name, made),
            ("create_pool", Some(made), _) if display.panel.has_mouse => {
                state.mouse.add_pool(made, file.unwrap())
            }
            ("create_buffer", Some(made), _) if display.panel.has_mouse => {
                state.mouse.add_buffer(made, &message.sender_id, first_number.unwrap());
            }
            ("get_toplevel_decoration", Some(made), _) => {
                display.send(&made, "configure", vec![Uint(2)]);
            }
            ("feedback", Some(made), _) => state.asked_feedbacks.push(made),
            ("frame", Some(made), _) if on_window => state.asked_callbacks.push(made),
            ("attach", _, Some(buffer)) if on_window => {
                _ = state.objects.insert("attached", buffer)
            }
            ("commit", ..) if on_window => display.commit(),
            _ => {}
        }
        made.map(|_| self as _)
    }

    fn destroyed(self: Arc<Self>, _: &Handle, _: &mut Display, _: ClientId, _: ObjectId) {}
}
