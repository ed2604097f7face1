//! A run's figures as a whole, and for each stretch of it with the same vsync and cap.

use super::screen::ScreenSummary;
use super::summary::Summary;
use super::totals::Totals;
use crate::timing::{FrameRecord, Pacing};
use crate::units::on_off;
use serde::Serialize;

/// The field names are the JSON keys.
#[derive(Clone, Copy, Serialize)]
pub struct Stretch {
    #[serde(skip)]
    pub pacing: Pacing,
    /// The number of its last frame.
    #[serde(skip)]
    pub last_frame: u64,
    vsync: &'static str,
    cap_fps: Option<f64>,
    #[serde(flatten)]
    pub summary: Summary,
    pub spin_deg_s: Option<f64>,
    pub cpu_percent: Option<f64>,
    pub screen: Option<ScreenSummary>,
}

impl Stretch {
    pub fn of(pacing: Pacing, totals: &Totals) -> Self {
        Self {
            pacing,
            last_frame: totals.last_frame,
            vsync: on_off(pacing.vsync),
            cap_fps: pacing.cap,
            summary: totals.summary(),
            spin_deg_s: totals.spin_deg_s(),
            cpu_percent: totals.cpu_percent(),
            screen: totals.screen(),
        }
    }

    /// A mode that was left within half a second was only passed through.
    pub fn was_tried(&self) -> bool {
        self.summary.seconds >= 0.5
    }
}

/// The latest stretch of each of the last few modes, newest first.
pub type ModesTried = [Option<Stretch>; 4];

pub struct Stretches {
    pub ended: Vec<Stretch>,
    pacing: Option<Pacing>,
    current: Totals,
    /// `None` while the current stretch is the whole.
    whole: Option<Totals>,
}

impl Stretches {
    pub fn new(empty: Totals) -> Self {
        Self { ended: Vec::new(), pacing: None, current: empty, whole: None }
    }

    pub fn add(&mut self, frame: &FrameRecord) {
        if let Some(pacing) = self.pacing.filter(|&pacing| pacing != frame.pacing) {
            self.ended.push(Stretch::of(pacing, &self.current));
            self.whole.get_or_insert_with(|| self.current.clone());
            self.current = self.current.next();
        }
        self.pacing = Some(frame.pacing);
        self.current.add(frame);
        if let Some(whole) = &mut self.whole {
            whole.add(frame);
        }
    }

    pub fn whole(&self) -> &Totals {
        self.whole.as_ref().unwrap_or(&self.current)
    }

    pub fn current(&self) -> Option<Stretch> {
        Some(Stretch::of(self.pacing?, &self.current))
    }

    /// Empty until there has been a change of mode.
    pub fn modes_tried(&self) -> ModesTried {
        let mut modes = ModesTried::default();
        if self.ended.is_empty() {
            return modes;
        }
        let earlier = self.ended.iter().rev().filter(|it| it.was_tried());
        for stretch in self.current().iter().chain(earlier) {
            let place = modes.iter_mut().find(|it| it.is_none_or(|it| it.pacing == stretch.pacing));
            if let Some(place) = place {
                place.get_or_insert(*stretch);
            }
        }
        modes
    }

    pub fn all(&self) -> Vec<Stretch> {
        self.ended.iter().copied().chain(self.current()).collect()
    }
}
