//! Frame rates: always frames divided by the time that they took.

use std::collections::VecDeque;
use std::time::Duration;

/// Enough frames to hide a coarse clock, and few enough to follow a change at once.
const DEFAULT_FRAMES: u16 = 10;
/// A figure that changes twice a second can be read.
const DEFAULT_INTERVAL: Duration = Duration::from_millis(500);

/// Four frame rates: of the last frame, the last few, the last interval and the whole run.
///
/// Give it measured time, never a clamped or smoothed step. A rate is `None` while its frames have
/// taken no measurable time, so none is ever infinite.
///
/// ```
/// use std::time::Duration;
///
/// let mut fps = judder::FpsCounter::new();
/// fps.record(Duration::from_millis(1));
/// fps.record(Duration::from_millis(4));
/// assert_eq!(fps.instant(), Some(250.0));
/// assert_eq!(fps.over_frames(), Some(400.0)); // not 625, the mean of 1000 and 250
/// ```
#[derive(Clone, Debug)]
pub struct FpsCounter {
    /// The latest frame times, newest first, and zeros until there are enough.
    latest: VecDeque<Duration>,
    interval: Duration,
    open_interval: FrameSpan,
    closed_interval: FrameSpan,
    run: FrameSpan,
}

impl FpsCounter {
    /// A counter that averages over ten frames and over half a second.
    #[must_use]
    pub fn new() -> Self {
        Self::with_windows(DEFAULT_FRAMES, DEFAULT_INTERVAL)
    }

    /// A counter that averages over this many frames (at least one) and over this interval.
    #[must_use]
    pub fn with_windows(frames: u16, interval: Duration) -> Self {
        Self {
            latest: vec![Duration::ZERO; frames.max(1).into()].into(),
            interval,
            open_interval: FrameSpan::default(),
            closed_interval: FrameSpan::default(),
            run: FrameSpan::default(),
        }
    }

    /// Counts one frame.
    pub fn record(&mut self, measured: Duration) {
        self.latest.pop_back();
        self.latest.push_front(measured);
        self.run.add(measured);
        self.open_interval.add(measured);
        if self.open_interval.time >= self.interval {
            self.closed_interval = std::mem::take(&mut self.open_interval);
        }
    }

    /// The rate of the last frame alone.
    #[must_use]
    pub fn instant(&self) -> Option<f64> {
        FrameSpan { frames: 1, time: self.latest[0] }.rate()
    }

    /// The rate over the last few frames, or over all of them while there are fewer.
    #[must_use]
    pub fn over_frames(&self) -> Option<f64> {
        let frames = self.run.frames.min(self.latest.len() as u64);
        let time = self.latest.iter().copied().fold(Duration::ZERO, Duration::saturating_add);
        FrameSpan { frames, time }.rate()
    }

    /// The rate over the last interval that has ended.
    #[must_use]
    pub fn over_interval(&self) -> Option<f64> {
        self.closed_interval.rate()
    }

    /// The rate over every frame recorded.
    #[must_use]
    pub fn over_run(&self) -> Option<f64> {
        self.run.rate()
    }
}

impl Default for FpsCounter {
    fn default() -> Self {
        Self::new()
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct FrameSpan {
    frames: u64,
    time: Duration,
}

impl FrameSpan {
    fn add(&mut self, frame: Duration) {
        self.frames += 1;
        self.time = self.time.saturating_add(frame);
    }

    fn rate(self) -> Option<f64> {
        (!self.time.is_zero()).then(|| self.frames as f64 / self.time.as_secs_f64())
    }
}
