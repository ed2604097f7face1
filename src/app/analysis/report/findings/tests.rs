use crate::analysis::logs::tests::{read, rows};
use crate::analysis::measure::log::Analysis;
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use std::time::Duration;

const P: f64 = 1e3 / 60.0;

fn said_of(log: String) -> String {
    super::of(&Analysis::of(&read(log).unwrap(), Duration::ZERO, None).unwrap()).join(" ")
}

fn said(frames_ms: &[f64]) -> String {
    said_of(frames_ms.iter().fold("frame_ms\n".into(), |log, ms| log + &format!("{ms}\n")))
}

/// Each part is a row, and how often it comes.
fn said_on_screen(parts: &[(&str, usize)]) -> String {
    let rows = parts.iter().map(|(row, count)| format!("{row}\n").repeat(*count));
    said_of("frame_ms,display_ms\n".to_owned() + &rows.collect::<String>())
}

/// So many seconds of frames, with `extra_ms` added to the frame at each of the `times`.
fn with_stalls(
    mut frame_ms: impl FnMut() -> f64,
    seconds: f64,
    extra_ms: f64,
    times: &[f64],
) -> Vec<f64> {
    let (mut frames, mut time) = (Vec::new(), 0.0);
    while time < seconds {
        let ms = frame_ms();
        let stalls = times.iter().any(|at| (time..time + ms / 1e3).contains(at));
        frames.push(if stalls { ms + extra_ms } else { ms });
        time += ms / 1e3;
    }
    frames
}

#[track_caller]
fn assert_says(text: String, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
    let praises = |text: &str| text.contains("smooth") || text.contains("frames evenly");
    assert_eq!(praises(&text), praises(&parts.concat()), "{text}");
}

#[test]
fn the_rate_and_the_worst_frame_are_always_stated() {
    let even = "It drew frames evenly, at 60 FPS. Its longest frame took 17 ms, at 0.0 s.";
    assert_eq!(said(&[P; 600]), even);
    assert_says(said(&[[40.0; 250].as_slice(), &[4.8; 2000]].concat()), &["25 to 208 FPS"]);
    assert_says(said(&[80.0; 100]), &["It drew 12 FPS."]);
    assert_says(said(&[0.0, 0.0, 0.0, 15.6].repeat(100)), &["256 FPS", "took 16 ms"]);
    assert!(!said(&[0.0, 0.0, 0.0, 15.6].repeat(400)).contains("uneven"));
    assert_says(said(&[10.0, 20.0, 300.0]), &["9.1 FPS", "once, for 300 ms, at 0.0 s"]);
}

#[test]
fn a_period_has_its_count_and_span_and_hides_no_worse_stall() {
    let times: Vec<f64> = (1..=20).map(|it| 0.5 * f64::from(it)).chain([3.2, 7.7, 30.0]).collect();
    let mut frames = with_stalls(|| P, 60.0, P, &times);
    frames[3000] = 400.0;
    assert_says(
        said(&frames),
        &["24 times, 20 of them about every 0.52 s from 0.5 to 10.4 s", "lasted 400 ms"],
    );
    let mut frames = with_stalls(|| P, 10.2, P, &times[..20]);
    frames[315] = 400.0;
    assert_says(said(&frames), &["21 times, 20 of them about every 0.5"]);
    let mut frames = with_stalls(|| P, 20.0, 60.0, &[9.0, 9.1, 9.6, 9.8, 10.5]);
    frames[60] = 300.0;
    assert_says(said(&frames), &["6 times, from 1.0 to 11.1 s", "lasted 300 ms, at 1.0 s"]);
}

#[test]
fn a_period_is_found_through_strays_and_jitter() {
    let found = (0..200).filter(|&seed| {
        let mut random = Pcg64::seed_from_u64(seed);
        let (usual, jitter) = ([33.3, P, 8.3][seed as usize % 3], [0.0, 0.12][seed as usize % 2]);
        let seconds = if jitter > 0.0 { 40.0 } else { 22.0 };
        let mut times: Vec<f64> = (1..14)
            .map(|it| 3.0 * f64::from(it) + jitter * (random.random::<f64>() - 0.5))
            .collect();
        times.extend([(); 3].map(|()| random.random_range(0.0..seconds)));
        let text =
            said(&with_stalls(|| usual * random.random_range(0.95..1.05), seconds, 40.0, &times));
        text.contains("every 3.0 s") || text.contains("every 3.1 s")
    });
    let found = found.count();
    assert!(found >= 190, "{found}");
}

#[test]
fn stalls_at_random_are_given_no_period() {
    for seed in 0..600 {
        let (mut random, chance) =
            (Pcg64::seed_from_u64(seed), [0.004, 0.02, 0.08, 0.2][seed as usize % 4]);
        let text = said(&[(); 1200].map(|()| if random.random_bool(chance) { 97.0 } else { P }));
        assert!(!text.contains("every") && !text.contains("regular"), "{seed}: {text}");
    }
}

#[test]
fn an_uneven_pace_is_told_with_its_time_and_is_no_run_of_stalls() {
    let at_start = [[8.0, 18.0].repeat(77), vec![13.0; 1000]].concat();
    assert_says(said(&at_start), &["77 FPS", "for 2.0 s in all, between 0.0 and 2.0 s"]);
    let under = [("9.09,8.333", 10), ("9.09,16.667", 1)].repeat(60);
    let text = said_on_screen(&under);
    assert!(!text.contains("stall"), "{text}");
    assert_says(text, &["110 FPS on screen", "120 Hz", "repeat"]);
}

#[test]
fn time_that_was_never_shown_is_named_and_moves_no_stall() {
    let (even, unshown) = ("20,20", "20,");
    let late = said_on_screen(&[(unshown, 100), (even, 2500), ("100,100", 1), (even, 100)]);
    assert_says(late, &["100 ms, at 52.0 s", "first 2.0 s"]);
    assert_says(said_on_screen(&[(even, 3000), (unshown, 100)]), &["last 2.0 s"]);
    assert_says(said_on_screen(&[(even, 100), (unshown, 900)]), &["nothing is logged as shown"]);
}

#[test]
fn a_last_picture_that_stayed_through_a_long_frame_is_named() {
    assert_says(said_on_screen(&[("20,20", 300), ("3000,", 1)]), &["last 3.0 s"]);
}

#[test]
fn missing_rows_move_no_stall_and_shorten_no_period() {
    let (mut log, mut time) = ("Application,TimeInSeconds,MsBetweenPresents\n".to_owned(), 0.0);
    for frame in 1..=990 {
        let ms = if frame % 99 == 0 { 40.0 + f64::from(frame == 990) * 360.0 } else { 20.0 };
        time += ms / 1e3;
        if frame % 9 != 4 {
            log += &format!("g,{time},{ms}\n");
        }
    }
    let worst = Analysis::of(&read(&log).unwrap(), Duration::ZERO, None).unwrap().hitches[0];
    assert!((worst.time_s - 20.36).abs() < 0.01, "{}", worst.time_s);
    assert_says(said_of(log), &["about every 2.0 s", "400 ms, at 20.0 s"]);
}

#[test]
fn the_longest_frame_of_a_sampled_log_has_its_time() {
    let sample = |n| format!("{},{}", if n == 50.0 { "10,100" } else { "100,10" }, n * 1e8);
    assert_says(
        said_of("fps,frametime,elapsed\n".to_owned() + &rows(90, sample)),
        &["100 ms, at 4.9 s"],
    );
}

#[test]
fn a_freeze_keeps_its_length_beside_generated_frames() {
    let pair = |ms| format!("Intel XeSS-FG,8,8\nApplication,{ms},{ms}");
    let log = rows(600, |n| pair(if n == 300.0 { 1000 } else { 8 }));
    let header = "FrameType,MsBetweenPresents,MsBetweenDisplayChange\n".to_owned();
    assert_says(said_of(header + &log), &["once, for 1000 ms"]);
}

#[test]
fn a_cap_is_advised_only_at_a_refresh_rate_that_was_found() {
    let at_120 = said_on_screen(&[("4.1667,8.3333\n4.1667,", 600)]);
    assert_says(at_120, &["smooth", "drew 240 FPS", "120 Hz, so a cap of 120"]);
    let unknown = said_on_screen(&[("17,34\n17,", 600)]);
    assert!(unknown.contains("50% of") && !unknown.contains("cap of"), "{unknown}");
}

#[test]
fn even_pictures_of_uneven_steps_are_not_smooth() {
    let opening = "It ran at 100 FPS on screen, and its motion was uneven, with 5.7 ms of judder.";
    assert_says(said_on_screen(&[("2,10\n10,10\n10,10\n18,10", 100)]), &[opening]);
}

#[test]
fn periodic_stalls_that_stop_for_a_while_are_said_to() {
    let frames =
        with_stalls(|| 25.0, 80.0, 55.0, &[2.01, 4.01, 6.01, 8.01, 70.01, 72.01, 74.01, 76.01]);
    assert_says(said(&frames), &["every 2.1 s, off and on from 2.0 to 76.5 s"]);
}

#[test]
fn of_equal_stalls_the_first_is_the_worst() {
    let frames = with_stalls(|| 20.0, 10.0, 50.0, &[2.01, 3.51, 6.71]);
    assert_says(said(&frames), &["The worst lasted 70 ms, at 2.0 s"]);
}

#[test]
fn an_uneven_part_of_a_second_at_the_end_counts() {
    let frames = [vec![20.0; 150], [12.0, 26.0].repeat(24)].concat();
    assert_says(said(&frames), &["unevenly for 0.9 s in all, between 3.0 and 3.9 s"]);
}

/// Frames of 20 ms for 8 s, with a hole of 40 s after 2 s, and this much more in the frame at 6 s.
fn with_a_hole(extra_ms: f64) -> String {
    let row = |n: f64| {
        let hole = if n > 100.0 { 40.0 } else { 0.0 };
        let stalled = if n >= 300.0 { extra_ms / 1e3 } else { 0.0 };
        format!(
            "g,{},{}",
            n / 50.0 + hole + stalled,
            if n == 300.0 { 20.0 + extra_ms } else { 20.0 }
        )
    };
    "Application,TimeInSeconds,MsBetweenPresents\n".to_owned() + &rows(400, row)
}

#[test]
fn a_hole_is_a_finding_and_every_time_after_it_or_after_a_skip_is_the_logs_own() {
    let missing = "40.0 s are missing from the log, from 2.0 to 42.0 s. That may be a freeze";
    assert_says(said_of(with_a_hole(0.0)), &["It drew 50 FPS", missing]);
    let trace = read(with_a_hole(180.0)).unwrap();
    for (skip, frames) in [(0, 400), (1, 350), (20, 300), (45, 150)] {
        let analysis = Analysis::of(&trace, Duration::from_secs(skip), None).unwrap();
        let text = super::of(&analysis).join(" ");
        assert!(
            text.contains("200 ms, at 46.0 s") && text.contains(missing) == (skip < 2),
            "{text}"
        );
        assert!((analysis.hitches[0].time_s - 46.18).abs() < 1e-6);
        assert_eq!((analysis.hitches[0].frame, analysis.figures.frames), (300, frames));
    }
}

#[test]
fn a_hole_in_a_sampled_log_is_a_finding() {
    let sample = |n| format!("50,20,{}", n * 1e8 + if n > 40.0 { 2e9 } else { 0.0 });
    let text = said_of("fps,frametime,elapsed\n".to_owned() + &rows(80, sample));
    assert_says(text, &["2.0 s are missing from the log, from 4.0 to 6.0 s"]);
}

/// Each rate that a text names.
fn rates(text: &str) -> Vec<f64> {
    let words: Vec<_> = text.split(' ').collect();
    let ends = (1..words.len()).filter(|&index| words[index].starts_with("FPS"));
    let places =
        ends.flat_map(|end| [end - 1, if words[end - 2] == "to" { end - 3 } else { end - 1 }]);
    // In "slowed to 5 FPS", the word before "to" is no number.
    places.filter_map(|index| words[index].parse().ok()).collect()
}

fn capture() -> impl Strategy<Value = Vec<f64>> {
    (4.0..30.0, 0.0..0.4, any::<u64>()).prop_map(|(usual, noise, seed): (f64, f64, u64)| {
        let mut random = Pcg64::seed_from_u64(seed);
        with_stalls(|| usual * (1.0 + noise * (random.random::<f64>() - 0.5)), 8.0, 0.0, &[])
    })
}

proptest! {
    #![proptest_config(crate::analysis::logs::tests::seeded(200))]

    #[test]
    fn a_freeze_anywhere_is_reported(mut frames in capture(), place: prop::sample::Index, ms in 80..5000u32) {
        frames.insert(place.index(frames.len() + 1), ms.into());
        let text = said(&frames);
        prop_assert!(text.contains(&format!(" {ms} ms")) && !text.contains("evenly, at"), "{text}");
    }

    #[test]
    fn a_slow_spell_anywhere_is_reported_and_every_rate_named_was_run_at(
        mut frames in capture(),
        place: prop::sample::Index,
        (slow_ms, seconds) in (60.0..240.0, 1.5..9.0),
    ) {
        let (slow_fps, fastest): (f64, f64) = (1e3 / slow_ms, 1e3 / frames.iter().copied().fold(99.0, f64::min));
        let at = place.index(frames.len() + 1);
        frames.splice(at..at, vec![slow_ms; (seconds * slow_fps) as usize]);
        let text = said(&frames);
        prop_assert!(text.contains("It slowed to"), "{text}");
        prop_assert!(rates(&text).iter().any(|fps| (fps - slow_fps).abs() < 0.6) && !text.contains("smooth"), "{text}");
        prop_assert!(rates(&text).iter().all(|fps| (slow_fps - 0.6..fastest + 0.6).contains(fps)), "{text}");
    }

    #[test]
    fn even_is_never_said_beside_a_poor_low_or_a_stall(
        mut frames in capture(),
        longer in prop::collection::vec((any::<prop::sample::Index>(), 1.0..4.0), 0..4),
    ) {
        let count = frames.len();
        longer.iter().for_each(|(place, times)| frames[place.index(count)] *= times);
        let log = frames.iter().map(|ms| format!("{ms}\n")).collect::<String>();
        let analysis = Analysis::of(&read(log).unwrap(), Duration::ZERO, None).unwrap();
        let text = super::of(&analysis).join(" ");
        let is_sound = analysis.figures.fps.low1_mean > 20.0 && analysis.trouble().is_none();
        prop_assert!(!text.contains("frames evenly") || is_sound, "{text}");
    }
}

/// A PresentMon log of these rows, each a frame's time and the GPU's work on it.
fn said_with_gpu(column: &str, rows: &[(f64, &str)]) -> String {
    let rows: String = rows.iter().map(|(ms, gpu)| format!("game.exe,{ms},{ms},{gpu}\n")).collect();
    said_of(format!("Application,MsBetweenPresents,MsBetweenDisplayChange,{column}\n{rows}"))
}

#[test]
fn the_gpu_is_blamed_only_for_the_stalls_that_it_worked_in() {
    let with =
        |usual, stall: &[(f64, &'static str)]| [&[(10.0, usual); 90][..], stall].concat().repeat(4);
    for column in ["MsGPUBusy", "GPUBusy", "msGPUActive", "GpuActive"] {
        let idle = "in none of the stalls, so lower graphics settings are unlikely to help. It waited, \
            perhaps for the CPU, the disk or another program.";
        assert_says(said_with_gpu(column, &with("4", &[(100.0, "4")])), &[idle]);
    }
    let said = |rows: Vec<_>| said_with_gpu("MsGPUBusy", &rows);
    let busy = "in all of the stalls, so lower graphics settings can help.";
    let sets_the_rate = "97% of the time, so lower graphics settings can raise the frame rate.";
    assert_says(said(with("9.7", &[(100.0, "97")])), &[busy, sets_the_rate]);
    // The work on one frame holds up a later one.
    assert_says(said(with("9.7", &[(10.0, "97"), (10.0, "9.7"), (100.0, "9.7")])), &[busy]);
    // But not if it was too short for that, or was the work of another stall.
    assert_says(
        said(with("4", &[(12.0, "11.9"), (10.0, "4"), (10.0, "4"), (23.0, "4")])),
        &["in none of the stalls"],
    );
    assert_says(said(with("4", &[(100.0, "95"), (10.0, "4"), (100.0, "4")])), &["in 4 of the 8"]);
    for nothing in ["0", "NA"] {
        assert!(!said(with("9.7", &[(100.0, nothing)])).contains("of the stalls"));
        assert!(
            !said([vec![(10.0, "9.7"); 100], vec![(10.0, nothing); 500]].concat()).contains("GPU")
        );
        assert!(!said(with(nothing, &[(100.0, nothing)])).contains("GPU"));
    }
}

#[test]
fn the_gpu_is_judged_in_a_slow_spell_and_not_by_its_mean() {
    let rows = [vec![(10.0, "2"); 3000], vec![(40.0, "39"); 100], vec![(10.0, "2"); 3000]].concat();
    let text = said_with_gpu("MsGPUBusy", &rows);
    assert!(!text.contains("unlikely"), "{text}");
    let spell = "It slowed to 25 FPS for 4.0 s, from 30.0 to 34.0 s. Otherwise it kept to 100 FPS. \
        The GPU was busy with this game for 98% of that time, so lower graphics settings can help.";
    assert_says(text, &[spell]);
}

#[test]
fn a_time_of_the_gpu_that_its_frames_have_no_room_for_is_ignored() {
    let rows = [vec![(10.0, "2"); 300], vec![(10.0, "5000")], vec![(10.0, "2"); 300]].concat();
    assert_says(said_with_gpu("MsGPUBusy", &rows), &["smooth", "for 20% of the time"]);
}

#[test]
fn long_trouble_is_a_spell_and_many_freezes_are_each_a_stall() {
    let between_calm =
        |trouble: Vec<f64>| said(&[vec![10.0; 800], trouble, vec![10.0; 800]].concat());
    assert_says(
        between_calm(vec![1000.0; 30]),
        &["It slowed to 1.0 FPS for 30.0 s, from 8.0 to 38.0 s."],
    );
    assert_says(between_calm(vec![3000.0]), &["It stalled once, for 3000 ms, at 8.0 s."]);
    assert_says(
        between_calm(vec![100.0; 5]),
        &["once, for 500 ms, at 8.0 s, with frames of up to 100 ms."],
    );
    let freezes = [vec![300.0], vec![10.0; 20]].concat().repeat(50);
    assert_says(
        between_calm(freezes),
        &["second. It stalled 50 times, all of them about every 0.50 s"],
    );
    let deeper = [vec![25.0; 400], vec![100.0; 30], vec![25.0; 400]].concat();
    assert_says(
        between_calm(deeper),
        &["The slowest spell was 10 FPS for 3.0 s, from 18.0 to 21.0 s."],
    );
}

#[test]
fn a_part_of_one_frame_is_said_to_be_too_short() {
    let trace = read(format!("frame_ms,display_ms\n{}", "10,10\n".repeat(100))).unwrap();
    let analysis = Analysis::of(&trace, Duration::ZERO, Some(Duration::from_millis(1))).unwrap();
    assert_eq!(super::of(&analysis), ["There are too few frames to say how it ran."]);
}

#[test]
fn a_missed_refresh_is_a_stall_at_any_rate_but_noise_at_1000_fps_is_none() {
    for hertz in [60.0, 144.0, 240.0, 360.0, 500.0] {
        let period = 1e3 / hertz;
        let frames = [vec![period; 39], vec![2.0 * period]].concat().repeat(18);
        let rows: String = frames.iter().map(|ms| format!("{ms},{ms}\n")).collect();
        let pattern = format!("stalled 18 times, all of them about every {:.2} s", 41.0 / hertz);
        assert_says(said(&frames), &[&pattern]);
        assert_says(said_of(format!("frame_ms,display_ms\n{rows}")), &[&pattern]);
    }
    assert_says(said(&[vec![1.0; 99], vec![3.0]].concat().repeat(30)), &["drew frames evenly"]);
}

#[test]
fn a_cap_is_offered_for_uneven_frames_and_not_for_a_smooth_game_or_for_stalls() {
    let ending = "this chooses a cap for it: judder compare --game-fps 45";
    assert!(said(&[[21.5; 200], [22.9; 200]].concat()).ends_with(ending));
    assert!(!said(&[P; 300]).contains("compare"));
    let uneven = [("22.222,16.667", 2), ("22.222,33.333", 1)].repeat(90);
    assert!(said_on_screen(&uneven).ends_with(ending));
    assert!(!said_on_screen(&[("16.667,16.667", 300)]).contains("compare"));
    assert!(!said(&with_stalls(|| P, 5.0, 100.0, &[2.0])).contains("compare"));
}

#[test]
fn an_odd_frame_or_two_do_not_make_a_rate_a_misfit() {
    let frames = |row: &str, count| format!("{row},16.6667\n").repeat(count);
    let log = frames("16.6667,16.6667", 2) + &frames("33.3333,33.3333", 90);
    let said = said_of("frame_ms,display_ms,refresh_ms\n".to_owned() + &log);
    assert!(said.contains("30 FPS on screen") && !said.contains("does not fit"), "{said}");
}

#[test]
fn a_misfit_rate_that_is_not_the_overall_one_is_said_to_be_of_the_rest_of_the_time() {
    let calm = "20,16.6667,16.6667\n".repeat(4) + "20,33.3333,16.6667\n";
    let log = calm.repeat(50) + "1000,1000,16.6667\n" + &calm.repeat(50);
    assert_says(
        said_of("frame_ms,display_ms,refresh_ms\n".to_owned() + &log),
        &["It ran at 46 FPS", "The rest of the time it ran at 50 FPS, which does not fit"],
    );
}

#[test]
fn uneven_time_is_cut_to_the_part_that_was_asked_for() {
    let trace = read(format!("frame_ms\n{}", "10\n15\n".repeat(120))).unwrap();
    let analysis = Analysis::of(&trace, Duration::from_millis(500), None).unwrap();
    assert_says(super::of(&analysis).join(" "), &["for 2.5 s in all, between 0.5 and 3.0 s."]);
}
