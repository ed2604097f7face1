use super::{demo::SharedDemo, frame_loop::FrameLoop};
use crate::platform::ScreenOptions;
use crate::trace::vsync::Pacing;
use crate::world::{Scene, Settings};

#[track_caller]
fn assert_no_allocation(settings: Settings) {
    let pacing = Pacing { vsync: false, cap: Some(500.0) };
    let demo = SharedDemo::new(Settings { pacing, ..settings }, Default::default()).unwrap();
    let mut frames =
        FrameLoop::open(&ScreenOptions::HEADLESS, crate::mesh::knot(), Default::default(), &demo)
            .unwrap();
    let log = tempfile::NamedTempFile::new().unwrap();
    demo.lock().start_recording(Some(log.path())).unwrap();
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

#[test]
fn a_dropped_file_replaces_the_model_or_leaves_it_and_loading_is_no_frame() {
    let demo = SharedDemo::new(Settings::default(), Default::default()).unwrap();
    let mut frames =
        FrameLoop::open(&ScreenOptions::HEADLESS, crate::mesh::knot(), Default::default(), &demo)
            .unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut drop_file = |name: &str, text: &str| {
        frames.frame().unwrap();
        std::fs::write(folder.path().join(name), text).unwrap();
        let timed = demo.lock().recorder.frames.count();
        demo.lock().world.apply(crate::world::Input::Open(folder.path().join(name)));
        frames.frame().unwrap();
        let demo = demo.lock();
        assert_eq!(demo.recorder.frames.count(), timed);
        (demo.triangles, demo.world.notice.clone().map(|(text, _)| text))
    };
    assert_eq!(
        drop_file("bad.stl", ""),
        (crate::mesh::knot().triangles(), Some("bad.stl: the file is empty".into()))
    );
    assert_eq!(drop_file("good.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"), (1, None));
}
