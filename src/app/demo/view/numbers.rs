//! Numbers as the HUD writes them, without allocating.

use std::fmt::{self, Display};

/// A number, or a dash if there is none.
pub struct OrDash(pub Option<f64>);

impl Display for OrDash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Some(number) => number.fmt(f),
            None => write!(f, "{:>1$}", "-", f.width().unwrap_or(1)),
        }
    }
}

/// A number to three significant digits.
pub struct Digits(pub f64);

impl Display for Digits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Each limit is just under a power of ten, because a number that near is rounded up to it.
        let decimals = match self.0.abs() {
            0.0 => return f.write_str("0"),
            ..0.09995 => 4,
            ..0.9995 => 3,
            ..9.995 => 2,
            ..99.95 => 1,
            _ => 0,
        };
        write!(f, "{:.decimals$}", self.0)
    }
}
