//! Reads one value at a time from a glTF's JSON, with errors that name what is wrong.

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Empty if it is absent.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().map(Vec::as_slice).unwrap_or_default()
}

/// From one of the document's lists, such as `nodes`.
pub fn item<'a>(root: &'a Value, list: &str, index: usize) -> Result<&'a Value> {
    root[list].get(index).with_context(|| format!("the index of {list}[{index}] is out of range"))
}

pub fn required<T: DeserializeOwned>(object: &Value, key: &str) -> Result<T> {
    T::deserialize(&object[key]).with_context(|| format!("a \"{key}\" is missing or malformed"))
}

pub fn optional<T: DeserializeOwned>(object: &Value, key: &str) -> Result<Option<T>> {
    required(object, key)
}
