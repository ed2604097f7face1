//! CapFrameX's JSON: PresentMon's columns as arrays, for each of one or more runs.

use super::presents::{GAMES_OWN, Present, Presents};
use super::rows::{LONGEST_MS, MAX_BYTES, MAX_ROWS, too_large};
use super::system;
use super::trace::{Format, Trace};
use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde::de::{Deserializer, Error, SeqAccess, Visitor};
use serde_json::Value;
use std::io::{BufReader, Read};
use std::marker::PhantomData;
use std::time::Duration;

/// In these versions, `MsUntilDisplayed` counts from the frame's start and not from its present.
const WHOLE_LATENCY_VERSIONS: [&str; 2] = ["1.7.4", "1.7.5"];

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Session {
    #[serde(default)]
    info: Value,
    runs: Runs,
}

struct Runs(Vec<Run>);

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Run {
    capture_data: Columns,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Columns {
    ms_between_presents: Numbers,
    ms_between_display_change: Option<Numbers>,
    ms_until_displayed: Option<Numbers>,
    #[serde(rename = "MsInPresentAPI")]
    ms_in_present: Option<Numbers>,
    dropped: Option<Numbers>,
    frame_type: Option<Numbers>,
    time_in_seconds: Option<Numbers>,
}

/// A column. It is `f32`, so that one at the row limit is small. True is 1, a `FrameType` of the
/// game's own is 0, any other text is NaN, and null is -1.
struct Numbers(Vec<f32>);

impl<'de> Deserialize<'de> for Numbers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = |item: Value| match item {
            Value::String(text) if GAMES_OWN.iter().any(|it| it.eq_ignore_ascii_case(&text)) => 0.0,
            Value::String(_) => f32::NAN,
            _ => item.as_f64().or(item.as_bool().map(f64::from)).unwrap_or(-1.0) as f32,
        };
        deserializer.deserialize_seq(Bounded(|item| (number(item), 1), PhantomData)).map(Self)
    }
}

impl<'de> Deserialize<'de> for Runs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let with_rows = |run: Run| {
            let rows = run.capture_data.ms_between_presents.0.len();
            (run, rows.max(1))
        };
        deserializer.deserialize_seq(Bounded(with_rows, PhantomData)).map(Self)
    }
}

/// Reads an array, and fails as soon as it passes the row limit. The function gives what to keep of
/// an item, and how many rows that is.
struct Bounded<F, Item>(F, PhantomData<Item>);

impl<'de, Item: Deserialize<'de>, Kept, F: Fn(Item) -> (Kept, usize)> Visitor<'de>
    for Bounded<F, Item>
{
    type Value = Vec<Kept>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<Kept>, A::Error> {
        let (mut all, mut rows) = (Vec::new(), 0);
        while let Some((kept, its_rows)) = items.next_element()?.map(&self.0) {
            rows += its_rows as u64;
            if rows > MAX_ROWS {
                return Err(A::Error::custom(too_large()));
            }
            all.push(kept);
        }
        Ok(all)
    }
}

pub fn read(text: impl Read) -> Result<Trace> {
    let Session { info, runs } = serde_json::from_reader(BufReader::new(text.take(MAX_BYTES)))
        .context("cannot read this JSON as a capture of CapFrameX's")?;
    let version = info["AppVersion"].as_str().unwrap_or_default();
    let has_whole_latency = WHOLE_LATENCY_VERSIONS
        .contains(&version.split('.').take(3).collect::<Vec<_>>().join(".").as_str());
    let mut presents = Presents::default();
    for (run, Run { capture_data: data }) in (1..).zip(runs.0) {
        presents.start_run();
        for (index, &ms) in data.ms_between_presents.0.iter().enumerate() {
            let cell =
                |column: &Option<Numbers>| column.as_ref()?.0.get(index).copied().map(f64::from);
            let time = |ms: f64, what: &str| match ms {
                0.0..=LONGEST_MS => Ok(Duration::from_nanos((ms * 1e6).round() as u64)),
                _ => Err(anyhow!(
                    "run {run}, frame {}: the {what} is no length of time: it is text, null, negative or over 100 days",
                    index + 1
                )),
            };
            let interval = cell(&data.ms_between_display_change);
            presents.add(Present {
                clock_ms: cell(&data.time_in_seconds).map(|seconds| 1e3 * seconds),
                time: time(ms.into(), "frame time")?,
                start_to_start: None,
                generated: cell(&data.frame_type).is_some_and(f64::is_nan),
                reached_screen: interval.map(|ms| ms != 0.0 && cell(&data.dropped) != Some(1.0)),
                display_interval: interval.map(|ms| time(ms, "display time")).transpose(),
                until_presented: has_whole_latency.then_some(0.0),
                in_present: cell(&data.ms_in_present),
                until_displayed: cell(&data.ms_until_displayed).filter(|&ms| ms > 0.0),
            });
        }
    }
    let source = &mut presents.trace.source;
    (source.format, source.column) = (Format::CapFrameX, "MsBetweenPresents".into());
    source.process = info["ProcessName"].as_str().map(String::from);
    let facts = info.as_object().into_iter().flatten();
    let facts = facts.filter_map(|(name, value)| {
        Some(system::fact(name.as_bytes(), value.as_str()?.as_bytes()))
    });
    source.system = system::describe(&facts.collect::<Vec<_>>());
    Ok(presents.trace)
}
