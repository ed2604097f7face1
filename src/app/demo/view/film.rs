//! The two lanes of a timeline's row: frames as they were drawn, and under them a small screen for
//! each refresh. Every frame is a picture of a bar that moves steadily to the right.

use super::canvas::{BLUE, Canvas, Colour, DIM, INK, ORANGE, faded};
use super::rect::Rect;
use crate::demo::timeline::{Film, Row};

/// Frames that are shown take these in turn. They differ in lightness, so that every eye can tell them apart.
const SHOWN: [Colour; 2] = [BLUE, [225, 238, 252, 255]];
const NEVER_SHOWN: Colour = [88, 96, 112, 255];
const BEZEL: Colour = [98, 108, 130, 255];
const DARK_SCREEN: Colour = [4, 5, 9, 255];
const LAG: Colour = [52, 60, 80, 255];

/// Shares of the height: for the frames as they were drawn, and for the lines that lead from them.
const DRAWN_SHARE: f32 = 0.13;
const LINKS_SHARE: f32 = 0.2;
/// The bar's width, as a share of a screen's.
const BAR_SHARE: f32 = 0.07;
/// The bar enters the screen this many periods before the strip starts, to leave room for its lag.
const ROOM_FOR_LAG: f64 = 2.5;
/// Lines that are fewer thin lines apart than this would run together.
const CLOSEST_LINES: f32 = 5.0;
/// A repeated refresh has this word on a tab, which is just high enough for its letters.
const REPEAT: &str = "again";
const TAB_LINES: f32 = 0.85;

struct Lanes<'a> {
    film: &'a Film,
    drawn: Rect,
    screens: Rect,
    /// It is not known where the driver's display times can be a frame out.
    shows_lag: bool,
    repeat_colour: Colour,
}

pub fn lanes(canvas: &mut Canvas, mut area: Rect, row: Row, blames_repeats: bool) {
    let labels_x = area.x;
    let labels_width = canvas.width_of("on screen ");
    area = Rect { x: area.x + labels_width, width: area.width - labels_width, ..area };
    let height = area.height;
    area.cut_top(3.0 * canvas.hair());
    let drawn = area.cut_top((DRAWN_SHARE * height).round());
    area.cut_top((LINKS_SHARE * height).round());

    let line = canvas.line();
    let label_y = (drawn.centre()[1] - line / 2.0).max(drawn.y - 3.0 * canvas.hair());
    canvas.text([labels_x, label_y], DIM, "drawn");
    let source = if row.is_measured() { "on screen" } else { "estimate" };
    canvas.text([labels_x, area.centre()[1] - line / 2.0], DIM, source);

    let lanes = Lanes {
        film: row.film,
        drawn,
        screens: area,
        shows_lag: row.on_screen().latency_ms().is_some(),
        repeat_colour: if blames_repeats { ORANGE } else { DIM },
    };
    lanes.frames(canvas);
    for index in 0..row.film.refreshes.len() {
        lanes.refresh(canvas, index);
    }
}

impl Lanes<'_> {
    fn x(&self, ms: f64) -> f32 {
        self.drawn.x + self.drawn.width * (ms / self.film.length_ms()) as f32
    }

    /// The part of `lane` between two times that is in view, on whole pixels.
    fn between(&self, lane: Rect, from_ms: f64, until_ms: f64) -> Rect {
        let [x, right] =
            [from_ms, until_ms].map(|ms| self.x(ms.clamp(0.0, self.film.length_ms())).round());
        Rect { x, width: right - x, ..lane }
    }

    fn frames(&self, canvas: &mut Canvas) {
        let hair = canvas.hair();
        // Frames that were never shown go first, so that they cannot cover a thin one that was.
        for frame in self.film.frames.iter().filter(|frame| frame.reaches_screen_ms.is_none()) {
            let place = self.between(self.drawn, frame.start_ms, frame.end_ms).inset_height(0.15);
            canvas.fill(Rect { width: (place.width - hair).max(hair), ..place }, NEVER_SHOWN);
        }
        let has_links = self.shows_lag
            && self.film.pictures().count() as f32 * CLOSEST_LINES * hair < self.drawn.width;
        for ((shown_ms, frame), colour) in self.film.pictures().zip(SHOWN.into_iter().cycle()) {
            let mut leaves_at = self.x(frame.end_ms);
            if frame.end_ms > 0.0 {
                let mut place = self.between(self.drawn, frame.start_ms, frame.end_ms);
                place.width = place.width.max(3.0 * hair).min(self.drawn.right() - place.x);
                canvas.fill(place, colour);
                leaves_at = leaves_at.min(place.right());
            }
            if has_links {
                self.link(canvas, [leaves_at, self.x(shown_ms)], colour);
            }
        }
    }

    /// A line from a frame down to the moment at which it reaches the screen, cut off at the lanes' ends.
    fn link(&self, canvas: &mut Canvas, [from_x, to_x]: [f32; 2], colour: Colour) {
        let [left, right] = [self.drawn.x, self.drawn.right()];
        if from_x.max(to_x) < left + 2.0 * canvas.hair() || from_x.min(to_x) > right {
            return;
        }
        let [top, bottom] = [self.drawn.bottom(), self.screens.y];
        let cut_at = |x: f32| {
            let share = (x - from_x) / (to_x - from_x);
            [x, top + share * (bottom - top)]
        };
        let from = if from_x < left { cut_at(left) } else { [from_x, top] };
        let to = if to_x > right { cut_at(right) } else { [to_x, bottom] };
        canvas.stroke([from, to], canvas.hair(), colour);
    }

    fn refresh(&self, canvas: &mut Canvas, index: usize) {
        let hair = canvas.hair();
        let from_ms = self.film.refreshes[index];
        let mut bezel = self.between(self.screens, from_ms, self.film.end_of_refresh(index));
        bezel.width -= 3.0 * hair;
        let screen = bezel.inset(hair);
        if screen.width < CLOSEST_LINES * hair {
            return;
        }
        let is_repeat = self.film.is_repeat(index);
        canvas.fill(bezel, if is_repeat { self.repeat_colour } else { BEZEL });
        canvas.fill(screen, DARK_SCREEN);
        self.bar(canvas, screen, index);
        self.tears(canvas, screen, index);
        if is_repeat {
            self.name_repeat(canvas, screen);
        }
    }

    /// Draws each band's part of it, with a shadow up to where it really is by then.
    fn bar(&self, canvas: &mut Canvas, screen: Rect, index: usize) {
        let period_ms = self.film.period_ms;
        let width = (BAR_SHARE * screen.width).round().max(2.0);
        let x_at = |ms: f64| {
            let room_ms = ROOM_FOR_LAG * period_ms;
            let share = ((ms + room_ms) / (self.film.length_ms() + room_ms)).clamp(0.0, 1.0);
            (screen.x + share as f32 * (screen.width - width)).round()
        };
        for band in self.film.bands(index) {
            let [y, bottom] = [band.top, band.bottom].map(|share| height_in(screen, share));
            let x = x_at(band.game_ms);
            let bar = Rect { x, y, width, height: bottom - y };
            let true_x = x_at(self.film.refreshes[index] + band.top * period_ms);
            if self.shows_lag && true_x > x {
                canvas.fill(Rect { width: true_x + width - x, ..bar }, LAG);
            }
            canvas.fill(bar, SHOWN[band.picture % SHOWN.len()]);
        }
    }

    fn tears(&self, canvas: &mut Canvas, screen: Rect, index: usize) {
        let hair = canvas.hair();
        let tears = || self.film.bands(index).skip(1);
        // Many tears would hide the bar, so the closer they are, the fainter.
        let opacity =
            (screen.height / (tears().count() as f32 * 2.0 * CLOSEST_LINES * hair)).min(1.0);
        for tear in tears() {
            let y = height_in(screen, tear.top).min(screen.bottom() - hair);
            canvas.fill(Rect { y, height: hair, ..screen }, faded(ORANGE, opacity));
        }
    }

    /// A tab at the foot of the screen.
    fn name_repeat(&self, canvas: &mut Canvas, screen: Rect) {
        let height = (TAB_LINES * canvas.line()).round();
        let tab = Rect { y: screen.bottom() - height, height, ..screen };
        if canvas.width_of(REPEAT) <= tab.width && 2.0 * height <= screen.height {
            canvas.fill(tab, self.repeat_colour);
            let row = Rect { y: tab.bottom() - canvas.line() + canvas.hair(), ..tab };
            canvas.centred(row, INK, REPEAT);
        }
    }
}

/// The row of pixels that is this share of the way down.
fn height_in(screen: Rect, share: f64) -> f32 {
    (screen.y + share as f32 * screen.height).round()
}
