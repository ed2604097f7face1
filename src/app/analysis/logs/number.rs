//! Numbers as programs, spreadsheets and people write them.

/// What can stand between the groups of three digits in a large number.
const GROUP_SEPARATORS: [char; 6] = [',', '.', '\'', ' ', '\u{a0}', '\u{202f}'];

#[derive(Clone, Copy)]
pub struct Number {
    pub value: f64,
    pub decimal_mark: Option<char>,
}

/// Infinity and NaN are numbers here.
#[inline]
pub fn parse(cell: &[u8]) -> Option<Number> {
    match fast_float2::parse(cell) {
        Ok(value) => Some(Number { value, decimal_mark: cell.contains(&b'.').then_some('.') }),
        Err(_) => parse_as_people_write(cell),
    }
}

#[cold]
fn parse_as_people_write(cell: &[u8]) -> Option<Number> {
    let text = std::str::from_utf8(cell).ok()?;
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let trimmed = text.trim_matches(|c: char| c == '"' || c.is_whitespace());
    if trimmed == text { parse_with_separators(text) } else { parse(trimmed.as_bytes()) }
}

/// Such as `1.234,5`.
fn parse_with_separators(text: &str) -> Option<Number> {
    // The last mark is the decimal one, unless it is repeated, as in 1,000,000.
    let last_mark = text.chars().rfind(|&c| c == ',' || c == '.');
    let decimal_mark = last_mark.filter(|&mark| text.matches(mark).count() == 1);
    let (whole, fraction) =
        decimal_mark.and_then(|mark| text.split_once(mark)).unwrap_or((text, ""));
    if whole.split(GROUP_SEPARATORS).skip(1).any(|group| group.len() != 3) {
        return None;
    }
    let digits = whole.replace(GROUP_SEPARATORS, "");
    let value = format!("{digits}.{fraction}").parse().ok()?;
    Some(Number { value, decimal_mark })
}

#[cfg(test)]
mod tests {
    #[test]
    fn marks_and_groups_are_told_apart() {
        let value = |text: &str| super::parse(text.as_bytes()).map(|number| number.value);
        for text in ["1234.5", " \"1234,5\" ", "1,234.5", "1.234,5", "1 234,5", "1,2345E+03"] {
            assert_eq!(value(text), Some(1234.5), "{text}");
        }
        assert_eq!(value("616.035.266"), Some(616_035_266.0));
        for text in ["", ",", "1,2,3", "16.7,16.8", "16 17", "16ms", "NA"] {
            assert_eq!(value(text), None, "{text}");
        }
    }
}
