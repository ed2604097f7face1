//! The systems on which a frame can get the display time of the frame before it. The times between
//! pictures are still right there, but a latency would be a frame too low.

/// From this version on, NVIDIA's driver can use explicit sync. Without that, a thread of the driver's
/// hands each frame over after its swap has returned.
const NVIDIA_EXPLICIT_SYNC: u32 = 555;

/// What is known of a Wayland system. Any name may be empty.
#[derive(Clone, Copy, Default)]
pub struct Stack<'a> {
    /// As in `XDG_CURRENT_DESKTOP`.
    pub desktop: &'a str,
    /// OpenGL's `GL_RENDERER`.
    pub renderer: &'a str,
    /// OpenGL's `GL_VERSION`.
    pub version: &'a str,
    /// Whether the compositor offers explicit sync, and the user has not turned it off.
    pub has_explicit_sync: bool,
}

impl Stack<'_> {
    /// Why latency cannot be measured here, if it cannot.
    pub fn latency_fault(self) -> Option<&'static str> {
        let nvidia_version = self
            .version
            .split_once("NVIDIA ")
            .and_then(|(_, rest)| rest.split('.').next()?.parse::<u32>().ok());
        let is_late_nvidia =
            nvidia_version.is_some_and(|it| it < NVIDIA_EXPLICIT_SYNC || !self.has_explicit_sync);
        if self.desktop.contains("Hyprland") {
            // It does not tell a window its version.
            Some("Hyprland before 0.56 can give a frame the display time of the frame before")
        } else if self.renderer.starts_with("zink") || is_late_nvidia {
            Some("this driver can give a frame the display time of the frame before")
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nvidia_needs_both_a_new_driver_and_explicit_sync() {
        let has_fault = |version, has_explicit_sync| {
            Stack { version, has_explicit_sync, ..Stack::default() }.latency_fault().is_some()
        };
        assert!(
            has_fault("4.6.0 NVIDIA 550.54.14", true) && has_fault("4.6.0 NVIDIA 570.86", false)
        );
        assert!(!has_fault("4.6.0 NVIDIA 570.86", true) && !has_fault("4.6 Mesa 25.0.7", false));
    }
}
