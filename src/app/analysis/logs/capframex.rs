//! CapFrameX's JSON: PresentMon's columns as arrays, for each of one or more runs.

use super::presents::{Present, Presents};
use super::rows::{LONGEST_MS, MAX_BYTES, MAX_ROWS, too_large};
use super::trace::{Format, Trace};
use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde::de::{Deserializer, Error, SeqAccess, Visitor};
use serde_json::Value;
use std::io::{BufReader, Read};
use std::time::Duration;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Session {
    #[serde(default)]
    info: Value,
    runs: Vec<Run>,
}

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
}

/// An array of bounded length. True is 1, and whatever is not a number is NaN.
struct Numbers(Vec<f64>);

impl<'de> Deserialize<'de> for Numbers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Numbers {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an array of numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element::<Value>()? {
            if self.0.len() as u64 >= MAX_ROWS {
                return Err(A::Error::custom(too_large()));
            }
            self.0.push(item.as_f64().or(item.as_bool().map(f64::from)).unwrap_or(f64::NAN));
        }
        Ok(self)
    }
}

pub fn read(text: impl Read) -> Result<Trace> {
    let Session { info, runs } = serde_json::from_reader(BufReader::new(text.take(MAX_BYTES)))
        .context("cannot read this JSON as a capture of CapFrameX's")?;
    let count: usize = runs.iter().map(|run| run.capture_data.ms_between_presents.0.len()).sum();
    ensure!(count as u64 <= MAX_ROWS, too_large());
    let mut presents = Presents::default();
    for (run, Run { capture_data: data }) in (1..).zip(runs) {
        presents.start_run();
        for (index, &ms) in data.ms_between_presents.0.iter().enumerate() {
            let cell = |column: &Option<Numbers>| column.as_ref()?.0.get(index).copied();
            let time = |ms: f64, what: &str| match ms {
                0.0..=LONGEST_MS => Ok(Duration::from_nanos((ms * 1e6).round() as u64)),
                _ => Err(anyhow!(
                    "run {run}, frame {}: the {what} {ms} is no length of time",
                    index + 1
                )),
            };
            let interval = cell(&data.ms_between_display_change);
            presents.add(Present {
                time: time(ms, "frame time")?,
                start_to_start: None,
                generated: false,
                reached_screen: interval.map(|ms| ms != 0.0 && cell(&data.dropped) != Some(1.0)),
                display_interval: interval.map(|ms| time(ms, "display time")).transpose(),
                until_presented: None,
                in_present: cell(&data.ms_in_present),
                until_displayed: cell(&data.ms_until_displayed).filter(|&ms| ms > 0.0),
            });
        }
    }
    let source = &mut presents.trace.source;
    (source.format, source.column) = (Format::CapFrameX, "MsBetweenPresents".into());
    source.process = info["ProcessName"].as_str().map(String::from);
    Ok(presents.trace)
}
