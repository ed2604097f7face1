use super::canvas::ORANGE;
use super::*;
use crate::demo::Demo;
use crate::demo::tests::{advance, headless, play};
use crate::measure::{stretches::Stretch, totals::Totals};
use crate::render::Picture;
use crate::timing::{FrameTime, Pacing, Strategy};

const SIZES: [(u32, u32); 8] = [
    (320, 240),
    (640, 480),
    (800, 600),
    (400, 900),
    (1600, 1200),
    (1920, 1080),
    (1920, 300),
    (3840, 2160),
];

fn compose(demo: &Demo, (width, height): (u32, u32)) -> Picture {
    let (mut canvas, Demo { settings, scene, meters, .. }) = (Canvas::new(), demo);
    let view = View { settings, scene, meters, notice: None };
    view.compose(&mut canvas, Size { width, height });
    canvas.picture
}

/// The corners of each glyph.
fn glyphs(picture: &Picture) -> Vec<[[f32; 2]; 2]> {
    let quads = picture.overlay.chunks(6).filter(|quad| quad[0].texel != quad[2].texel);
    quads.map(|quad| [quad[0].position, quad[2].position]).collect()
}

#[track_caller]
fn assert_tidy(demo: &Demo) {
    for size in SIZES {
        let glyphs = glyphs(&compose(demo, size));
        assert!(glyphs.len() > 30, "{size:?}");
        for (index, [from, to]) in glyphs.iter().enumerate() {
            assert!(from[0] >= 0.0 && from[1] >= 0.0, "{size:?}");
            assert!(to[0] <= size.0 as f32 && to[1] <= size.1 as f32, "{size:?}: {to:?}");
            assert_eq!(from.map(f32::fract), [0.0; 2], "text is on whole pixels");
            // Neighbours may share their faint edges.
            let overlaps =
                |[a, b]: &[[f32; 2]; 2]| (0..2).all(|i| to[i].min(b[i]) - from[i].max(a[i]) > 3.0);
            assert!(!glyphs[..index].iter().any(overlaps), "{size:?}: text overlaps at {from:?}");
        }
    }
}

#[test]
fn text_is_neither_clipped_nor_overlapping_from_320x240_to_4k() {
    for fps in [3, 999, 20_000] {
        let mut demo = headless(Settings::default());
        demo.settings.pacing.cap = Some(59.94);
        demo.scene.spin.nudge(-100.0);
        play(&mut demo, fps, 2);
        assert_tidy(&demo);
        let mode =
            |vsync| Stretch::of(Pacing { vsync, ..demo.settings.pacing }, &Totals::of_run(None));
        demo.meters.modes = [Some(mode(true)), Some(mode(false)), None, None];
        for (scene, help) in
            [(SceneKind::Bars, true), (SceneKind::Bars, false), (SceneKind::Spin, false)]
        {
            (demo.settings.scene, demo.settings.help) = (scene, help);
            assert_tidy(&demo);
        }
        demo.settings.show_lanes = true;
        assert_tidy(&demo);
        demo.scene.range = Some(crate::scene::range::Range::new());
        play(&mut demo, fps.min(500), 20);
        assert_tidy(&demo);
    }
}

#[test]
fn a_hitch_and_dead_vsync_stand_out() {
    let alarmed =
        |demo: &Demo| compose(demo, SIZES[2]).overlay.iter().any(|it| it.colour == ORANGE);
    let mut demo = headless(Settings::default());
    demo.meters.vsync = Default::default();
    play(&mut demo, 60, 2);
    assert!(!alarmed(&demo));
    play(&mut demo, 1, 1);
    assert!(alarmed(&demo));
    play(&mut demo, 60, 10);
    assert!(!alarmed(&demo), "the hitch has scrolled away");
    play(&mut demo, 1000, 2);
    assert!(alarmed(&demo));
}

#[test]
fn a_tiny_picture_has_the_model_alone() {
    for side in [1, 64] {
        let picture = compose(&headless(Settings::default()), (side, side));
        assert!(picture.overlay.is_empty() && picture.models[0].radius >= 1.0);
    }
}

#[test]
fn a_change_of_cap_is_marked_and_turns_no_healthy_frame_into_a_hitch() {
    let mut demo = headless(Settings::default());
    for fps in [30, 144, 15] {
        demo.set_pacing(Pacing { cap: Some(fps.into()), ..Pacing::UNCAPPED });
        play(&mut demo, fps, 1);
        assert!(compose(&demo, SIZES[2]).overlay.iter().all(|it| it.colour != ORANGE), "{fps}");
    }
    assert_eq!(demo.meters.history.slices.iter().filter(|slice| slice.new_mode).count(), 2);
}

#[test]
fn the_measured_speed_is_half_for_per_frame_at_30_fps_and_raw_keeps_100_percent_in_a_stall() {
    let mut demo = headless(Settings { strategy: Strategy::PerFrame, ..Settings::default() });
    play(&mut demo, 30, 2);
    assert!((demo.meters.speed_share - 0.5).abs() < 1e-6);
    assert!(compose(&demo, SIZES[2]).overlay.iter().any(|it| it.colour == ORANGE));
    advance(&mut demo, FrameTime::plain(Duration::from_secs(1)));
    assert!((demo.scene.lanes.lane(Strategy::Raw).figures.speed_percent - 100.0).abs() < 1e-6);
}

#[test]
fn the_rows_of_the_bars_scene_move_at_full_half_and_quarter_rate() {
    let mut demo = headless(Settings { scene: SceneKind::Bars, ..Settings::default() });
    play(&mut demo, 50, 1);
    let steps = demo.scene.bars.rows.map(|trail| ((trail.0[0] - trail.0[1]) * 10.0).round());
    assert_eq!(steps, [18.0, 36.0, 72.0]);
    assert_eq!(compose(&demo, SIZES[2]).models.len(), 3);
}
