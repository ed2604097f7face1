//! The two lanes of a timeline's row: frames as they were drawn, and as they were on screen.

use super::canvas::{BLUE, Canvas, Colour, DIM, INK, ORANGE, faded};
use super::rect::Rect;
use crate::demo::timeline::{Fate, Lower, Strip};

/// Frames that were shown take these in turn. They differ in lightness, so that every eye can tell them apart.
const SHOWN: [Colour; 2] = [BLUE, [200, 228, 250, 255]];
const NEVER_SHOWN: Colour = [88, 96, 112, 255];
const REFRESH: Colour = [98, 108, 130, 255];
/// Refreshes that are fewer pixels apart than this many thin lines would only make a grey band.
const CLOSEST_REFRESHES: f32 = 4.0;

struct Lanes<'a> {
    strip: &'a Strip,
    upper: Rect,
    lower: Rect,
}

pub fn lanes(canvas: &mut Canvas, mut area: Rect, strip: &Strip) {
    let line = canvas.line();
    let labels_x = area.x;
    let labels_width = canvas.width_of("on screen ");
    area = Rect { x: area.x + labels_width, width: area.width - labels_width, ..area };
    // The refreshes stand out a little above the upper lane and below the lower.
    let whole = area;
    area.cut_top(3.0 * canvas.hair());
    area.cut_bottom(3.0 * canvas.hair());
    let lane_height = (area.height / 3.0).clamp(0.0, 1.3 * line).round();
    let upper = area.cut_top((0.8 * lane_height).round());
    let lower = area.cut_bottom(lane_height.max(line));

    let mut label =
        |lane: Rect, text| canvas.text([labels_x, lane.centre()[1] - line / 2.0], DIM, text);
    label(upper, "drawn");
    match strip.lower {
        Lower::Missing => {}
        Lower::Estimated { .. } => _ = label(lower, "estimate"),
        Lower::Fixed { .. } | Lower::Variable => _ = label(lower, "on screen"),
    }
    let lanes = Lanes { strip, upper, lower };
    lanes.refreshes(canvas, whole);
    lanes.frames(canvas);
}

impl Lanes<'_> {
    fn x(&self, ms: f64) -> f32 {
        self.upper.x + self.upper.width * (ms / self.strip.length_ms) as f32
    }

    /// The part of `lane` between two times that is in view, on whole pixels.
    fn between(&self, lane: Rect, from_ms: f64, until_ms: f64) -> Rect {
        let [x, right] =
            [from_ms, until_ms].map(|ms| self.x(ms.clamp(0.0, self.strip.length_ms)).round());
        Rect { x, width: right - x, ..lane }
    }

    fn is_estimate(&self) -> bool {
        matches!(self.strip.lower, Lower::Estimated { .. })
    }

    fn refreshes(&self, canvas: &mut Canvas, area: Rect) {
        let width = canvas.hair();
        let colour = faded(REFRESH, if self.is_estimate() { 0.6 } else { 1.0 });
        let mut upright =
            |ms: f64| canvas.fill(Rect { x: self.x(ms).round(), width, ..area }, colour);
        if let Some(period_ms) = self.strip.period_ms() {
            let count = (self.strip.length_ms / period_ms).round() as u32;
            if area.width / count as f32 >= CLOSEST_REFRESHES * width {
                (0..=count).for_each(|refresh| upright(period_ms * f64::from(refresh)));
            }
            return;
        }
        for mark in &self.strip.marks {
            if let Fate::Shown { from_ms, .. } = mark.fate
                && (0.0..=self.strip.length_ms).contains(&from_ms)
            {
                upright(from_ms);
            }
        }
    }

    fn frames(&self, canvas: &mut Canvas) {
        let hair = canvas.hair();
        let usual_stay = self.strip.usual_stay();
        let mut shades = SHOWN.into_iter().cycle();
        // Frames that were never shown go first, so that they cannot cover a thin one that was.
        for mark in self.strip.marks.iter().filter(|mark| mark.fate == Fate::NeverShown) {
            let mut place = self.between(self.upper, mark.start_ms, mark.end_ms);
            // Several in one mark are too thin to be told apart, and are drawn as a band.
            place.width += if mark.frames == 1 { -hair } else { hair };
            if mark.end_ms > 0.0 && mark.start_ms < self.strip.length_ms {
                canvas.fill(
                    Rect { width: place.width.max(hair), ..place.inset_height(0.2) },
                    NEVER_SHOWN,
                );
            }
        }
        for mark in self.strip.marks.iter().filter(|mark| mark.fate != Fate::NeverShown) {
            let refreshes = self.strip.refreshes_of(mark);
            let shade = shades.next().unwrap_or(BLUE);
            let colour =
                if refreshes.is_some() && refreshes != usual_stay { ORANGE } else { shade };
            let mut drawn = self.between(self.upper, mark.start_ms, mark.end_ms);
            drawn.width = (drawn.width - hair).max(4.0 * hair);
            let mut leaves_at = self.x(mark.end_ms);
            if mark.end_ms > 0.0 && mark.start_ms < self.strip.length_ms {
                canvas.fill(drawn, colour);
                leaves_at = drawn.right() - hair;
            }
            if let Fate::Shown { from_ms, until_ms } = mark.fate {
                self.link(canvas, [leaves_at, self.x(from_ms) + hair], colour);
                self.stay(canvas, self.between(self.lower, from_ms, until_ms), refreshes, colour);
            }
        }
    }

    /// A line from the upper lane to the lower, cut off at the lanes' ends.
    fn link(&self, canvas: &mut Canvas, [from_x, to_x]: [f32; 2], colour: Colour) {
        let [left, right] = [self.upper.x, self.upper.right()];
        if from_x.max(to_x) < left + 2.0 * canvas.hair() || from_x.min(to_x) > right {
            return;
        }
        let [top, bottom] = [self.upper.bottom(), self.lower.y];
        let cut_at = |x: f32| {
            let share = (x - from_x) / (to_x - from_x);
            [x, top + share * (bottom - top)]
        };
        let from = if from_x < left { cut_at(left) } else { [from_x, top] };
        let to = if to_x > right { cut_at(right) } else { [to_x, bottom] };
        let opacity = if self.is_estimate() { 0.55 } else { 1.0 };
        canvas.stroke([from, to], 1.3 * canvas.hair(), faded(colour, opacity));
    }

    /// A frame's time on screen, which says how long it is if that is more than one refresh.
    fn stay(&self, canvas: &mut Canvas, place: Rect, refreshes: Option<u32>, colour: Colour) {
        let hair = canvas.hair();
        let bar = Rect { x: place.x + 2.0 * hair, width: place.width - 3.0 * hair, ..place };
        if place.width <= 0.0 {
            return;
        } else if bar.width < 2.0 * hair {
            return canvas.fill(place, colour);
        }
        canvas.fill(bar, colour);
        let mut text_colour = INK;
        if self.is_estimate() {
            canvas.fill(bar.inset(hair), INK);
            text_colour = colour;
        }
        let Some(count) = refreshes.filter(|&count| count > 1) else { return };
        let row = Rect { y: bar.centre()[1] - canvas.line() / 2.0, ..bar.inset(hair) };
        let in_words = format_args!("{count} refreshes");
        if canvas.width_of(in_words) <= row.width {
            canvas.centred(row, text_colour, in_words);
        } else {
            canvas.centred(row, text_colour, format_args!("×{count}"));
        }
    }
}
