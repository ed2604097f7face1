//! Three machines side by side: a row without delta time, and a row with it.

use super::canvas::{BLUE, Canvas, DIM, Figure, ORANGE, Rect, TEXT};
use super::{View, dial};
use crate::demo::scene::rates::MACHINES;
use crate::frames::TICK;

pub fn scene(canvas: &mut Canvas, mut area: Rect, view: &View) {
    let (line, speed) = (canvas.line(), view.scene.spin.velocity());
    let (fps, per_frame) = (view.meters.readout.over_frames, speed * TICK.as_secs_f64());
    let height = (area.height / 2.0).floor();
    for scaled in [false, true] {
        let mut row = area.cut_top(height);
        let has_text = height >= 4.0 * line && canvas.columns(row.width) >= 42;
        let colour = if scaled { BLUE } else { ORANGE };
        if has_text {
            let title = row.cut_top((0.1 * height).max(line).round());
            if scaled {
                canvas.centred(
                    title,
                    colour,
                    format_args!("With delta time: angle += {speed:.0}° × dt"),
                );
            } else {
                canvas.centred(
                    title,
                    colour,
                    format_args!("Without delta time: angle += {per_frame:.1}°"),
                );
            }
        }
        let width = (row.width / MACHINES.len() as f32).min(1.6 * height);
        for (index, (machine, every)) in view.scene.rates.machines.iter().zip(MACHINES).enumerate()
        {
            let mut cell = Rect { x: row.centre()[0] + (index as f32 - 1.5) * width, width, ..row };
            if has_text {
                let caption = cell.cut_bottom((0.13 * height).max(line).round());
                let fps = fps.map(|fps| fps / every as f64);
                let turns =
                    Figure(if scaled { Some(speed) } else { fps.map(|fps| fps * per_frame) });
                let (rate, turns) = (Figure(fps), format_args!(" {turns:.0}°/s"));
                let rate = format_args!("{rate:.0} FPS");
                let whole = canvas.width_of(rate) + canvas.width_of(turns);
                if whole < width {
                    let at =
                        canvas.text([caption.centre()[0] - whole / 2.0, caption.y], TEXT, rate);
                    canvas.text(at, DIM, turns);
                } else {
                    canvas.centred(caption, TEXT, rate);
                }
            }
            let radius = 0.47 * cell.width.min(cell.height) * view.scene.camera.zoom.min(1.0);
            let dial = if scaled { &machine.scaled } else { &machine.per_frame };
            dial::with_model(canvas, cell.centre(), radius, dial, view);
        }
    }
}
