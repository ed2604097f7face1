use super::*;
use crate::frames::{DisplayStatus, FrameRecord, FrameTime, MonitorRates, Pacing, Purpose, Shown};
use rand::{RngExt, SeedableRng};
use std::time::Duration;

fn frame_of(raw: Duration, extra_work: Duration, shown: Shown) -> FrameRecord {
    FrameRecord {
        time: FrameTime { extra_work, ..FrameTime::plain(raw) },
        shown,
        ..Default::default()
    }
}

fn conditions(refresh_hz: Option<f64>, vsync_accepted: bool) -> Conditions {
    let monitors = MonitorRates::new(refresh_hz, []);
    let display = DisplayStatus { monitors, vsync_accepted, ..Default::default() };
    Conditions { display, ..Default::default() }
}

/// Of frames with vsync on, and with it off. They serve as each mode's measurement and as its probe.
fn finding([on, off]: [&[FrameRecord]; 2], conditions: Conditions) -> Finding {
    let mut comparison = Comparison::new();
    for (frames, pacing) in [(on, Pacing::VSYNC), (off, Pacing::UNCAPPED)] {
        for purpose in [Purpose::Measure, Purpose::ProbeVsync] {
            frames.iter().for_each(|&it| comparison.add(&FrameRecord { pacing, purpose, ..it }));
        }
    }
    judge(&comparison, conditions)
}

/// A loop whose frames take `work_ms` and up to `noise_ms` more, and wait for a display if any.
fn probe(work_ms: f64, noise_ms: f64, display_hz: Option<f64>, seed: u64) -> Vec<FrameRecord> {
    let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
    let shown = |ms: f64| display_hz.map_or(ms, |hz| (ms * hz / 1e3).ceil() * 1e3 / hz);
    let time = |ms: f64| Duration::from_secs_f64(ms / 1e3);
    let sample = |frame| {
        let load = probe_load(frame, time(shown(work_ms + noise_ms / 2.0)));
        let work = work_ms + noise_ms * random.random::<f64>() + crate::units::millis(load);
        frame_of(time(shown(work) + 0.1 * random.random::<f64>()), load, Shown::Unknown)
    };
    (0..90).map(sample).collect()
}

fn verdict(
    on: &[FrameRecord],
    off: &[FrameRecord],
    refresh_hz: Option<f64>,
    accepted: bool,
) -> Verdict {
    finding([on, off], conditions(refresh_hz, accepted)).verdict
}

#[test]
fn each_kind_of_display_is_told_apart_at_any_rate_known_or_not() {
    for hertz in [24.0, 59.94, 75.0, 144.0, 360.0] {
        let (synced, free) = (probe(0.7, 0.3, Some(hertz), 1), probe(0.7, 0.3, None, 2));
        for known in [Some(hertz), None] {
            assert_eq!(verdict(&synced, &free, known, true), Verdict::Working);
            assert_eq!(verdict(&free, &free, known, true), Verdict::Ignored);
            assert_eq!(verdict(&free, &free, known, false), Verdict::Unsupported);
            assert_eq!(verdict(&synced, &synced, known, true), Verdict::Forced);
        }
    }
}

#[test]
fn a_machine_that_happens_to_draw_at_60_fps_is_never_called_synced() {
    for seed in 0..200 {
        for noise in [0.0, 1.0, 4.0, 12.0] {
            let [on, off] =
                [0, 1000].map(|salt| probe(16.6 - noise / 2.0, noise, None, seed + salt));
            assert_eq!(verdict(&on, &off, Some(60.0), true), Verdict::Inconclusive);
        }
    }
}

#[test]
fn a_synced_loop_with_little_slack_still_works() {
    let (on, off) = (probe(13.0, 0.5, Some(60.0), 1), probe(13.0, 0.5, None, 2));
    assert_eq!(verdict(&on, &off, None, true), Verdict::Working);
}

#[test]
fn a_fast_display_of_unknown_rate_is_not_called_ignored_when_the_load_makes_it_miss() {
    let (on, off) = (probe(3.9, 0.1, Some(240.0), 1), probe(0.5, 0.1, None, 2));
    assert_eq!(verdict(&on, &off, None, true), Verdict::Inconclusive);
}

#[test]
fn thin_evidence_is_inconclusive() {
    let synced = probe(1.0, 0.3, Some(60.0), 1);
    let no_time = [FrameRecord::default(); 90];
    for other in [&synced[..20], &[], &no_time] {
        assert_eq!(verdict(&synced, other, Some(60.0), true), Verdict::Inconclusive);
    }
}

/// Frames made every `ms`, each shown at the next refresh of 60 Hz, or at once.
fn free(ms: f64, on_grid: bool) -> Vec<FrameRecord> {
    let time = |ms: f64| Duration::from_secs_f64(ms / 1e3);
    let shown_at = |frame: f64| match on_grid {
        true => ((frame + 1.0) * ms * 0.06).ceil() / 0.06,
        false => (frame + 1.0) * ms,
    };
    let sample = |frame: f64| {
        let interval =
            (shown_at(frame) - shown_at(frame - 1.0)).max(if on_grid { 16.667 } else { 0.0 });
        let latency = Some(time(shown_at(frame) - frame * ms));
        let shown = match shown_at(frame + 1.0) == shown_at(frame) {
            true => Shown::No,
            false => Shown::Yes { interval: Some(time(interval)), latency },
        };
        frame_of(time(ms), Duration::ZERO, shown)
    };
    (1..200).map(f64::from).map(sample).collect()
}

#[test]
fn a_machine_that_draws_at_about_the_refresh_rate_or_tears_is_never_called_synced() {
    for (ms, on_grid, verdict) in [
        (16.4, true, Verdict::Inconclusive),
        (16.9, true, Verdict::Inconclusive),
        (2.0, true, Verdict::Ignored),
        (2.0, false, Verdict::Ignored),
    ] {
        let frames = &free(ms, on_grid);
        assert_eq!(finding([frames, frames], conditions(Some(60.0), true)).verdict, verdict);
    }
}

#[test]
fn variable_refresh_is_active_only_on_evidence() {
    let judge = |ms, on_grid, synced| {
        let mut frames = free(ms, on_grid);
        frames.iter_mut().for_each(|frame| frame.display.synced = synced);
        VariableRefresh::judge(&[&frames], &[60.0]).0
    };
    assert_eq!(judge(19.6, false, true), VariableRefresh::Active);
    assert_eq!(judge(19.6, true, true), VariableRefresh::Inactive);
    assert_eq!(judge(19.6, false, false), VariableRefresh::Unknown);
    assert_eq!(judge(16.7, true, true), VariableRefresh::Unknown);
    let (answer, why) = VariableRefresh::judge(&[&probe(1.0, 0.3, Some(60.0), 1)], &[60.0]);
    assert!(answer == VariableRefresh::Unknown && why.contains("does not say"));
}

#[test]
fn a_hidden_windows_dropped_frames_are_no_sign_of_ignored_vsync() {
    let mut frames = free(16.667, true);
    frames[100..].iter_mut().for_each(|frame| frame.shown = Shown::No);
    let found = finding([&frames, &frames], Conditions::default());
    assert!(found.verdict == Verdict::Inconclusive && found.reason.contains("hidden"));
}

#[test]
fn on_macos_a_rate_far_from_the_displays_is_the_headline() {
    for held_to in [80.0, 120.0] {
        let (on, off) = (probe(0.7, 0.3, Some(held_to), 1), probe(0.7, 0.3, None, 2));
        let conditions = Conditions { macos: true, ..conditions(Some(60.0), false) };
        let found = finding([&on, &off], conditions);
        assert!(found.verdict == Verdict::Ignored && found.reason.contains("OpenGL on macOS"));
    }
}

#[test]
fn a_run_that_finished_is_never_told_that_it_was_stopped() {
    let reason =
        |finished| finding([&[], &[]], Conditions { finished, ..Default::default() }).reason;
    assert!(reason(false).contains("stopped") && reason(true).starts_with("Too few frames"));
}

#[test]
fn a_loop_that_vsync_slows_without_a_wait_is_not_called_too_slow() {
    let on = probe(16.0, 0.5, None, 1);
    let off = probe(1.5, 0.1, None, 2);
    let finding = finding([&on, &off], conditions(Some(60.0), true));
    assert_eq!(finding.verdict, Verdict::Inconclusive);
    assert!(finding.reason.contains("do not seem to wait"), "{}", finding.reason);
}
