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
    pub fn new(
        window_system: Option<&'static str>,
        desktop: Option<String>,
        driver: String,
    ) -> Self {
        Self {
            judder: env!("CARGO_PKG_VERSION"),
            os: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            window_system: window_system.unwrap_or("headless"),
            desktop: desktop.map(|name| printable(&name)),
            driver,
            window_size: [0; 2],
        }
    }

    /// Why this system's display times cannot be trusted to belong to their own frames, if so.
    /// Their intervals are still right, but a latency would be a frame too low.
    pub fn why_latency_is_unknown(&self, renderer: &str) -> Option<&'static str> {
        /// Since this version NVIDIA's driver hands a frame over before its swap returns.
        const NVIDIA_IN_STEP: u32 = 555;
        let nvidia_version = self
            .driver
            .split_once("NVIDIA ")
            .and_then(|(_, version)| version.split('.').next()?.parse::<u32>().ok());
        if self.window_system != "Wayland" {
            None
        } else if self.desktop.as_ref().is_some_and(|name| name.contains("Hyprland")) {
            Some("Hyprland can give a frame the display time of the frame before")
        } else if renderer.starts_with("zink")
            || nvidia_version.is_some_and(|it| it < NVIDIA_IN_STEP)
        {
            Some("this driver can give a frame the display time of the frame before")
        } else {
            None
        }
    }

    /// Lines for the graphics stack, and one for the rest.
    pub fn describe(&self, renderer: &str) -> String {
        let Self { judder, os, window_system, window_size: [width, height], .. } = self;
        // Only OpenGL ES puts its name before its version.
        let driver = self.driver.trim_start_matches("OpenGL ");
        let desktop = self.desktop.as_ref().map_or(String::new(), |name| format!(", {name}"));
        let mut lines = vec![format!("Graphics  {renderer}, OpenGL {driver}, {window_system}")];
        if is_software(renderer) {
            lines.push("          No GPU was at work: the processor drew every frame.".into());
        }
        if let Some(cause) = self.why_latency_is_unknown(renderer) {
            lines.push(format!("          Latency is not measured, since {cause}."));
        }
        lines.push(format!("System    judder {judder}, {os}{desktop}, {width}x{height} pixels"));
        lines.join("\n")
    }
}

/// Whether the renderer of this name draws with the processor.
pub fn is_software(renderer: &str) -> bool {
    let names = ["llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render", "GDI Generic"];
    names.iter().any(|name| renderer.contains(name))
}
