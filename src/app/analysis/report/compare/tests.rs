//! Whole comparisons, on the frames of a simulated machine and screen. Times are in milliseconds.

use super::*;
use crate::frames::{DisplayClaim, DisplayStatus, FrameRecord, MonitorRates, Purpose, Usage};
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq)]
enum Driver {
    Obeys,
    Ignores,
    Forces,
}

#[derive(Clone, Copy)]
struct Machine {
    hz: f64,
    /// The rate of the window's monitor, if that is another than the one that vsync follows.
    own_hz: Option<f64>,
    variable: bool,
    display_times: bool,
    tears: bool,
    driver: Driver,
    /// Whether a swap waits until its own frame is shown, and not only the one before.
    double_buffered: bool,
    work_ms: f64,
}

const FIXED: Machine = Machine {
    hz: 144.0,
    own_hz: None,
    variable: false,
    display_times: true,
    tears: false,
    driver: Driver::Obeys,
    double_buffered: false,
    work_ms: 1.0,
};
const VARIABLE: Machine = Machine { variable: true, ..FIXED };
const BLIND: Machine = Machine { display_times: false, ..FIXED };

fn time(ms: f64) -> Duration {
    Duration::from_secs_f64(ms / 1e3)
}

impl Machine {
    fn claim(self) -> DisplayClaim {
        DisplayClaim { period: (!self.variable).then(|| time(1e3 / self.hz)), synced: !self.tears }
    }

    fn setup(self) -> Setup {
        let display = DisplayStatus {
            monitors: MonitorRates::new(self.own_hz.or(Some(self.hz)), [self.hz]),
            claim: self.display_times.then(|| self.claim()),
            vsync_accepted: true,
        };
        let conditions = Conditions { display, finished: true, ..Conditions::default() };
        Setup { caps: vec![60.0], fullscreen: false, conditions }
    }

    fn frames(self, pacing: Pacing, purpose: Purpose, probed_frame: Duration) -> Vec<FrameRecord> {
        let period = 1e3 / self.hz;
        let waits = self.driver == Driver::Forces || pacing.vsync && self.driver == Driver::Obeys;
        let cap = if pacing.to_display { Some(self.hz) } else { pacing.cap };
        // Each frame's start, its extra work, and when it is shown.
        let (mut times, mut now, mut last_shown) = (Vec::new(), 0.3_f64, 0.0_f64);
        for frame in 0..420 {
            let start = cap.map_or(now, |cap| now.max(0.3 + frame as f64 * 1e3 / cap));
            let extra = vsync::probe_load(frame + 1, probed_frame);
            let done = start + self.work_ms + millis(extra);
            let shown = match self.variable {
                _ if !waits && done <= last_shown => last_shown,
                true => done.max(last_shown + period),
                false => (done.max(last_shown + period / 2.0) / period).ceil() * period,
            };
            now = match waits {
                true if self.double_buffered => shown,
                true => done.max(last_shown),
                false => done,
            };
            last_shown = shown;
            times.push((start, extra, shown));
        }
        let mut last_shown = times[18].2;
        let record = |three: &[(f64, Duration, f64)]| {
            let [(before, extra_work, _), (start, _, at), (.., next_at)] = *three else { panic!() };
            let mut frame = FrameRecord::plain(time(start - before), Shown::No);
            if at != next_at {
                let latency = Some(time(at - start));
                frame.shown = Shown::Yes { interval: Some(time(at - last_shown)), latency };
                last_shown = at;
            }
            if !self.display_times {
                frame.shown = Shown::Unknown;
            }
            frame.time.extra_work = extra_work;
            frame.usage = Usage { real: frame.time.raw, cpu: time(self.work_ms) };
            FrameRecord { pacing, purpose, display: self.claim(), ..frame }
        };
        times[18..].windows(3).map(record).collect()
    }

    /// Follows the plan, as the command does. `disturb` is given each try's number and frames.
    fn compare(self, mut disturb: impl FnMut(usize, &mut [FrameRecord])) -> (Value, String, usize) {
        let (setup, mut comparison) = (self.setup(), Comparison::new());
        let mut tries = 0;
        loop {
            let finding = vsync::judge(&comparison, setup.conditions);
            let modes = Plan::new(&setup.caps, &finding, &setup.conditions.display).modes();
            let Some(pacing) = modes.into_iter().find(|&mode| comparison.lacks(mode)) else {
                break;
            };
            let mut frames = self.frames(pacing, Purpose::Measure, Duration::ZERO);
            let usual = frames.iter().map(|it| it.time.raw).sum::<Duration>() / frames.len() as u32;
            if pacing.cap.is_none() && !self.display_times {
                frames.extend(self.frames(pacing, Purpose::ProbeVsync, usual));
            }
            let warm_up = FrameRecord { pacing, purpose: Purpose::WarmUp, ..Default::default() };
            frames.insert(0, warm_up);
            frames.push(warm_up);
            disturb(tries, &mut frames);
            frames.iter().for_each(|frame| comparison.add(frame));
            tries += 1;
        }
        let test = Pacing::VSYNC.with_cap(VariableRefresh::test_rate(self.hz));
        for frame in self.frames(test, Purpose::ProbeVariableRefresh, Duration::ZERO) {
            comparison.add(&frame);
        }
        let status = Status { display: setup.conditions.display, ..Status::default() };
        let report = CompareReport::new(&comparison, &setup, &status);
        (serde_json::to_value(&report).unwrap(), report.to_string(), tries)
    }

    #[track_caller]
    fn assert_advice(self, verdict: &str, recommended: Value, words: &str) {
        let (json, text, _) = self.compare(|_, _| {});
        assert_eq!(
            (json["verdict"].as_str(), &json["recommended"]),
            (Some(verdict), &recommended),
            "{text}"
        );
        assert!(json["advice"].as_str().unwrap().contains(words), "{text}");
        assert_eq!(text.lines().nth(1), json["advice"].as_str());
    }
}

fn on(cap: impl Serialize) -> Value {
    json!({"vsync": "on", "cap_fps": cap})
}

/// A refresh rate, half of it, and 5% under it.
const RATES: [[f64; 3]; 4] =
    [[60.0, 30.0, 57.0], [144.0, 72.0, 137.0], [165.0, 82.5, 157.0], [240.0, 120.0, 228.0]];

#[test]
fn a_machine_that_reaches_the_rate_is_told_to_keep_vsync_on() {
    for [hz, _, under] in RATES {
        Machine { hz, ..FIXED }.assert_advice(
            "working",
            on(()),
            "Turning it off takes latency from",
        );
        Machine { hz, ..VARIABLE }.assert_advice("working", on(under), "that takes latency from");
        let hint = format!("FreeSync or G-Sync, add a cap of {under}.");
        Machine { hz, ..BLIND }.assert_advice("working", on(()), &hint);
    }
}

#[test]
fn a_machine_that_is_slower_than_the_screen_gets_advice_though_no_verdict() {
    for [hz, half, _] in RATES {
        let slow = |machine| Machine { hz, work_ms: 1.33e3 / hz, ..machine };
        slow(FIXED).assert_advice("inconclusive", on(half), "to 0.00 ms, and the frame rate from");
        slow(VARIABLE).assert_advice("inconclusive", on(()), "nothing needs changing");
        slow(BLIND).assert_advice("inconclusive", on(half), "each frame 2 refreshes");
        assert!(slow(FIXED).compare(|_, _| {}).1.starts_with("This draws"));
    }
}

#[test]
fn the_fraction_is_the_highest_that_the_machine_reaches() {
    Machine { work_ms: 15.0, ..FIXED }.assert_advice("inconclusive", on(48.0), "a cap of 48");
    Machine { work_ms: 23.0, ..FIXED }.assert_advice("inconclusive", on(36.0), "a cap of 36");
    Machine { work_ms: 31.0, ..FIXED }.assert_advice(
        "inconclusive",
        Value::Null,
        "under a quarter",
    );
}

#[test]
fn vsync_that_halves_a_slow_machines_rate_is_not_taken_for_a_slower_screen() {
    let halved = Machine { work_ms: 9.0, double_buffered: true, ..BLIND };
    halved.assert_advice("working", on(72.0), "each frame 2 refreshes");
    // There vsync alone is as even as any cap.
    Machine { display_times: true, ..halved }.assert_advice(
        "working",
        Value::Null,
        "not more even",
    );
}

#[test]
fn dead_vsync_gets_a_cap_at_the_displays_rate_and_forced_vsync_none() {
    for hz in [30.0, 50.0, 60.0, 144.0] {
        for machine in [FIXED, BLIND] {
            let off = json!({"vsync": "off", "cap_fps": hz});
            Machine { hz, driver: Driver::Ignores, ..machine }.assert_advice(
                "ignored",
                off,
                "CPU from 100 to",
            );
            Machine { hz, driver: Driver::Forces, ..machine }.assert_advice(
                "forced",
                Value::Null,
                "settings",
            );
        }
    }
}

#[test]
fn a_variable_is_named_only_if_it_asks_for_what_was_measured() {
    let advice = |verdict, too_slow_at, variable: &str| {
        let finding = Finding { verdict, reason: String::new(), refresh_hz: None, too_slow_at };
        let plan = Plan::new(&[], &finding, &DisplayStatus::default());
        let environment = &[variable.into()];
        let variable_refresh = VariableRefresh::Unknown;
        let facts =
            Facts { finding: &finding, plan: &plan, variable_refresh, modes: &[], environment };
        facts.advice().is_some_and(|it| it.text.starts_with(variable) && it.recommended.is_none())
    };
    use vsync::Verdict::{Forced, Ignored, Inconclusive};
    assert!(advice(Forced, None, "vblank_mode=3") && advice(Ignored, None, "vblank_mode=0"));
    assert!(advice(Inconclusive, Some(40.0), "vblank_mode=0"));
    assert!(
        !advice(Forced, None, "vblank_mode=0") && !advice(Ignored, None, "__GL_SYNC_TO_VBLANK=1")
    );
    assert!(!advice(Inconclusive, None, "vblank_mode=0"));
}

#[test]
fn any_other_inconclusive_run_gets_no_advice() {
    let (json, text, _) = Machine { work_ms: 6.8, ..BLIND }.compare(|_, _| {});
    assert!(text.starts_with("The comparison is inconclusive."), "{text}");
    assert!(json["advice"].is_null() && json["recommended"].is_null());
}

fn runs(json: &Value) -> Vec<String> {
    let name = |run: &Value| format!("{} {}", run["mode"].as_str().unwrap(), run["cap_fps"]);
    json["runs"].as_array().unwrap().iter().map(name).collect()
}

#[test]
fn one_mode_at_most_is_added_and_each_mode_that_is_measured_has_one_row() {
    let usual = ["vsync null", "uncapped null", "cap 60.0"];
    for (machine, rest, tries) in [
        (FIXED, &["vsync+cap 137.0", "display null", "cap 144.0"][..], 6),
        (
            Machine { work_ms: 9.0, ..FIXED },
            &["vsync+cap 137.0", "display null", "vsync+cap 72.0"],
            6,
        ),
        (Machine { hz: 59.94, ..FIXED }, &["vsync+cap 57.0", "display null"], 5),
        (Machine { own_hz: Some(60.0), ..BLIND }, &["vsync+cap 137.0", "display 144.0"], 5),
        (Machine { hz: 60.0, ..BLIND }, &["vsync+cap 57.0", "display 60.0"], 4),
    ] {
        let (json, text, measured) = machine.compare(|_, _| {});
        assert_eq!(runs(&json), [&usual, rest].concat());
        let rows = text.split("\n\n").nth(1).unwrap().lines().count() - 1;
        assert_eq!((measured, rows), (tries, tries), "{text}");
        assert_eq!(text.contains("cap display"), machine.display_times);
    }
}

#[test]
fn a_stalled_mode_is_measured_again_once_and_a_stall_in_warm_up_spoils_nothing() {
    let stall_in = |tries: &'static [usize], frame: usize| {
        FIXED.compare(|try_number, frames| {
            if tries.contains(&try_number) {
                frames[frame].time.raw += time(3000.0);
            }
        })
    };
    let (_, undisturbed, tries) = FIXED.compare(|_, _| {});
    assert_eq!((stall_in(&[0], 0).1, stall_in(&[0], 0).2), (undisturbed.clone(), tries));
    assert_eq!((stall_in(&[0], 50).1, stall_in(&[0], 50).2), (undisturbed, tries + 1));

    let (json, text, _) = stall_in(&[0, 1], 50);
    assert!(text.contains("A long stall spoilt the figures of \"vsync on\"."), "{text}");
    assert!(json["verdict"] == "inconclusive" && json["advice"].is_null());
}

#[test]
fn after_a_resize_every_mode_is_measured_at_the_new_size() {
    let (json, text, tries) = FIXED.compare(|try_number, frames| {
        for (index, frame) in frames.iter_mut().enumerate() {
            frame.window.size = if (try_number, index) < (2, 50) { [800, 600] } else { [400, 300] };
        }
    });
    assert!(tries == 6 + 3 && !text.contains("spoilt") && text.contains("400x300"), "{text}");
    assert_eq!(json["runs"][0]["system"]["window_size"], json!([400, 300]));
}

#[test]
fn a_window_that_is_hidden_only_during_warm_up_spoils_nothing() {
    let verdict = |index: usize| {
        BLIND.compare(|_, frames| frames[index].window.is_hidden = true).0["verdict"].take()
    };
    assert_eq!([verdict(0), verdict(50)], ["working", "inconclusive"]);
}

#[test]
fn no_tearing_is_said_only_where_the_feedback_shows_it() {
    let says_so = |machine: Machine| machine.compare(|_, _| {}).1.contains("Tearing");
    assert_eq!([FIXED, Machine { tears: true, ..FIXED }, BLIND].map(says_so), [true, false, false]);
}
