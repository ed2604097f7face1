use super::canvas::ORANGE;
use super::*;
use crate::demo::Demo;
use crate::demo::tests::{headless, play};
use crate::render::Picture;

const SIZES: [(u32, u32, f32); 7] = [
    (320, 240, 1.0),
    (640, 480, 1.0),
    (800, 600, 1.0),
    (400, 900, 1.0),
    (1600, 1200, 2.0),
    (1920, 300, 1.0),
    (3840, 2160, 1.0),
];

fn compose(demo: &Demo, (width, height, scale): (u32, u32, f32)) -> Picture {
    let (mut canvas, Demo { settings, scene, meters, .. }) = (Canvas::new(), demo);
    let view = View { settings, scene, meters, notice: None };
    view.compose(&mut canvas, Size { width, height }, scale);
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
        assert!(glyphs.len() > 60, "{size:?}");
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
        let picture = compose(&headless(Settings::default()), (side, side, 1.0));
        assert!(picture.overlay.is_empty() && picture.models[0].radius >= 1.0);
    }
}
