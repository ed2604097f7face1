use super::*;

pub fn frame(raw: Duration) -> FrameTime {
    FrameTime { raw, by_chosen_clock: raw, ..FrameTime::default() }
}

pub fn play(world: &mut World, fps: u32, seconds: u32) {
    for _ in 0..fps * seconds {
        world.advance(frame(Duration::from_secs(1) / fps));
    }
}

#[test]
fn the_spin_is_the_same_at_any_frame_rate() {
    for fps in [5, 15, 60, 240, 5000] {
        let mut world = World::new(Settings::default());
        play(&mut world, fps, 5);
        assert!((world.spin.turned - 450.0).abs() < 0.01, "{fps}: {}", world.spin.turned);
        assert!((world.spin.angle - 90.0).abs() < 0.01);
    }
}

#[test]
fn held_keys_act_by_time_at_any_frame_rate() {
    for fps in [20, 1000] {
        let mut world = World::new(Settings::default());
        world.apply(Input::Hold(Held { throttle: 1.0, roll: -1.0 }));
        play(&mut world, fps, 1);
        assert!((world.spin.velocity() - 165.0).abs() < 0.01);
        assert!((world.spin.roll - 180.0).abs() < 0.01);
        play(&mut world, fps, 10);
        assert_eq!(world.spin.velocity(), MAX_SPEED);
    }
}

#[test]
fn presses_change_the_speed_and_reset_restores_it() {
    let mut world = World::new(Settings::default());
    [Input::Faster, Input::Faster, Input::Slower].into_iter().for_each(|key| world.apply(key));
    play(&mut world, 50, 1);
    world.apply(Input::TogglePause);
    play(&mut world, 50, 1);
    world.apply(Input::Zoom(3.0));
    world.apply(Input::Reset);
    assert!((world.spin.turned - 105.0).abs() < 1e-6);
    assert_eq!((world.spin.angle, world.spin.velocity()), (0.0, 90.0));
    assert_eq!(world.camera, Camera::default());
}

#[test]
fn the_mouse_is_not_scaled_by_time() {
    let [slow, fast] = [10, 1000].map(|fps| {
        let mut world = World::new(Settings::default());
        play(&mut world, fps, 1);
        world.apply(Input::Orbit { right: 50.0, down: 10.0 });
        play(&mut world, fps, 1);
        world.camera
    });
    assert_eq!(slow, fast);
    assert_ne!(slow, Camera::default());
}

#[test]
fn the_cap_cycles_from_wherever_it_is() {
    let mut world = World::new(Settings::default());
    world.settings.pacing.cap = Some(59.94);
    let caps = [(); 5].map(|()| {
        world.apply(Input::NextCap);
        world.settings.pacing.cap
    });
    assert_eq!(caps, [Some(60.0), Some(144.0), Some(240.0), None, Some(30.0)]);
}

#[test]
fn a_suspension_moves_the_model_by_the_clamp_but_counts_in_full() {
    let mut world = World::new(Settings::default());
    world.advance(frame(Duration::from_secs(10)));
    assert_eq!(world.spin.turned, 22.5);
    assert_eq!(world.meters.fps.instant(), Some(0.1));
}

#[test]
fn the_title_is_written_at_most_ten_times_a_second() {
    let (mut world, mut title) = (World::new(Settings::default()), Title::new());
    let mut written = Vec::new();
    for count in 0..5000 {
        world.advance(frame(Duration::from_micros(200)));
        written.extend(title.update(Duration::from_micros(200) * count, &world).map(String::from));
    }
    assert!((4..=10).contains(&written.len()));
    assert_eq!(written[3], "judder | 5000.0 FPS | vsync on | 90°/s");
}

#[test]
fn equal_clock_readings_put_no_infinity_in_the_title() {
    let mut world = World::new(Settings::default());
    world.advance(frame(Duration::ZERO));
    assert_eq!(Title::new().update(Duration::ZERO, &world), None);
    assert_eq!(world.spin.turned, 0.0);
}

#[test]
fn at_30_fps_the_per_frame_lane_runs_at_half_speed() {
    let mut world = World::new(Settings::default());
    play(&mut world, 30, 2);
    let lane = world.lanes.lane(Strategy::PerFrame);
    assert!((lane.lead + 90.0).abs() < 0.01 && (lane.shown.speed_percent - 50.0).abs() < 0.01);
    assert!(world.lanes.lane(Strategy::Steady).lead.abs() < 0.01);
    world.apply(Input::ToggleLanes);
    assert_eq!(world.lanes.lane(Strategy::PerFrame).lead, 0.0);
}

#[test]
fn a_fall_from_1000_to_30_fps_costs_ema_33_degrees_and_steady_none() {
    let mut world = World::new(Settings::default());
    play(&mut world, 1000, 1);
    play(&mut world, 30, 5);
    assert!((world.lanes.lane(Strategy::Ema).lead + 33.5).abs() < 0.1);
    assert!(world.lanes.lane(Strategy::Steady).lead.abs() < 0.01);
}

#[test]
fn changing_strategy_does_not_make_the_angle_jump() {
    let mut world = World::new(Settings::default());
    for _ in Strategy::ALL {
        play(&mut world, 50, 3);
        let before = world.spin.turned;
        world.apply(Input::NextStrategy);
        world.advance(frame(Duration::from_millis(20)));
        assert!((1.49..3.01).contains(&(world.spin.turned - before)));
    }
    assert_eq!(world.settings.strategy, Strategy::Steady);
}

#[test]
fn the_chosen_clock_moves_the_model_and_the_counter_judges_it() {
    let mut world = World::new(Settings::default());
    let [raw, by_chosen_clock] = [20, 5].map(Duration::from_millis);
    (0..50).for_each(|_| _ = world.advance(FrameTime { by_chosen_clock, ..frame(raw) }));
    assert!((world.spin.turned - 22.5).abs() < 1e-6);
    assert_eq!(world.lanes.contest.score(Strategy::Raw).max_drift_ms, 750.0);
    assert_eq!(world.meters.fps.over_run(), Some(50.0));
}

#[test]
fn keys_that_could_do_nothing_are_ignored() {
    let mut world =
        World::new(Settings { scene: Scene::Range, replaying: true, ..Settings::default() });
    [Input::NextCap, Input::ToggleLanes].into_iter().for_each(|key| world.apply(key));
    assert_eq!((world.settings.pacing.cap, world.settings.show_lanes), (None, false));
}

#[test]
fn lanes_show_no_error_while_every_frame_is_a_stall() {
    let mut world = World::new(Settings::default());
    play(&mut world, 3, 2);
    assert_eq!(world.lanes.lane(Strategy::PerFrame).shown.error_ms, None);
}
