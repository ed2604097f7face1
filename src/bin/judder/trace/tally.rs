//! A distribution of times in bounded memory.

use std::time::Duration;

/// A bucket is a float's exponent and first ten bits of fraction, so it is at most 0.1% wide.
const BUCKET_SHIFT: u32 = 52 - 10;
/// Enough for every count of nanoseconds from 1 to 2^64.
const BUCKETS: usize = 65 << 10;

/// Keeps every time up to a limit. Past it, percentiles come from a histogram.
pub struct Tally {
    exact: Vec<u64>,
    exact_limit: usize,
    /// The count and the sum in nanoseconds of each bucket. Pages never touched cost no memory.
    buckets: Vec<(u64, f64)>,
    count: u64,
    total: Duration,
    max: Duration,
}

/// Some equal times.
#[derive(Clone, Copy)]
pub struct Bin {
    pub ms: f64,
    pub count: u64,
}

impl Tally {
    pub fn new(exact_limit: usize) -> Self {
        Self {
            exact: Vec::with_capacity(exact_limit),
            exact_limit,
            buckets: vec![(0, 0.0); BUCKETS],
            count: 0,
            total: Duration::ZERO,
            max: Duration::ZERO,
        }
    }

    pub fn add(&mut self, time: Duration) {
        let nanos = nanos(time);
        if self.exact.len() < self.exact_limit {
            self.exact.push(nanos);
        }
        let index = ((nanos.max(1) as f64).to_bits() - 1f64.to_bits()) >> BUCKET_SHIFT;
        let (count, sum) = &mut self.buckets[index as usize];
        *count += 1;
        *sum += nanos as f64;
        self.count += 1;
        self.total += time;
        self.max = self.max.max(time);
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn total(&self) -> Duration {
        self.total
    }

    pub fn max(&self) -> Duration {
        self.max
    }

    /// The distribution, shortest first.
    pub fn bins(&self) -> Vec<Bin> {
        if self.exact.len() as u64 == self.count {
            exact_bins(self.exact.clone())
        } else {
            let used = self.buckets.iter().filter(|(count, _)| *count > 0);
            used.map(|&(count, sum)| Bin { ms: sum / count as f64 / 1e6, count }).collect()
        }
    }
}

/// The distribution of these nanoseconds, shortest first.
pub fn exact_bins(mut nanos: Vec<u64>) -> Vec<Bin> {
    nanos.sort_unstable();
    let bin = |run: &[u64]| Bin { ms: run[0] as f64 / 1e6, count: run.len() as u64 };
    nanos.chunk_by(PartialEq::eq).map(bin).collect()
}

pub fn nanos(time: Duration) -> u64 {
    u64::try_from(time.as_nanos()).unwrap_or(u64::MAX)
}

/// The nearest-rank percentile in milliseconds, or 0 of nothing. The median is 500 per mille.
pub fn percentile(bins: &[Bin], per_mille: u64) -> f64 {
    let rank = (bins.iter().map(|bin| bin.count).sum::<u64>() * per_mille).div_ceil(1000);
    let mut seen = 0;
    let reached = bins.iter().find(|bin| {
        seen += bin.count;
        seen >= rank
    });
    reached.map_or(0.0, |bin| bin.ms)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn past_the_limit_memory_is_flat_and_percentiles_are_within_a_thousandth() {
        let mut tally = Tally::new(100);
        (1..=200_000).for_each(|micros| tally.add(Duration::from_micros(micros)));
        assert_eq!((tally.exact.capacity(), tally.buckets.len()), (100, BUCKETS));
        assert!((percentile(&tally.bins(), 500) / 100.0 - 1.0).abs() < 1e-3);
        assert!((percentile(&tally.bins(), 990) / 198.0 - 1.0).abs() < 1e-3);
    }

    #[test]
    fn the_extremes_have_a_bucket() {
        let mut tally = Tally::new(0);
        tally.add(Duration::ZERO);
        tally.add(Duration::from_secs(1 << 40));
        assert_eq!(tally.bins().len(), 2);
        assert_eq!(percentile(&tally.bins(), 500), 0.0);
    }
}
