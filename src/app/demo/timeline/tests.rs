//! The timeline on the simulated desk, where the right picture is known.

use super::*;
use crate::demo::Demo;
use crate::demo::tests::{on_desk, press, run_for};
use crate::desk::{Desk, Stated};

const AT_60: Desk = Desk::WAYLAND.at(60.0);
const BLIND_60: Desk = Desk::X11.at(60.0);

fn after(desk: Desk, options: &str) -> Demo {
    let mut demo = on_desk(desk, options);
    run_for(&mut demo, 2.0);
    demo
}

fn strip(demo: &Demo) -> &Strip {
    &demo.meters.timeline.row(demo.settings.pacing).expect("a row").strip
}

/// The refreshes that each picture in view stays for.
fn stays(strip: &Strip) -> Vec<u32> {
    strip.marks.iter().filter_map(|mark| strip.refreshes_of(mark)).collect()
}

/// From each frame's start to the screen, to a tenth of a millisecond, with equal ones given once.
fn latencies(strip: &Strip) -> Vec<f64> {
    let latency = |mark: &strip::Mark| match mark.fate {
        Fate::Shown { from_ms, .. } => Some((10.0 * (from_ms - mark.start_ms)).round() / 10.0),
        _ => None,
    };
    let mut all: Vec<_> = strip.marks.iter().filter_map(latency).collect();
    all.dedup();
    all
}

#[test]
fn under_vsync_each_frame_waits_for_as_long_as_the_table_says() {
    for hz in [30.0, 60.0, 500.0] {
        let demo = after(Desk::WAYLAND.at(hz), "");
        let table_ms =
            demo.meters.timeline.row(Pacing::VSYNC).unwrap().figures.unwrap().latency_ms();
        let two_refreshes = (2e4 / hz).round() / 10.0;
        assert_eq!(
            (latencies(strip(&demo)), stays(strip(&demo))),
            (vec![two_refreshes], vec![1; 8])
        );
        assert!(
            (table_ms.unwrap() - two_refreshes).abs() < 0.1
                && strip(&demo).story() == Story::Queued
        );
    }
}

#[test]
fn a_cap_of_45_on_60_hz_stutters_and_one_of_30_does_not_measured_or_estimated() {
    for desk in [AT_60, BLIND_60] {
        for vsync in ["on", "off"] {
            let uneven = after(desk, &format!("--vsync {vsync} --cap 45"));
            assert!(stays(strip(&uneven)).windows(3).all(|three| three.iter().sum::<u32>() == 4));
            assert_eq!(strip(&uneven).story(), Story::Uneven(1, 2));
            let even = after(desk, &format!("--vsync {vsync} --cap 30"));
            assert_eq!(strip(&even).story(), Story::Even(2));
        }
    }
}

#[test]
fn a_long_pattern_gets_room_for_one_repeat() {
    let demo = after(AT_60, "--cap 57");
    assert_eq!((strip(&demo).length_ms / (1e3 / 60.0)).round(), 21.0);
    assert_eq!(strip(&demo).story(), Story::Uneven(1, 2));
    assert_eq!(strip(&after(Desk::WAYLAND.at(480.0), "--cap 30")).story(), Story::Even(16));
}

#[test]
fn uncapped_every_frame_is_accounted_for_and_one_is_shown_at_each_refresh() {
    for desk in [AT_60, BLIND_60, Desk::WAYLAND.at(30.0)] {
        // About 5,000 FPS.
        let demo = after(Desk { cpu_ms: 0.19, gpu_ms: 0.1, ..desk }, "--vsync off");
        let strip = strip(&demo);
        assert_eq!((stays(strip), strip.story()), (vec![1; 8], Story::SomeNeverShown));
        let span_ms = strip.marks.last().unwrap().end_ms - strip.marks[0].start_ms;
        let frames: u32 = strip.marks.iter().map(|mark| mark.frames).sum();
        let fps = demo.meters.readout.over_frames.unwrap();
        assert_eq!(f64::from(frames), (fps * span_ms / 1e3).round());
        assert!(strip.marks.len() < 300 && strip.marks.last().unwrap().end_ms >= strip.length_ms);
    }
}

#[test]
fn the_lower_lane_is_only_as_sure_as_its_source() {
    let period_ms = 1e3 / 60.0;
    let lower = |desk, options| strip(&after(desk, options)).lower;
    assert!(
        matches!(lower(AT_60, ""), Lower::Fixed { period_ms: ms } if (ms - period_ms).abs() < 1e-5)
    );
    assert_eq!(lower(BLIND_60, ""), Lower::Estimated { period_ms });
    assert_eq!(lower(Desk { desktop: "Hyprland", ..AT_60 }, ""), Lower::Estimated { period_ms });
    assert_eq!(lower(Desk { reports: Stated::Nothing, ..BLIND_60 }, ""), Lower::Missing);
    for claims in [Stated::TheTruth, Stated::Hz(144.0)] {
        let demo = after(Desk { claims, ..Desk::VARIABLE }, "--cap 100");
        assert_eq!((strip(&demo).lower, strip(&demo).story()), (Lower::Variable, Story::Followed));
        // The drawing, the GPU and the latch.
        assert_eq!(latencies(strip(&demo)), [1.8]);
    }
}

#[test]
fn each_mode_keeps_its_row_for_as_long_as_the_table_does() {
    let mut demo = after(AT_60, "");
    for keys in ["v", "c", "c", "c"] {
        press(&mut demo, keys);
        run_for(&mut demo, 1.0);
    }
    let story = |pacing| Some(demo.meters.timeline.row(pacing)?.strip.story());
    let capped = |fps| Pacing::UNCAPPED.with_cap(fps);
    let modes = [Pacing::VSYNC, Pacing::UNCAPPED, capped(30.0), capped(57.0), capped(60.0)];
    let expected =
        [Story::Queued, Story::SomeNeverShown, Story::Uneven(1, 2), Story::Even(1)].map(Some);
    assert_eq!(modes.map(story), [expected[0], expected[1], None, expected[2], expected[3]]);
}

#[test]
fn a_row_is_taken_afresh_twice_a_second_and_space_holds_it() {
    let mut demo = after(AT_60, "--cap 45 --jitter 3");
    let takes_in_two_seconds = |demo: &mut Demo| {
        let mut marks = vec![strip(demo).marks.clone()];
        for _ in 0..20 {
            run_for(demo, 0.1);
            marks.push(strip(demo).marks.clone());
        }
        marks.dedup();
        marks.len() - 1
    };
    assert_eq!(takes_in_two_seconds(&mut demo), 4);
    press(&mut demo, " ");
    assert_eq!(takes_in_two_seconds(&mut demo), 0);
}

#[test]
fn the_freeze_of_j_is_shown_for_a_while() {
    for desk in [AT_60, BLIND_60] {
        let mut demo = after(desk, "");
        press(&mut demo, "j");
        run_for(&mut demo, 2.0);
        assert_eq!(strip(&demo).story(), Story::Freeze);
        assert!(matches!(strip(&demo).stays(), Some([1, 30 | 31])), "{:?}", stays(strip(&demo)));
        run_for(&mut demo, 3.0);
        assert_eq!(strip(&demo).story(), Story::Queued);
    }
}
