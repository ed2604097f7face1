//! The model inside a dial, which has a tick for each recent frame.

use super::View;
use super::canvas::{BLUE, Canvas, FAINT, Point, TEXT, faded};
use crate::demo::render::Placement;
use crate::demo::scene::spin::{Dial, SPAN};

/// The longest band of crowded ticks that is drawn in one shade, in degrees.
const LONGEST_BAND: f64 = 9.0;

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
