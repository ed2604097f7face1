//! What goes into one panel of a plot of frame times.

use super::lines::Line;
use super::scores::ScoreGroup;

/// Some lines on one pair of charts.
#[derive(Default)]
pub struct Panel<'a> {
    pub headings: Vec<Heading>,
    pub lines: Vec<Line<'a>>,
    pub spans: Vec<NamedSpan>,
    /// Charts of strategies, to go under it.
    pub scores: Vec<ScoreGroup<'a>>,
}

pub struct Heading {
    pub name: String,
    pub figures: String,
}

/// A named part of the time axis.
pub struct NamedSpan {
    pub seconds: std::ops::Range<f64>,
    pub name: String,
}
