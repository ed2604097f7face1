//! Reads one value at a time from a glTF's JSON, with errors that name what is wrong.

use crate::console::fit;
use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// An error quotes so many characters of a value or a name.
pub const MOST_QUOTED: usize = 100;

/// glTF allows an integer to be written as `6.0` or `6e0`.
pub fn make_whole_numbers_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole_numbers_integers),
        Value::Object(members) => members.values_mut().for_each(make_whole_numbers_integers),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|&float| float as u64 as f64 == float) {
                *value = Value::from(whole as u64);
            }
        }
        _ => {}
    }
}

/// Empty if it is absent.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().map(Vec::as_slice).unwrap_or_default()
}

/// From one of the document's lists, such as `nodes`.
pub fn item<'a>(root: &'a Value, list: &str, index: usize) -> Result<&'a Value> {
    root[list].get(index).with_context(|| format!("the index of {list}[{index}] is out of range"))
}

pub fn required<T: DeserializeOwned>(object: &Value, key: &str) -> Result<T> {
    let value = &object[key];
    T::deserialize(value).map_err(|_| match value {
        Value::Null => anyhow!("a \"{key}\" is missing"),
        _ => anyhow!("a \"{key}\" is malformed: {}", fit(&value.to_string(), MOST_QUOTED)),
    })
}

pub fn optional<T: DeserializeOwned>(object: &Value, key: &str) -> Result<Option<T>> {
    required(object, key)
}
