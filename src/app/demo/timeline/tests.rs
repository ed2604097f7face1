//! The timeline on the simulated desk, where the right picture is known.

use super::caption::Cost;
use super::*;
use crate::demo::Demo;
use crate::demo::tests::{on_desk, open_on_desk, press, run_for};
use crate::desk::{Desk, Vsync};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

const AT_60: Desk = Desk::WAYLAND.at(60.0);
const BLIND_60: Desk = Desk::X11.at(60.0);

fn after(desk: Desk, options: &str) -> Demo {
    let mut demo = on_desk(desk, &format!("--scene timeline {options}"));
    run_for(&mut demo, 4.0);
    demo
}

fn row(demo: &Demo) -> Row<'_> {
    demo.meters.timeline.row(demo.pacing, demo.settings.shows_other_screen).expect("a row")
}

fn words(row: Row) -> String {
    let Caption { gain, cost } = Caption::of(row);
    format!("{gain} {cost}")
}

fn caption(desk: Desk, options: &str) -> String {
    words(row(&after(desk, options)))
}

/// A letter for each refresh: `n` has a new frame, and `a` shows the last one again.
fn pattern(film: &Film) -> String {
    (0..film.refreshes.len()).map(|index| if film.is_repeat(index) { 'a' } else { 'n' }).collect()
}

/// Each in periods from the film's start: a tear a third of the way down the second refresh is 1.33.
fn tears(film: &Film) -> Vec<f64> {
    let in_refresh = |index| film.bands(index).skip(1).map(move |band| index as f64 + band.top);
    (0..film.refreshes.len()).flat_map(in_refresh).collect()
}

#[test]
fn vsync_is_whole_and_even_and_lags_by_the_latency_beside_it() {
    for hz in [30.0, 60.0, 500.0] {
        let demo = after(Desk::WAYLAND.at(hz), "");
        let row = row(&demo);
        assert_eq!(
            words(row),
            "No tearing and even motion, but it lags: each frame waits its turn."
        );
        assert_eq!((pattern(row.film), tears(row.film)), ("nnnnnnnn".into(), vec![]));
        let latency_ms = row.on_screen().latency_ms().unwrap();
        assert!((latency_ms - 2e3 / hz).abs() < 0.05);
        for (index, refresh_ms) in row.film.refreshes.iter().enumerate() {
            let lag_ms = refresh_ms - row.film.bands(index).next().unwrap().game_ms;
            assert!((lag_ms - latency_ms).abs() < 0.01, "{hz} Hz: {lag_ms}");
        }
    }
}

#[test]
fn each_tear_falls_where_the_screen_was_when_the_frame_was_swapped() {
    for (hz, cap) in [(60.0, 100.0), (60.0, 45.0), (144.0, 317.0), (500.0, 700.0)] {
        let options = format!("--scene timeline --vsync off --cap {cap} --jitter 0.5");
        let (mut demo, witnessed) = open_on_desk(Desk::WAYLAND.at(hz), &options);
        press(&mut demo, "t");
        run_for(&mut demo, 2.0);
        let drawn = tears(row(&demo).film);
        drop(demo);

        // The desk's first refresh is at its time zero.
        let swaps = witnessed.lock().unwrap().swaps.clone();
        let swaps: Vec<_> = swaps.iter().map(|swap| swap.at.as_secs_f64() * hz).collect();
        let are_the_same = |swaps: &[f64]| {
            let first_refresh = (swaps[0] - drawn[0]).round();
            swaps.iter().zip(&drawn).all(|(swap, tear)| (swap - first_refresh - tear).abs() < 0.005)
        };
        assert!((drawn.len() as f64 - 8.0 * cap / hz).abs() <= 1.5, "{drawn:?}");
        assert!(swaps.windows(drawn.len()).any(are_the_same), "{hz} Hz: {drawn:?}");
    }
}

#[test]
fn without_display_times_the_tears_are_one_frame_apart() {
    let demo = after(BLIND_60, "--vsync off --cap 100");
    let tears = tears(row(&demo).film);
    assert!(tears.len() >= 13);
    assert!(tears.windows(2).all(|pair| (pair[1] - pair[0] - 0.6).abs() < 0.001), "{tears:?}");
}

#[test]
fn t_switches_only_the_modes_that_can_tear() {
    let forced = Desk { vsync: Vsync::Forced, ..BLIND_60 };
    let dead = Desk { vsync: Vsync::Dead, ..BLIND_60 };
    for (desk, options, tears_before_and_after) in [
        (AT_60, "--vsync off", [false, true]),
        (BLIND_60, "--vsync off", [true, false]),
        (AT_60, "--cap 45", [false; 2]),
        (BLIND_60, "--cap 45", [false; 2]),
        (AT_60, "--cap display", [false; 2]),
        (Desk::VARIABLE, "--vsync off --cap 100", [false; 2]),
        (Desk::VARIABLE, "--vsync off", [false, true]),
        (Desk { tears: true, ..AT_60 }, "--vsync off --cap 45", [true, false]),
        (forced, "--vsync off", [false; 2]),
        (dead, "", [true, false]),
    ] {
        let mut demo = after(desk, options);
        for should_tear in tears_before_and_after {
            assert_eq!(!tears(row(&demo).film).is_empty(), should_tear, "{options} on {desk:?}");
            assert_eq!(words(row(&demo)).contains("it tears"), should_tear);
            assert!(!(should_tear && row(&demo).is_measured()));
            press(&mut demo, "t");
        }
    }
}

#[test]
fn a_cap_of_45_on_60_hz_stutters_and_one_of_30_does_not_measured_or_estimated() {
    for desk in [AT_60, BLIND_60] {
        for vsync in ["on", "off"] {
            let uneven = after(desk, &format!("--vsync {vsync} --cap 45"));
            assert!("nnnannnannna".contains(&pattern(row(&uneven).film)));
            assert!(words(row(&uneven)).ends_with("stutters: frames stay for 1 or 2 refreshes."));
            let even = after(desk, &format!("--vsync {vsync} --cap 30"));
            assert!("nanananan".contains(&pattern(row(&even).film)));
            assert!(words(row(&even)).ends_with("every frame stays for 2 refreshes."));
        }
    }
}

#[test]
fn a_change_of_mode_leaves_no_false_repeat_in_the_estimate() {
    for queue in 0..=3 {
        let mut demo = after(Desk { queue, ..BLIND_60 }, "--vsync off");
        for (key, stay) in [("v", 1), ("c", 2), ("v", 2)] {
            press(&mut demo, key);
            run_for(&mut demo, 1.2);
            assert_eq!(row(&demo).on_screen().stays(), Some([stay; 2]), "{queue} {key}");
        }
    }
}

#[test]
fn a_rare_repeat_is_in_the_caption_and_in_the_strip() {
    for (desk, options) in [(AT_60, "--cap 57"), (Desk::WAYLAND, "--vsync off --cap 139")] {
        let demo = after(desk, options);
        assert!(words(row(&demo)).contains("stutters"), "{}", words(row(&demo)));
        assert_eq!(pattern(row(&demo).film), "nnnannnn");
    }
}

#[test]
fn each_kind_of_mode_has_a_gain_and_a_cost() {
    let quick = Desk { cpu_ms: 0.19, gpu_ms: 0.1, ..AT_60 };
    let withheld = Desk { desktop: "Hyprland", ..AT_60 };
    for (desk, options, words) in [
        (
            quick,
            "--vsync off",
            "Even motion and little lag, but 99% of the frames are never shown.",
        ),
        (
            BLIND_60,
            "--vsync off",
            "Little lag, but it tears: at each orange line, a new frame cuts in.",
        ),
        (withheld, "", "No tearing and even motion, but it lags: each frame waits its turn."),
        (
            Desk::VARIABLE,
            "--cap 100",
            "No tearing, even motion and little lag, but fewer pictures than at the top rate.",
        ),
        (
            AT_60,
            "--cap 30 --strategy per-frame",
            "No tearing, but it stutters: the steps are uneven.",
        ),
    ] {
        assert_eq!(caption(desk, options), words);
    }
}

#[test]
fn modes_that_all_run_at_the_screens_rate_lag_only_if_their_latency_says_so() {
    for desk in [AT_60, BLIND_60] {
        for cap in ["", "--cap 60", "--cap 120"] {
            let demo = after(desk, cap);
            let is_late = row(&demo).figures.measured.latency_ms().is_none_or(|ms| ms > 15.0);
            assert!(words(row(&demo)).contains("even motion"));
            assert_eq!(words(row(&demo)).contains("it lags"), is_late);
        }
    }
}

#[test]
fn a_row_is_taken_afresh_twice_a_second_and_space_holds_it() {
    let mut demo = after(AT_60, "--cap 45 --jitter 3");
    let takes_in_two_seconds = |demo: &mut Demo| {
        let mut films = vec![row(demo).film.frames.clone()];
        for _ in 0..20 {
            run_for(demo, 0.1);
            films.push(row(demo).film.frames.clone());
        }
        films.dedup();
        films.len() - 1
    };
    assert_eq!(takes_in_two_seconds(&mut demo), 4);
    press(&mut demo, " ");
    assert_eq!(takes_in_two_seconds(&mut demo), 0);
}

#[test]
fn the_freeze_of_j_is_shown_for_a_while_even_just_after_a_change_of_mode() {
    for desk in [AT_60, BLIND_60] {
        for keys in ["j", "vj", "cj"] {
            let mut demo = after(desk, "");
            press(&mut demo, keys);
            run_for(&mut demo, 2.0);
            let cost = Caption::of(row(&demo)).cost;
            assert!(matches!(cost, Cost::Freeze { ms: 495.0..535.0 }), "{keys}: {cost:?}");
            assert!(pattern(row(&demo).film).ends_with("aaaa"), "{keys}");
            run_for(&mut demo, 3.0);
            assert!(!matches!(Caption::of(row(&demo)).cost, Cost::Freeze { .. }));
        }
    }
}

#[track_caller]
fn assert_caption_agrees(row: Row, case: &str) {
    let said = words(row);
    let says = |part: &str| said.to_lowercase().contains(part);
    let case = format!("{case}: {}: {said}", row.figures.pacing);
    let hz = row.figures.screen.hertz();
    let fps = row.figures.fps();
    let on_screen = row.on_screen();
    let shown_fps = on_screen.shown_fps().unwrap();
    let pattern = pattern(row.film);
    assert!(said.chars().count() <= 83, "{case}");
    assert_eq!(says("it tears") || says("so it tears"), row.tears() && !says("froze"), "{case}");
    assert!(row.tears() || tears(row.film).is_empty(), "{case}");
    if says("froze") {
        return;
    }

    if let Some(judder_ms) = on_screen.judder_ms() {
        let is_large = judder_ms > 100.0 / shown_fps;
        assert_eq!(says("stutters"), is_large && !says("no effect"), "{case}: {judder_ms}");
        assert!(!(is_large && says("even motion")), "{case}");
    }
    if let Some(latency_ms) = on_screen.latency_ms().filter(|_| row.is_measured()) {
        assert!(!says("little lag") || latency_ms < 1e3 / hz, "{case}: {latency_ms}");
        assert!(!says("it lags") || latency_ms > 800.0 / hz, "{case}: {latency_ms}");
    }
    assert!(!says("never shown") || fps > shown_fps, "{case}");
    let Some([fewest, most]) = on_screen.stays() else {
        return assert!(!pattern.contains('a') && !says("refreshes"), "{case}");
    };
    let mean_stay = hz / shown_fps;
    assert!((0.92 * fewest as f64..1.08 * most as f64).contains(&mean_stay), "{case}: {mean_stay}");
    assert!(!says("even motion") || fewest == most, "{case}");
    assert!(most == 1 || pattern.contains('a'), "{case}: {pattern}");
    if says("even motion") && most == 1 {
        assert!(!pattern.contains('a'), "{case}: {pattern}");
    }
}

#[test]
fn no_caption_contradicts_its_figures_or_its_strip_over_random_keys_loads_and_rates() {
    let desks = [Desk::WAYLAND, Desk::X11, Desk::VARIABLE, Desk { queue: 0, ..Desk::X11 }];
    for seed in 0..200 {
        let mut random = Pcg64::seed_from_u64(seed);
        let hz = *[60.0, 59.94, 75.0, 144.0, 240.0, 500.0].choose(&mut random).unwrap();
        let busy = *[0.0, 0.0, 0.05].choose(&mut random).unwrap();
        let desk = Desk { busy, seed, ..desks.choose(&mut random).unwrap().at(hz) };
        let mut share_of_a_refresh =
            || *[0.0, 0.0, 0.3, 0.9, 1.4].choose(&mut random).unwrap() * 1e3 / hz;
        let options = format!("--load {} --jitter {}", share_of_a_refresh(), share_of_a_refresh());
        let mut demo = on_desk(desk, &format!("--scene timeline {options}"));
        for _ in 0..6 {
            run_for(&mut demo, random.random_range(1.5..3.0));
            let case = format!("seed {seed}, {hz} Hz, {options}");
            for is_switched in [false, true] {
                let row = demo.meters.timeline.row(demo.pacing, is_switched);
                assert_caption_agrees(row.expect(&case), &case);
            }
            press(&mut demo, ["v", "c", "cc", "ccc", "vc", "j", "\t"].choose(&mut random).unwrap());
        }
    }
}
