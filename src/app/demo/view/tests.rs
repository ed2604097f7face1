use super::canvas::ORANGE;
use super::*;
use crate::analysis::measure::figures::Stretches;
use crate::demo::Demo;
use crate::demo::render::Picture;
use crate::demo::tests::{headless, play, play_ms, press};
use crate::frames::{FrameRecord, Pacing, Strategy};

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
    let view = View {
        settings,
        scene,
        meters,
        notice: None,
        observed: meters.vsync.latest,
        can_tear: true,
    };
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
    for fps in [3, 999, 12_000] {
        let mut demo = headless(Settings::default());
        demo.settings.pacing = Pacing { cap: Some(59.94), ..Pacing::UNCAPPED };
        demo.scene.spin.nudge(-100.0);
        play(&mut demo, fps, 1);
        assert_tidy(&demo);
        for scene in [SceneKind::Rates, SceneKind::Bars, SceneKind::Spin] {
            demo.settings.scene = scene;
            assert_tidy(&demo);
        }
        demo.settings.show_lanes = true;
        assert_tidy(&demo);
        demo.settings.scene = SceneKind::Range;
        play(&mut demo, fps.min(100), 20);
        assert_tidy(&demo);
    }
}

#[test]
fn the_table_of_modes_and_the_keys_float_inside_the_picture_and_r_clears_the_table() {
    let mut demo = headless(Settings::default());
    play(&mut demo, 60, 1);
    let plain = SIZES.map(|size| compose(&demo, size));
    let assert_floats = |demo: &Demo| {
        for (size, plain) in SIZES.into_iter().zip(&plain) {
            let picture = compose(demo, size);
            assert_eq!(picture.models[0].radius, plain.models[0].radius);
            let added = &picture.overlay[plain.overlay.len()..];
            let inside =
                |[x, y]: [f32; 2]| x >= 0.0 && y >= 0.0 && x <= size.0 as f32 && y <= size.1 as f32;
            assert!(added.len() > 100 && added.iter().all(|it| inside(it.position)), "{size:?}");
        }
    };
    let mode = |vsync| {
        let (mut stretches, pacing) =
            (Stretches::new(0, None), Pacing { vsync, ..Pacing::UNCAPPED });
        stretches.add(&FrameRecord { number: 60, pacing, ..FrameRecord::default() });
        Some(stretches.all().0)
    };
    demo.meters.modes = [mode(true), mode(false), None, None];
    assert_floats(&demo);
    press(&mut demo, "l");
    let over_lanes = compose(&demo, SIZES[2]);
    assert!(over_lanes.overlay.iter().all(|it| it.colour != canvas::PANEL));
    press(&mut demo, "l");
    press(&mut demo, "r");
    play(&mut demo, 60, 1);
    assert_eq!(
        compose(&demo, SIZES[2]).overlay.iter().filter(|it| it.colour == canvas::PANEL).count(),
        0
    );
    demo.settings.help = true;
    assert!(compose(&demo, SIZES[0]).overlay.iter().any(|it| it.colour == canvas::PANEL));
}

#[test]
fn seven_lanes_fill_their_rows_evenly() {
    let demo = headless(Settings { show_lanes: true, ..Settings::default() });
    for size in SIZES {
        let models = compose(&demo, size).models;
        let rows: Vec<_> =
            models.chunk_by(|a, b| a.centre[1] == b.centre[1]).map(<[_]>::len).collect();
        assert!(models.len() == 7 && rows[0] - rows[rows.len() - 1] <= 1, "{size:?}: {rows:?}");
    }
}

#[test]
fn a_hitch_and_dead_vsync_stand_out() {
    let alarmed =
        |demo: &Demo| compose(demo, SIZES[2]).overlay.iter().any(|it| it.colour == ORANGE);
    let mut demo = headless(Settings::default());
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
fn the_measured_speed_is_half_for_per_frame_at_30_fps_and_a_lanes_speed_agrees_with_its_drift() {
    let mut demo = headless(Settings { strategy: Strategy::PerFrame, ..Settings::default() });
    play(&mut demo, 30, 2);
    assert!((demo.meters.speed_share.unwrap() - 0.5).abs() < 1e-6);
    assert!(compose(&demo, SIZES[2]).overlay.iter().any(|it| it.colour == ORANGE));
    play_ms(&mut demo, &[1000]);
    let [raw, clamped] =
        [Strategy::Raw, Strategy::Clamped].map(|it| demo.scene.lanes.lane(it).figures);
    assert!(raw.drift_ms == 750.0 && raw.speed_percent > 200.0);
    assert!(clamped.drift_ms == 0.0 && (clamped.speed_percent - 100.0).abs() < 1e-6);
}

#[test]
fn the_rows_of_the_bars_scene_move_at_full_half_and_quarter_rate() {
    let mut demo = headless(Settings { scene: SceneKind::Bars, ..Settings::default() });
    play(&mut demo, 50, 1);
    let steps = demo.scene.bars.rows.map(|trail| ((trail.0[0] - trail.0[1]) * 10.0).round());
    assert_eq!(steps, [18.0, 36.0, 72.0]);
    assert_eq!(compose(&demo, SIZES[2]).models.len(), 3);
}
