//! The window's title.
//!
//! Where winit draws the title bar itself, as on GNOME, each write costs a long frame. So the title
//! is written when a setting or the rate has really changed, and never for noise.

use crate::measure::meters::Meters;
use crate::scene::Scene;
use crate::settings::Settings;
use crate::timing::Purpose;
use crate::units::on_off;
use std::fmt::Write;
use std::time::Duration;

const SHORTEST_GAP: Duration = Duration::from_millis(125);
/// A change is real if it lasts this long, and for more frames than one hitch stays in the average.
const LASTING: Duration = Duration::from_millis(250);
const AVERAGED_FRAMES: u32 = 10;
/// A hitch also unsettles the frames that queue around it.
const FRAMES_IN_A_HITCH: u32 = 3;
/// At low rates ten frames take too long. It is then enough that the latest frames agree.
const LASTING_WHEN_SLOW: Duration = Duration::from_millis(400);
/// The dead band, as a share of the rate, follows the noise of the frames between these limits.
const LEAST_DEAD_BAND: f64 = 0.001;
const GREATEST_DEAD_BAND: f64 = 0.1;
const NOISE_WEIGHT: f64 = 0.1;

#[derive(Default)]
pub struct Title {
    text: String,
    written: Option<Written>,
    /// The frames in a row whose average has been to one side of the written rate.
    streak: Streak,
    last_rate: f64,
    noise: f64,
}

struct Written {
    at: Duration,
    fps: f64,
    settings: (bool, i32, &'static str),
}

#[derive(Default)]
struct Streak {
    side: i8,
    since: Duration,
    frames: u32,
}

impl Title {
    pub fn new() -> Self {
        Self { text: String::with_capacity(128), ..Self::default() }
    }

    /// Call it once a frame. Returns the title, if it is time to write one.
    pub fn update(&mut self, meters: &Meters, settings: &Settings, scene: &Scene) -> Option<&str> {
        let fps = meters.fps.over_frames().filter(|_| settings.purpose == Purpose::Play)?;
        let (now, vsync, (speed, unit)) =
            (meters.elapsed, settings.pacing.vsync, scene.asked_speed());
        let rate_changed = self.rate_has_changed(now, fps, meters.fps.instant().unwrap_or(fps));
        let due = match &self.written {
            None => meters.frames >= AVERAGED_FRAMES.into() || now >= LASTING_WHEN_SLOW,
            Some(last) if now < last.at + SHORTEST_GAP => false,
            Some(last) => rate_changed || last.settings != (vsync, speed, unit),
        };
        if !due {
            return None;
        }
        self.written = Some(Written { at: now, fps, settings: (vsync, speed, unit) });
        self.streak = Streak { since: now, ..Streak::default() };
        self.text.clear();
        let vsync = on_off(vsync);
        write!(self.text, "judder | {fps:.1} FPS | vsync {vsync} | {speed}{unit}").ok()?;
        Some(&self.text)
    }

    fn rate_has_changed(&mut self, now: Duration, fps: f64, rate: f64) -> bool {
        let last_rate = self.last_rate;
        self.last_rate = rate;
        let jump = (last_rate / rate - 1.0).abs().min(GREATEST_DEAD_BAND);
        self.noise += NOISE_WEIGHT * (jump - self.noise);
        let Some(written) = &self.written else { return false };
        let dead_band = (2.0 * self.noise).clamp(LEAST_DEAD_BAND, GREATEST_DEAD_BAND) * written.fps;
        let side_of = |rate: f64| match rate - written.fps {
            off if off > dead_band => 1,
            off if off < -dead_band => -1,
            _ => 0,
        };
        let side = side_of(fps);
        if side == 0 {
            self.streak = Streak { side, since: now, frames: 0 };
            return false;
        }
        if side == -self.streak.side {
            self.streak = Streak { side, since: now, frames: 0 };
        }
        (self.streak.side, self.streak.frames) = (side, self.streak.frames + 1);
        let lasted = now - self.streak.since;
        // A frame that is merely a little off, next to a hitch, is no sign of a new rate.
        let agrees = |rate: f64| {
            side_of(rate) == side && (rate - written.fps).abs() > (fps - written.fps).abs() / 2.0
        };
        let latest_agree = agrees(rate) && agrees(last_rate);
        lasted >= LASTING && self.streak.frames > AVERAGED_FRAMES + FRAMES_IN_A_HITCH
            || lasted >= LASTING_WHEN_SLOW && latest_agree
    }
}
