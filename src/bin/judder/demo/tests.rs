use super::*;
use crate::input::Held;
use crate::measure::score::Scoreboard;
use crate::platform::{self, ScreenOptions};
use crate::recorder::run::RunJournal;
use crate::scene::{Camera, MAX_SPEED};
use crate::settings::SceneKind;
use crate::timing::{FrameRecord, FrameTime, Pacing, Strategy};
use std::time::Duration;

pub fn headless(settings: Settings) -> Demo {
    let screen = platform::open(&ScreenOptions::HEADLESS).expect("install libegl1 and Mesa");
    let model = (Source::default(), crate::mesh::knot());
    Demo::open(screen, model, settings, Timer::default()).unwrap()
}

/// A frame's logic on injected time, with nothing drawn.
pub fn advance(demo: &mut Demo, time: FrameTime) -> FrameRecord {
    let step = demo.stepper.step(time.measured, time.measured);
    demo.scene.advance(step, time);
    demo.meters.count_frame(time.raw);
    let record = demo.record(demo.meters.elapsed, time, step);
    demo.meters.add(&record);
    demo.scene.lanes.score(&record);
    record
}

pub fn play(demo: &mut Demo, fps: u32, seconds: u32) {
    for _ in 0..fps * seconds {
        advance(demo, FrameTime::plain(Duration::from_secs(1) / fps));
    }
}

fn title(demo: &mut Demo) -> Option<String> {
    demo.title.update(&demo.meters, &demo.settings, &demo.scene).map(String::from)
}

#[test]
fn the_spin_is_the_same_at_any_frame_rate() {
    for fps in [5, 15, 60, 240, 5000] {
        let mut demo = headless(Settings::default());
        play(&mut demo, fps, 5);
        assert!((demo.scene.spin.turned - 450.0).abs() < 0.01, "{fps}: {}", demo.scene.spin.turned);
        assert!((demo.scene.spin.angle - 90.0).abs() < 0.01);
    }
}

#[test]
fn held_keys_act_by_time_at_any_frame_rate() {
    for fps in [20, 1000] {
        let mut demo = headless(Settings::default());
        demo.apply(&Input::Hold(Held { throttle: 1.0, roll: -1.0 }));
        play(&mut demo, fps, 1);
        assert!((demo.scene.spin.velocity() - 165.0).abs() < 0.01);
        assert!((demo.scene.spin.roll - 180.0).abs() < 0.01);
        play(&mut demo, fps, 10);
        assert_eq!(demo.scene.spin.velocity(), MAX_SPEED);
    }
}

#[test]
fn presses_change_the_speed_and_reset_restores_it() {
    let mut demo = headless(Settings::default());
    [Input::Faster, Input::Faster, Input::Slower].into_iter().for_each(|key| demo.apply(&key));
    play(&mut demo, 50, 1);
    demo.apply(&Input::TogglePause);
    play(&mut demo, 50, 1);
    demo.apply(&Input::Zoom(3.0));
    demo.apply(&Input::Reset);
    assert!((demo.scene.spin.turned - 105.0).abs() < 1e-6);
    assert_eq!((demo.scene.spin.angle, demo.scene.spin.velocity()), (0.0, 90.0));
    assert_eq!(demo.scene.camera, Camera::default());
}

#[test]
fn the_mouse_is_not_scaled_by_time() {
    let [slow, fast] = [10, 1000].map(|fps| {
        let mut demo = headless(Settings::default());
        play(&mut demo, fps, 1);
        demo.apply(&Input::Orbit { right: 50.0, down: 10.0 });
        play(&mut demo, fps, 1);
        demo.scene.camera
    });
    assert_eq!(slow, fast);
    assert_ne!(slow, Camera::default());
}

#[test]
fn the_cap_cycles_from_wherever_it_is() {
    let mut demo = headless(Settings::default());
    demo.settings.pacing.cap = Some(59.94);
    (demo.settings.own_cap, demo.settings.pacing.vsync) = (Some(59.94), false);
    let caps = [(); 7].map(|()| {
        demo.apply(&Input::NextCap);
        demo.settings.pacing.to_string()
    });
    assert_eq!(
        caps,
        ["cap 60", "cap 144", "cap 240", "cap display", "uncapped", "cap 30", "cap 59.94"]
    );
}

#[test]
fn a_suspension_moves_the_model_by_the_clamp_but_counts_in_full() {
    let mut demo = headless(Settings::default());
    advance(&mut demo, FrameTime::plain(Duration::from_secs(10)));
    assert_eq!(demo.scene.spin.turned, 22.5);
    assert_eq!(demo.meters.fps.instant(), Some(0.1));
}

#[test]
fn the_title_follows_a_change_in_half_a_second_and_ignores_noise_and_its_own_hitch() {
    for (before_us, after_us) in
        [(200, 16_667), (16_667, 33_333), (16_667, 1000), (50_000, 100_000)]
    {
        let (mut demo, mut writes) = (headless(Settings::default()), Vec::new());
        let mut hitch = 0;
        while demo.meters.elapsed.as_secs() < 10 {
            let usual = if demo.meters.elapsed.as_secs() < 5 { before_us } else { after_us };
            let late = |frame: u64| frame * frame % 11 * usual / 500;
            let micros = usual + hitch + late(demo.meters.frames + 1) - late(demo.meters.frames);
            advance(&mut demo, FrameTime::plain(Duration::from_micros(micros)));
            let written = title(&mut demo).map(|text| (demo.meters.elapsed.as_secs_f64(), text));
            hitch = if written.is_some() { 80_000 } else { 0 };
            writes.extend(written);
        }
        assert!(writes.len() <= 5 && (5.0..5.55).contains(&writes[1].0), "{writes:?}");
        let fps: f64 = writes.last().unwrap().1.split(' ').nth(2).unwrap().parse().unwrap();
        assert!((fps * after_us as f64 / 1e6 - 1.0).abs() < 0.03, "{writes:?}");
    }
}

#[test]
fn equal_clock_readings_put_no_infinity_in_the_title() {
    let mut demo = headless(Settings::default());
    advance(&mut demo, FrameTime::plain(Duration::ZERO));
    assert_eq!(title(&mut demo), None);
    assert_eq!(demo.scene.spin.turned, 0.0);
}

#[test]
fn at_30_fps_the_per_frame_lane_runs_at_half_speed() {
    let mut demo = headless(Settings::default());
    play(&mut demo, 30, 2);
    let lane = demo.scene.lanes.lane(Strategy::PerFrame);
    assert!((lane.lead + 90.0).abs() < 0.01 && (lane.figures.speed_percent - 50.0).abs() < 0.01);
    assert!(demo.scene.lanes.lane(Strategy::Steady).lead.abs() < 0.01);
    demo.apply(&Input::ToggleLanes);
    assert_eq!(demo.scene.lanes.lane(Strategy::PerFrame).lead, 0.0);
}

#[test]
fn a_fall_from_1000_to_30_fps_costs_ema_33_degrees_and_steady_under_one() {
    let mut demo = headless(Settings::default());
    play(&mut demo, 1000, 1);
    play(&mut demo, 30, 5);
    assert!((demo.scene.lanes.lane(Strategy::Ema).lead + 33.5).abs() < 0.1);
    assert!(demo.scene.lanes.lane(Strategy::Steady).lead.abs() < 1.0);
}

#[test]
fn changing_strategy_does_not_make_the_angle_jump() {
    let mut demo = headless(Settings::default());
    for _ in Strategy::ALL {
        play(&mut demo, 50, 3);
        let before = demo.scene.spin.turned;
        demo.apply(&Input::NextStrategy);
        advance(&mut demo, FrameTime::plain(Duration::from_millis(20)));
        assert!((1.49..3.01).contains(&(demo.scene.spin.turned - before)));
    }
    assert_eq!(demo.settings.strategy, Strategy::Steady);
}

#[test]
fn the_chosen_clock_moves_the_model_and_the_counter_judges_it() {
    let mut demo = headless(Settings::default());
    let mut board = Scoreboard::new();
    let [raw, measured] = [20, 5].map(Duration::from_millis);
    (0..50).for_each(|_| {
        _ = board.add(&advance(&mut demo, FrameTime { measured, ..FrameTime::plain(raw) }))
    });
    assert!((demo.scene.spin.turned - 22.5).abs() < 1e-6);
    assert_eq!(board.score(Strategy::Raw).max_drift_ms, 750.0);
    assert_eq!(demo.meters.fps.over_run(), Some(50.0));
}

#[test]
fn keys_that_could_do_nothing_are_ignored() {
    let mut demo =
        headless(Settings { scene: SceneKind::Range, replaying: true, ..Settings::default() });
    [Input::NextCap, Input::ToggleLanes].into_iter().for_each(|key| demo.apply(&key));
    assert_eq!((demo.settings.pacing.cap, demo.settings.show_lanes), (None, false));
}

#[test]
fn lanes_show_no_error_while_every_frame_is_a_stall() {
    let mut demo = headless(Settings::default());
    play(&mut demo, 3, 2);
    assert_eq!(demo.scene.lanes.lane(Strategy::PerFrame).figures.error_ms, None);
}

#[test]
fn the_title_averages_ten_frames_however_uneven() {
    for frames in
        [[10, 10, 10, 10, 10, 10, 10, 10, 10, 110], [110, 10, 10, 10, 10, 10, 10, 10, 10, 10]]
    {
        let mut demo = headless(Settings::default());
        for ms in [500].into_iter().chain(frames) {
            advance(&mut demo, FrameTime::plain(Duration::from_millis(ms)));
        }
        assert_eq!(title(&mut demo).unwrap(), "judder | 50.0 FPS | vsync on | 90°/s");
    }
}

#[track_caller]
fn assert_no_allocation(settings: Settings) {
    let pacing = Pacing { cap: Some(500.0), ..Pacing::UNCAPPED };
    let log = tempfile::NamedTempFile::new().unwrap();
    let recorder = Recorder::start(RunJournal::new(Some(log.path())).unwrap(), None);
    let frames = |demo: &mut Demo, count| {
        (0..count).for_each(|_| assert!(demo.frame().unwrap().is_continue()));
    };
    let work = |demo: &mut Demo| {
        frames(demo, 50);
        // Long enough for the title, the figures and the log each to have their turn.
        assert_eq!(allocation_counter::measure(|| frames(demo, 300)).count_total, 0);
        Ok(())
    };
    headless(Settings { pacing, ..settings }).recorded(recorder, work).unwrap();
}

#[test]
fn a_steady_frame_allocates_nothing() {
    assert_no_allocation(Settings::default());
    assert_no_allocation(Settings { scene: SceneKind::Range, ..Settings::default() });
    assert_no_allocation(Settings {
        scene: SceneKind::Bars,
        strategy: Strategy::Locked,
        ..Settings::default()
    });
    assert_no_allocation(Settings { show_lanes: true, ..Settings::default() });
}

#[test]
fn a_dropped_file_replaces_the_model_or_leaves_it_and_loading_is_no_frame() {
    let mut demo = headless(Settings::default());
    let folder = tempfile::tempdir().unwrap();
    let mut drop_file = |name: &str, text: &str| {
        assert!(demo.frame().unwrap().is_continue());
        std::fs::write(folder.path().join(name), text).unwrap();
        let timed = demo.meters.frames;
        demo.apply(&Input::Open(folder.path().join(name)));
        assert!(demo.frame().unwrap().is_continue());
        assert_eq!(demo.meters.frames, timed);
        (demo.renderer.triangles(), demo.notice.as_ref().map(|notice| notice.text.clone()))
    };
    assert_eq!(
        drop_file("bad.stl", ""),
        (crate::mesh::knot().triangles(), Some("bad.stl: the file is empty".into()))
    );
    assert_eq!(drop_file("good.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"), (1, None));
}

#[test]
fn one_long_stall_with_uneven_frames_around_it_leaves_the_title_alone() {
    let mut demo = headless(Settings::default());
    let frames = [[17; 30].as_slice(), &[21, 640, 19, 21], &[17; 60]].concat();
    let write = |ms| {
        advance(&mut demo, FrameTime::plain(Duration::from_millis(ms)));
        title(&mut demo)
    };
    assert_eq!(frames.into_iter().filter_map(write).count(), 1);
}
