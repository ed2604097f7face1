//! What a bug report needs, and nothing that names the user or the machine.

use crate::console::printable;

#[derive(Clone, Default, serde::Serialize)]
pub struct System {
    judder: &'static str,
    os: String,
    pub window_system: &'static str,
    desktop: Option<String>,
    /// OpenGL's version, and usually the driver's.
    driver: String,
    pub window_size: [u32; 2],
}

impl System {
    pub fn new(window_system: Option<&'static str>, driver: String) -> Self {
        Self {
            judder: env!("CARGO_PKG_VERSION"),
            os: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            window_system: window_system.unwrap_or("headless"),
            desktop: std::env::var("XDG_CURRENT_DESKTOP").ok().map(|name| printable(&name)),
            driver,
            window_size: [0; 2],
        }
    }

    /// A line for the graphics stack, and one for the rest.
    pub fn describe(&self, renderer: &str) -> String {
        let Self { judder, os, window_system, window_size: [width, height], .. } = self;
        // Only OpenGL ES puts its name before its version.
        let driver = self.driver.trim_start_matches("OpenGL ");
        let desktop = self.desktop.as_ref().map_or(String::new(), |name| format!(", {name}"));
        format!(
            "Graphics  {renderer}, OpenGL {driver}, {window_system}\n\
             System    judder {judder}, {os}{desktop}, {width}x{height} pixels"
        )
    }
}
