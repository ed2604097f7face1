//! The model inside a dial, which has a tick for each recent frame.

use super::View;
use super::canvas::{BLUE, Canvas, DIM, Digits, FAINT, Point, Rect, TEXT, faded};
use crate::demo::render::Placement;
use crate::demo::scene::spin::{Dial, SPAN};
use crate::frames::Strategy;
use crate::units::millis;

/// The longest band of crowded ticks that is drawn in one shade, in degrees.
const LONGEST_BAND: f64 = 9.0;

const TICKS: &str = "  (each tick is one frame)";

/// The default scene. `header` is the place of the HUD's header, if that is shown.
pub fn scene(canvas: &mut Canvas, mut stage: Rect, header: Option<Rect>, view: &View) {
    if let Some(header) = header {
        let line = canvas.line();
        let row = stage.cut_bottom(line);
        arithmetic(canvas, row, view);
        stage.cut_bottom((line / 3.0).round());
        // The dial is round, so its top may fit between the figures in the header's corners.
        let chord = 2.0 * ((stage.height + header.height) * header.height).sqrt();
        let gap = header.width - 2.0 * canvas.width_of(' ') * super::status::CORNER_COLUMNS;
        if stage.y == header.bottom() && chord < gap {
            stage = Rect { y: header.y, height: stage.height + header.height, ..stage };
        }
    }
    let radius = stage.width.min(stage.height) / 2.0 * view.scene.camera.zoom;
    with_model(canvas, stage.centre(), radius, &view.scene.spin.dial, view);
}

/// Why the speed holds: a longer frame turns the model further.
fn arithmetic(canvas: &mut Canvas, row: Rect, view: &View) {
    let Some(frame) = view.meters.readout.frame else { return };
    let speed = view.meters.readout.speed;
    if speed.paused {
        return canvas.centred(row, TEXT, format_args!("speed {speed}"));
    }
    let turn = Digits(speed.value * frame.step.as_secs_f64());
    let measured_ms = Digits(millis(frame.measured));
    let step_ms = Digits(millis(frame.step));
    let unscaled = format_args!("dt {measured_ms} ms is ignored: always {turn}° a frame");
    let scaled = format_args!("dt {step_ms} ms × {speed} = {turn}° a frame");
    let sum = if frame.strategy == Strategy::PerFrame { unscaled } else { scaled };
    let width = canvas.width_of(sum) + canvas.width_of(TICKS);
    if width <= row.width {
        let end = canvas.text([row.centre()[0] - width / 2.0, row.y], TEXT, sum);
        canvas.text(end, DIM, TICKS);
    } else {
        canvas.centred(row, TEXT, sum);
    }
}

/// Both fit within `radius`.
pub fn with_model(canvas: &mut Canvas, centre: Point, radius: f32, dial: &Dial, view: &View) {
    let (hair, length) = (canvas.hair(), (0.05 * radius).max(0.4 * canvas.line()));
    let ring = [radius - length, radius];
    let behind = dial.marks.back().map_or(0.0, |oldest| dial.angle - oldest);
    let ahead = (360.0 - behind.abs()).copysign(behind);
    canvas.arc(centre, [ring[0], ring[0] + hair], [dial.angle, ahead], FAINT);

    // Ticks that would touch are drawn as one band.
    let touching = f64::from(1.7 * hair / radius).to_degrees();
    let mut marks = dial.marks.iter().copied().peekable();
    let mut from = marks.next();
    while let Some(start) = from {
        let mut end = start;
        while (end - start).abs() < LONGEST_BAND
            && let Some(mark) = marks.next_if(|mark| (mark - end).abs() < touching)
        {
            end = mark;
        }
        let age = ((dial.angle - start).abs() / SPAN) as f32;
        let colour = faded(BLUE, 1.0 - age * age);
        if end == start {
            canvas.spoke(centre, ring, start, 1.3 * hair, colour);
        } else {
            canvas.arc(centre, ring, [start, end - start], colour);
        }
        let band_goes_on = marks.peek().is_some_and(|mark| (mark - end).abs() < touching);
        from = if band_goes_on { Some(end) } else { marks.next() };
    }
    canvas.spoke(centre, [ring[0] - 0.7 * length, radius], dial.angle, 3.0 * hair, TEXT);

    let (radius, orientation) = (0.97 * ring[0], view.scene.orientation(dial.angle));
    canvas.picture.models.push(Placement { centre, radius: radius.max(1.0), orientation });
}
