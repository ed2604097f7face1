use super::canvas::ORANGE;
use super::*;
use crate::world::{Settings, tests::play};

const SIZES: [(u32, u32, f32); 7] = [
    (320, 240, 1.0),
    (640, 480, 1.0),
    (800, 600, 1.0),
    (400, 900, 1.0),
    (1600, 1200, 2.0),
    (1920, 300, 1.0),
    (3840, 2160, 1.0),
];

fn compose(world: &World, (width, height, scale): (u32, u32, f32)) -> Picture {
    let mut picture = Picture::new();
    picture.compose(world, Size { width, height }, scale);
    picture
}

/// The corners of each glyph.
fn glyphs(picture: &Picture) -> Vec<[[f32; 2]; 2]> {
    let quads = picture.overlay().0.chunks(6).filter(|quad| quad[0].texel != quad[2].texel);
    quads.map(|quad| [quad[0].position, quad[2].position]).collect()
}

#[track_caller]
fn assert_tidy(world: &World) {
    for size in SIZES {
        let glyphs = glyphs(&compose(world, size));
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
        let mut world = World::new(Settings::default());
        world.settings.pacing.cap = Some(59.94);
        world.spin.nudge(-100.0);
        play(&mut world, fps, 2);
        assert_tidy(&world);
        world.settings.show_lanes = true;
        assert_tidy(&world);
        world.range = Some(crate::world::range::Range::new());
        play(&mut world, fps.min(500), 20);
        assert_tidy(&world);
    }
}

#[test]
fn a_hitch_and_dead_vsync_stand_out() {
    let alarmed =
        |world: &World| compose(world, SIZES[2]).overlay().0.iter().any(|it| it.colour == ORANGE);
    let mut world = World::new(Settings::default());
    play(&mut world, 60, 2);
    assert!(!alarmed(&world));
    play(&mut world, 1, 1);
    assert!(alarmed(&world));
    play(&mut world, 60, 10);
    assert!(!alarmed(&world), "the hitch has scrolled away");
    play(&mut world, 1000, 2);
    assert!(alarmed(&world));
}

#[test]
fn a_tiny_picture_has_the_model_alone() {
    for side in [1, 64] {
        let picture = compose(&World::new(Settings::default()), (side, side, 1.0));
        assert!(picture.overlay().0.is_empty() && picture.models[0].radius >= 1.0);
    }
}
