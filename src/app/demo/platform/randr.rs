//! Refresh rates on X11, from the RandR extension. winit 0.30 keeps a monitor's old rate after a
//! change of mode, and gives half the rate of an interlaced mode.

use crate::frames::MonitorRates;
use winit::monitor::MonitorHandle;
use winit::platform::x11::MonitorHandleExtX11;
use x11rb::connection::Connection;
use x11rb::protocol::randr::{ConnectionExt, ModeFlag, ModeInfo, NotifyMask};
use x11rb::rust_connection::RustConnection;

/// A connection of our own, on which the only events are changes of the monitors.
pub struct Randr {
    connection: RustConnection,
    root_window: u32,
}

impl Randr {
    pub fn connect() -> Option<Self> {
        let (connection, screen) = x11rb::connect(None).ok()?;
        let root_window = connection.setup().roots.get(screen)?.root;
        let changes = NotifyMask::SCREEN_CHANGE | NotifyMask::CRTC_CHANGE;
        connection.randr_select_input(root_window, changes).ok()?.check().ok()?;
        Some(Self { connection, root_window })
    }

    /// Whether any monitor has changed since the last call. It does not wait for the server.
    pub fn has_changed(&self) -> bool {
        let mut has_changed = false;
        while let Ok(Some(_)) = self.connection.poll_for_event() {
            has_changed = true;
        }
        has_changed
    }

    /// `own` is the monitor that the window is on.
    pub fn rates(&self, own: Option<&MonitorHandle>) -> Option<MonitorRates> {
        let request = self.connection.randr_get_screen_resources_current(self.root_window).ok()?;
        let screen = request.reply().ok()?;
        // A CRTC is the part of a GPU that drives one monitor.
        let rate_of = |crtc: u32| {
            let request =
                self.connection.randr_get_crtc_info(crtc, screen.config_timestamp).ok()?;
            let mode_in_use = request.reply().ok()?.mode;
            refresh_hz(screen.modes.iter().find(|mode| mode.id == mode_in_use)?)
        };
        let own_rate = own.and_then(|monitor| rate_of(monitor.native_id()));
        Some(MonitorRates::new(own_rate, screen.crtcs.iter().copied().filter_map(rate_of)))
    }
}

fn refresh_hz(mode: &ModeInfo) -> Option<f64> {
    let mut pixels_a_refresh = f64::from(mode.htotal) * f64::from(mode.vtotal);
    if mode.mode_flags.contains(ModeFlag::INTERLACE) {
        pixels_a_refresh /= 2.0;
    }
    if mode.mode_flags.contains(ModeFlag::DOUBLE_SCAN) {
        pixels_a_refresh *= 2.0;
    }
    let millihertz = (1e3 * f64::from(mode.dot_clock) / pixels_a_refresh).round();
    // A virtual screen has no timings, and so no rate.
    millihertz.is_normal().then_some(millihertz / 1e3)
}
