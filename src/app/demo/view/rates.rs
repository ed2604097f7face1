//! Three machines side by side: a row without delta time, and a row with it.

use super::canvas::{BLUE, Canvas, ORANGE, Rect, TEXT};
use super::{View, dial};
use crate::demo::scene::rates::MACHINES;
use crate::frames::TICK;

pub fn scene(canvas: &mut Canvas, mut area: Rect, view: &View) {
    let (line, speed) = (canvas.line(), view.scene.spin.velocity());
    let (fps, per_frame) = (view.meters.readout.over_frames, speed * TICK.as_secs_f64());
    let (gap, width) = ((line / 3.0).round(), area.width / MACHINES.len() as f32);
    // In a tall window the rows keep close to their dials, in the middle.
    let height = (area.height / 2.0).min(width + 4.0 * line).floor();
    area.cut_top((area.height / 2.0 - height).floor());
    let (width, has_text) = (width.min(1.6 * height), height >= 4.0 * line);
    for scaled in [false, true] {
        let mut row = area.cut_top(height);
        if has_text {
            row.cut_top(gap);
            let (colour, title) = match scaled {
                true => (BLUE, format_args!("With delta time: angle += {speed:.0}° × dt")),
                false => (ORANGE, format_args!("Without delta time: angle += {per_frame:.1}°")),
            };
            canvas.centred(row.cut_top(line), colour, title);
        }
        for (index, (machine, every)) in view.scene.rates.machines.iter().zip(MACHINES).enumerate()
        {
            let mut cell = Rect { x: row.centre()[0] + (index as f32 - 1.5) * width, width, ..row };
            if let Some(fps) = fps.filter(|_| has_text).map(|fps| fps / every as f64) {
                let turns = if scaled { speed } else { fps * per_frame };
                let both = format_args!(" {fps:.0} FPS: {turns:.0}°/s ");
                let rate = format_args!("{fps:.0} FPS");
                let caption = if canvas.width_of(both) <= width { both } else { rate };
                canvas.centred(Rect { y: cell.bottom() - line, ..cell }, TEXT, caption);
            }
            cell.cut_bottom(if has_text { line } else { 0.0 });
            let radius = 0.47 * cell.width.min(cell.height) * view.scene.camera.zoom.min(1.0);
            let dial = if scaled { &machine.scaled } else { &machine.per_frame };
            dial::with_model(canvas, cell.centre(), radius, dial, view);
        }
    }
}
