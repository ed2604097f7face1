//! Times, rates and switches, as reports and logs give them.

use std::time::Duration;

pub fn millis(time: Duration) -> f64 {
    time.as_secs() as f64 * 1e3 + f64::from(time.subsec_nanos()) / 1e6
}

/// `amount` a second, or 0 over no time: reports never hold NaN or infinity.
pub fn per_second(amount: f64, seconds: f64) -> f64 {
    if seconds > 0.0 { amount / seconds } else { 0.0 }
}

pub fn on_off(switch: bool) -> &'static str {
    if switch { "on" } else { "off" }
}

pub fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

/// Of two middle times, the shorter. There must be at least one.
pub fn median_ms(times: &[Duration]) -> f64 {
    millis(*times.to_vec().select_nth_unstable((times.len() - 1) / 2).1)
}
