use super::{demo::SharedDemo, frame_loop::FrameLoop, recorder::Recorder};
use crate::platform::ScreenOptions;
use crate::world::{Pacing, Scene, Settings};

#[track_caller]
fn assert_no_allocation(settings: Settings) {
    let pacing = Pacing { vsync: false, cap: Some(500.0) };
    let demo = SharedDemo::new(Settings { pacing, ..settings }, crate::mesh::knot()).unwrap();
    let mut frames = FrameLoop::open(&ScreenOptions::HEADLESS, Default::default(), &demo).unwrap();
    let log = tempfile::NamedTempFile::new().unwrap();
    let recorder = Recorder::start(&demo.lock().world, Some(log.path())).unwrap();
    demo.lock().recorder = recorder;
    frames.frame().unwrap();
    // Long enough for the title, the figures and the log each to have their turn.
    let counted = allocation_counter::measure(|| {
        for _ in 0..300 {
            assert!(frames.frame().unwrap().is_some());
        }
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_steady_frame_allocates_nothing() {
    assert_no_allocation(Settings::default());
    assert_no_allocation(Settings { scene: Scene::Range, ..Settings::default() });
    assert_no_allocation(Settings { show_lanes: true, ..Settings::default() });
}
