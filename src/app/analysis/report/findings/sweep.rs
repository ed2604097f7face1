//! Seeded captures whose truth is known, held to the invariants of `analyze`.

use crate::analysis::logs::tests::read;
use crate::analysis::measure::log::Analysis;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use std::ops::Range;
use std::time::Duration;

const CAPTURES: u64 = 300;
/// A screen may show trouble up to two refreshes after it was drawn.
const LEEWAY_S: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Screen {
    Vsync,
    NewestWholeFrame,
    Tearing,
    Variable,
    Unlogged,
}

struct Capture {
    seed: u64,
    screen: Screen,
    hz: f64,
    usual_ms: f64,
    work_ms: Vec<f64>,
    random: Pcg64,
}

impl Capture {
    /// Eight seconds of even frames.
    fn calm(seed: u64) -> Self {
        use Screen::*;
        let mut random = Pcg64::seed_from_u64(seed);
        let screen =
            *[Vsync, NewestWholeFrame, Tearing, Variable, Unlogged].choose(&mut random).unwrap();
        let hz = *[59.94, 75.0, 120.0, 165.0, 360.0].choose(&mut random).unwrap();
        let usual_ms = 1e3 / hz / random.random_range(0.55..0.95);
        let mut capture = Self { seed, screen, hz, usual_ms, work_ms: Vec::new(), random };
        capture.add(usual_ms, 8e3);
        capture
    }

    fn seconds(&self) -> f64 {
        self.work_ms.iter().sum::<f64>() / 1e3
    }

    /// Frames of about `ms`, for about `total_ms`. Returns their time.
    fn add(&mut self, ms: f64, total_ms: f64) -> Range<f64> {
        let start_s = self.seconds();
        for _ in 0..(total_ms / ms).ceil() as usize {
            self.work_ms.push(ms * self.random.random_range(0.97..1.03));
        }
        start_s..self.seconds()
    }

    /// A stall or a slow spell, and a calm moment after it. Returns the trouble's time.
    fn add_trouble(&mut self) -> Range<f64> {
        let ms = self.random.random_range(4.0 * self.usual_ms..400.0);
        let total_ms = *[1.0, 500.0, 3e3, 30e3].choose(&mut self.random).unwrap();
        let time_s = self.add(ms, total_ms);
        let calm_ms = self.random.random_range(200.0..1500.0);
        self.add(self.usual_ms, calm_ms);
        time_s
    }

    fn log(&self) -> String {
        let period = 1e3 / self.hz;
        let mut ready = 0.0;
        let mut shown = vec![0.0];
        for work in &self.work_ms {
            ready += work;
            let last: f64 = shown[shown.len() - 1];
            let refresh = period * (ready / period).ceil();
            shown.push(match self.screen {
                Screen::Vsync => refresh.max(last + period),
                Screen::NewestWholeFrame => refresh,
                Screen::Variable => ready.max(last + period),
                Screen::Tearing | Screen::Unlogged => ready,
            });
        }
        if self.screen == Screen::Unlogged {
            return self
                .work_ms
                .iter()
                .fold("frame_ms\n".into(), |log, ms| log + &format!("{ms}\n"));
        }
        let rows = self.work_ms.iter().zip(shown.windows(2));
        rows.fold("frame_ms,display_ms\n".into(), |log, (ms, pair)| {
            log + &format!("{ms},{}\n", pair[1] - pair[0])
        })
    }

    fn analysed(&self, time_s: Option<Range<f64>>) -> Analysis {
        let skip = Duration::from_secs_f64(time_s.as_ref().map_or(0.0, |it| it.start));
        let length = time_s.map(|it| Duration::from_secs_f64(it.end - it.start));
        Analysis::of(&read(self.log()).unwrap(), skip, length).unwrap()
    }
}

fn found(analysis: &Analysis) -> Vec<Range<f64>> {
    let stalls = analysis.trouble().stalls.into_iter().map(|it| it.from_s..it.to_s);
    stalls.chain(analysis.trouble().slow_spells.into_iter().map(|it| it.from_s..it.to_s)).collect()
}

#[test]
fn making_a_capture_worse_removes_no_finding_and_makes_none_up_in_its_calm_start() {
    for mut capture in (0..CAPTURES).map(Capture::calm) {
        assert_eq!(found(&capture.analysed(None)), [], "seed {}", capture.seed);
        let mut troubles = Vec::new();
        for _ in 0..4 {
            troubles.push(capture.add_trouble());
            let found = found(&capture.analysed(None));
            for trouble in &troubles {
                let covers_it = |it: &Range<f64>| {
                    it.start < trouble.start + LEEWAY_S && it.end > trouble.end - LEEWAY_S
                };
                assert!(
                    found.iter().any(covers_it),
                    "seed {}: {trouble:?} in {found:?}",
                    capture.seed
                );
            }
            assert!(found.iter().all(|it| it.start > 7.5), "seed {}: {found:?}", capture.seed);
        }
    }
}

#[test]
fn a_zoom_changes_no_finding_inside_it() {
    for mut capture in (0..CAPTURES).map(Capture::calm) {
        let [_, trouble, _] = [(); 3].map(|()| capture.add_trouble());
        let time_s = trouble.start - 0.1..trouble.end + 0.1;
        let whole = capture.analysed(None);
        let zoomed = capture.analysed(Some(time_s.clone()));
        let mut inside = found(&whole);
        inside.retain(|it| it.end > time_s.start && it.start < time_s.end);
        assert!(!inside.is_empty() && found(&zoomed) == inside, "seed {}", capture.seed);
        assert!(zoomed.trouble().stalls.iter().all(|it| whole.trouble().stalls.contains(it)));
        assert_eq!(zoomed.refresh_hz, whole.refresh_hz, "seed {}", capture.seed);
    }
}

#[test]
fn no_rate_is_named_that_the_screen_does_not_have_and_a_plain_one_is_found() {
    for mut capture in (0..CAPTURES).map(Capture::calm) {
        for _ in 0..capture.seed % 4 {
            capture.add_trouble();
        }
        let analysis = capture.analysed(None);
        let is_fixed = matches!(capture.screen, Screen::Vsync | Screen::NewestWholeFrame);
        let named = analysis.refresh_hz.map(f64::round);
        assert_eq!(named, is_fixed.then_some(capture.hz.round()), "seed {}", capture.seed);
        assert_eq!(
            super::of(&analysis).concat().contains(" Hz"),
            is_fixed,
            "seed {}",
            capture.seed
        );
    }
}

#[test]
fn a_hitch_or_a_freeze_beside_a_freeze_is_a_stall_and_no_slow_spell() {
    for (first_ms, between, second_ms) in [(60.0, 5, 2000.0), (600.0, 12, 600.0)] {
        let calm = |frames| "16.667\n".repeat(frames);
        let log = format!("{}{first_ms}\n{}{second_ms}\n{}", calm(1200), calm(between), calm(1200));
        let trouble = Analysis::of(&read(log).unwrap(), Duration::ZERO, None).unwrap().trouble();
        let stalls: Vec<_> = trouble.stalls.iter().map(|it| it.longest_ms).collect();
        assert_eq!((stalls, trouble.slow_spells.len()), (vec![first_ms, second_ms], 0));
    }
}
