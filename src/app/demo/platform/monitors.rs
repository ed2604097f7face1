//! The monitors: the one that `--monitor` names, and the refresh rate of each.

#[cfg(target_os = "linux")]
use super::randr::Randr;
use super::surface::WindowSystem;
use crate::console::printable;
use crate::frames::MonitorRates;
use anyhow::{Result, bail};
use std::time::Duration;
use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::window::Window;

/// How often to look for a change, where looking costs next to nothing.
const LOOK_EVERY: Duration = Duration::from_millis(100);
/// The television rates. Windows gives whole hertz, rounded down, so each of these reads one short.
const TELEVISION_HZ: [f64; 7] = [24.0, 30.0, 48.0, 60.0, 120.0, 144.0, 240.0];

/// The monitor with this number, counting from 1.
pub fn numbered(event_loop: &ActiveEventLoop, number: usize) -> Result<MonitorHandle> {
    let monitors: Vec<_> = event_loop.available_monitors().collect();
    if let Some(monitor) = number.checked_sub(1).and_then(|index| monitors.get(index)) {
        return Ok(monitor.clone());
    }
    let listed: Vec<_> = (1..).zip(&monitors).map(|(number, it)| describe(number, it)).collect();
    if listed.is_empty() {
        bail!("there is no monitor {number}, as this desktop lists none; leave out --monitor");
    }
    bail!("there is no monitor {number}; choose from {}", listed.join(", "))
}

fn describe(number: usize, monitor: &MonitorHandle) -> String {
    let name = printable(&monitor.name().unwrap_or("unnamed".into()));
    let size = monitor.size();
    let rate = reported_hz(monitor).map(|hertz| format!(" at {hertz:.0} Hz")).unwrap_or_default();
    format!("{number} ({name}, {}x{}{rate})", size.width, size.height)
}

/// Keeps the monitors' rates fresh, without slowing a frame by asking when nothing has changed.
pub struct RateWatcher {
    #[cfg(target_os = "linux")]
    randr: Option<Randr>,
    /// On Wayland winit keeps the rates up to date, and asking it is cheap.
    is_cheap_to_ask: bool,
    is_stale: bool,
    next_look: Duration,
    rates: MonitorRates,
}

impl RateWatcher {
    pub fn new(window_system: WindowSystem) -> Self {
        Self {
            #[cfg(target_os = "linux")]
            randr: (window_system == WindowSystem::X11).then(Randr::connect).flatten(),
            is_cheap_to_ask: window_system == WindowSystem::Wayland,
            is_stale: true,
            next_look: Duration::ZERO,
            rates: MonitorRates::default(),
        }
    }

    /// Has the next call of `rates` ask the system again.
    pub fn mark_stale(&mut self) {
        self.is_stale = true;
    }

    pub fn rates(&mut self, window: &Window, now: Duration) -> MonitorRates {
        // A Wayland window is on no monitor until it is shown, and its first frames need the rate.
        let awaits_monitor = self.is_cheap_to_ask && self.rates.own.is_none();
        if now >= self.next_look || awaits_monitor {
            self.next_look = now + LOOK_EVERY;
            self.is_stale |= self.may_have_changed();
        }
        if self.is_stale {
            self.is_stale = false;
            let mut rates = self.ask(window);
            // A hidden window is on no monitor, and keeps the rate of its last.
            rates.own = rates.own.or(self.rates.own);
            self.rates = rates;
        }
        self.rates
    }

    fn may_have_changed(&self) -> bool {
        #[cfg(target_os = "linux")]
        if let Some(randr) = &self.randr {
            return randr.has_changed();
        }
        self.is_cheap_to_ask
    }

    fn ask(&self, window: &Window) -> MonitorRates {
        let own = window.current_monitor();
        #[cfg(target_os = "linux")]
        if let Some(rates) = self.randr.as_ref().and_then(|randr| randr.rates(own.as_ref())) {
            return rates;
        }
        let connected = window.available_monitors().filter_map(|monitor| reported_hz(&monitor));
        MonitorRates::new(own.as_ref().and_then(reported_hz), connected)
    }
}

fn reported_hz(monitor: &MonitorHandle) -> Option<f64> {
    let millihertz = monitor.refresh_rate_millihertz().filter(|&rate| rate > 0)?;
    let hertz = f64::from(millihertz) / 1e3;
    Some(if cfg!(windows) { undo_rounding(hertz) } else { hertz })
}

fn undo_rounding(hertz: f64) -> f64 {
    let whole = hertz + 1.0;
    if TELEVISION_HZ.contains(&whole) { whole / 1.001 } else { hertz }
}

#[cfg(test)]
mod tests {
    #[test]
    fn windows_whole_hertz_are_read_as_the_rates_that_they_stand_for() {
        let rates =
            [59.0, 60.0, 119.0, 75.0].map(|hertz| (super::undo_rounding(hertz) * 100.0).round());
        assert_eq!(rates, [5994.0, 6000.0, 11988.0, 7500.0]);
    }
}
