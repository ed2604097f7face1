//! The library's `WindowPacer`, in a game's own loop.

use super::super::machine;
use super::*;
use crate::demo::platform::{Event, Feedback, Surface, SurfaceOptions};
use crate::demo::render::Picture;
use crate::units::{median, millis};
use judder::Sleeper;
use judder::for_the_program::{DisplayLink, PacedLoop};
use std::time::Duration;

const FIXED: Desk = Desk::WAYLAND.at(60.0);

struct DeskLink {
    window: Box<dyn Surface>,
    asked_about: Option<u64>,
}

impl DisplayLink for DeskLink {
    fn now(&self) -> Duration {
        machine::now()
    }

    fn has_display_times(&self) -> bool {
        self.window.info().gives_feedback
    }

    fn ask(&mut self, frame: u64) {
        self.asked_about = Some(frame);
    }

    fn receive(&mut self, mut take: impl FnMut(Feedback)) {
        let mut events = Vec::new();
        self.window.poll(&mut events).unwrap();
        for event in events {
            if let Event::Feedback(feedback) = event {
                take(feedback);
            }
        }
    }
}

/// The last two seconds of a game, by the desk's record.
#[derive(Debug, PartialEq)]
struct Seen {
    drawn: usize,
    shown: usize,
    /// The median time from a frame's start to the screen, to a tenth of a millisecond.
    latency_ms: Option<f64>,
}

/// Plays the loop of `WindowPacer`'s docs for six seconds.
fn play(desk: Desk, wants_vsync: bool, cap: Option<f64>, script: &[(f64, Action)]) -> Seen {
    let (mut window, witnessed) = desk.open(&SurfaceOptions::default(), script);
    let opened_at = machine::time();
    let mut renderer = window.renderer(None).unwrap();
    let vsync = wants_vsync || !window.info().gives_feedback;
    window.set_vsync(vsync);
    let link = DeskLink { window, asked_about: None };
    let mut pacer = PacedLoop::new(link, Sleeper::with_sleep(machine::sleep));
    pacer.low_latency = !vsync;
    pacer.set_cap(cap);

    let mut starts = Vec::new();
    while machine::time() - opened_at < Duration::from_millis(6100) {
        pacer.wait_for_frame();
        starts.push(machine::time() - opened_at);
        renderer.draw(&Picture::default());
        renderer.finish();
        pacer.before_swap();
        pacer.link.window.swap(pacer.link.asked_about.take()).unwrap();
    }
    let reported_ms = pacer.latency.map(millis);
    drop(pacer);

    let swaps = &witnessed.lock().unwrap().swaps;
    let late = || starts.iter().zip(swaps).filter(|(start, _)| (4..6).contains(&start.as_secs()));
    let latencies = || late().filter_map(|(&start, swap)| Some(millis(swap.shown_at? - start)));
    let tenths = |ms: f64| (10.0 * ms).round() / 10.0;
    let latency_ms = median(latencies()).map(tenths).filter(|_| reported_ms.is_some());
    assert!(cap.is_some() || reported_ms.map(tenths) == latency_ms, "it reports {reported_ms:?}");
    Seen { drawn: late().count(), shown: latencies().count(), latency_ms }
}

fn seen(fps: usize, latency_ms: Option<f64>) -> Seen {
    Seen { drawn: 2 * fps, shown: 2 * fps, latency_ms }
}

#[test]
fn it_draws_one_frame_for_each_refresh_far_later_than_vsync_at_a_rate_claimed_or_not() {
    let unclaimed = Desk { claims: Stated::Nothing, ..FIXED.at(90.0) };
    assert_eq!(play(FIXED, false, None, &[]), seen(60, Some(2.3)));
    assert_eq!(play(FIXED, true, None, &[]), seen(60, Some(33.3)));
    assert_eq!(play(unclaimed, false, None, &[]), seen(90, Some(2.3)));
    assert_eq!(play(unclaimed, true, None, &[]), seen(90, Some(22.2)));
}

#[test]
fn under_variable_refresh_with_no_display_times_and_with_silent_ones_it_keeps_a_sane_rate() {
    let silent = Desk { display_times: DisplayTimes::AllDropped, ..FIXED };
    assert_eq!(play(Desk::VARIABLE.at(100.0), false, None, &[]).drawn, 200);
    assert_eq!(play(Desk::X11.at(75.0), false, None, &[]), seen(75, None));
    assert_eq!(play(silent, false, None, &[]), seen(60, None));
}

#[test]
fn it_obeys_a_cap_and_recovers_from_a_new_rate_a_hidden_window_and_a_suspension() {
    assert_eq!(play(FIXED, false, Some(30.0), &[]), seen(30, Some(2.3)));
    assert_eq!(play(FIXED, false, None, &[(1.0, Action::SetRate(120.0))]), seen(120, Some(2.3)));
    for action in [Action::Hide(1.0), Action::Suspend(1.0)] {
        let Seen { drawn, shown, .. } = play(FIXED, false, None, &[(1.0, action)]);
        assert_eq!([drawn, shown], [120; 2]);
    }
}
