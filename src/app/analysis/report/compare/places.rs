//! Where a player finds each setting, on each system. `os` is as `std::env::consts::OS` names it.

/// Completes "To remove it, ...".
pub fn of_a_limit(os: &str) -> &'static str {
    match os {
        "windows" => {
            "look for \"Max Frame Rate\" in NVIDIA's control panel, \"Radeon Chill\" in AMD's, RivaTuner, and battery saving"
        }
        "macos" => "look for Low Power Mode in the system's settings",
        _ => "look for fps_limit in MangoHud's settings, a limit in gamescope, and battery saving",
    }
}

pub fn to_set_a_cap(os: &str, cap: f64) -> String {
    let elsewhere = match os {
        "windows" => format!(
            " If it has none, set \"Max Frame Rate\" in NVIDIA's control panel, or both ends of \"Radeon Chill\" in AMD's, to {cap}."
        ),
        "macos" => String::new(),
        _ => format!(
            " If it has none, install MangoHud and use these launch options in Steam: MANGOHUD_CONFIG=fps_limit={cap},no_display mangohud %command%"
        ),
    };
    format!("The best place for a cap is the game's own video settings.{elsewhere}")
}

/// On Windows and macOS judder gets the faster GPU by itself. On Linux a program cannot tell which that is.
pub const TO_CHOOSE_A_GPU: &str = "\
GPUs      There are several, and games may use another than this one. To measure that, start judder as you do them:
          with DRI_PRIME=1, or for NVIDIA with __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia.";
