//! What the benchmarks share: a figure's median and range over some rounds, and its target.

use std::fmt::Debug;
use std::ops::RangeBounds;

pub const ROUNDS: usize = 5;

pub fn percentile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

pub fn report(
    name: &str,
    values: impl IntoIterator<Item = f64>,
    target: impl RangeBounds<f64> + Debug,
) {
    let values: Vec<f64> = values.into_iter().collect();
    let [least, median, most] = [0.0, 0.5, 1.0].map(|share| percentile(&values, share));
    let decimals = (2.0 - median.abs().log10().floor()).clamp(0.0, 4.0) as usize;
    let outcome = match format!("{target:?}") {
        none if none == ".." => String::new(),
        range if target.contains(&median) => format!("meets {range}"),
        range => format!("MISSES {range}"),
    };
    let spread = format!("({least:.decimals$} to {most:.decimals$})");
    println!("{name:44}{median:>9.decimals$}  {spread:22}{outcome}");
}

/// The most memory that a running process has held so far.
pub fn peak_megabytes(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status.split("VmHWM:").nth(1)?.split_whitespace().next()?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}
