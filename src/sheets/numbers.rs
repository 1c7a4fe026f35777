//! Numbers as spreadsheets in different countries write them.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::text;

/// A number of points, which is written as 85 and not 85.0, and to two decimals at most.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Points(pub f64);

impl Points {
    pub fn rounded(self) -> f64 {
        // Adding 0 turns the -0 of an empty sum into 0.
        (self.0 * 100.0).round() / 100.0 + 0.0
    }
}

impl fmt::Display for Points {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.rounded().fmt(formatter)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.rounded() {
            whole if whole.fract() == 0.0 => serializer.serialize_i64(whole as i64),
            number => serializer.serialize_f64(number),
        }
    }
}

impl std::iter::Sum for Points {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        Self(all.map(|points| points.0).sum())
    }
}

/// Gives the decimal mark that a number shows beyond doubt, as `7,5` and `1.000,00` do and `1,000` does not.
pub fn decimal_mark_of(cell: &str) -> Option<char> {
    if !cell.bytes().all(|byte| byte.is_ascii_digit() || b".,".contains(&byte)) {
        return None;
    }
    let at = cell.rfind(['.', ','])?;
    let mark = cell[at..].chars().next()?;
    let (whole, fraction) = (&cell[..at], &cell[at + 1..]);
    let may_part_thousands = fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    if may_part_thousands || fraction.is_empty() || whole.contains(mark) { None } else { Some(mark) }
}

/// Reads a number with either decimal mark. Where it is in doubt, as in `1,000`, the file's own mark decides.
pub fn parse(cell: &str, usual_mark: char) -> Option<f64> {
    let cell = text::fold(cell);
    let cell = cell.trim_start_matches('\'');
    // A narrow column shows a number as `1.0E+01`, and is saved like that.
    if cell.contains("e+") || cell.contains("e-") {
        return cell.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite());
    }
    let (sign, digits) = match cell.strip_prefix('-') {
        Some(digits) => (-1.0, digits),
        None => (1.0, cell),
    };
    let parts_thousands = [' ', '\'', '\u{2019}'];
    let mark = decimal_mark_of(&digits.replace(parts_thousands, "")).unwrap_or(usual_mark);
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split(|c| parts_thousands.contains(&c) || ".,".contains(c)).collect();
    if groups.iter().skip(1).any(|group| group.len() != 3) {
        return None;
    }
    let number: f64 = format!("{}.{fraction}", groups.concat()).parse().ok()?;
    if number.is_finite() { Some(sign * number) } else { None }
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn thousands_are_told_from_decimals() {
        for usual_mark in ['.', ','] {
            for cell in ["1,000.50", "1.000,50", "1 000,5", "1\u{202f}000,5", "1'000.5", "1000.500", "1000,5"]
            {
                assert_eq!(parse(cell, usual_mark), Some(1000.5), "{cell}");
            }
            for (cell, number) in
                [("0,125", 0.125), ("'-2,5", -2.5), (".5", 0.5), ("７", 7.0), ("1,5E+01", 15.0)]
            {
                assert_eq!(parse(cell, usual_mark), Some(number), "{cell}");
            }
            for cell in ["", "-", "07. Mai", "1.2.3", "7 5", "inf", "1e3", "80%", "8/10"] {
                assert_eq!(parse(cell, usual_mark), None, "{cell}");
            }
        }
        assert_eq!([parse("1,000", '.'), parse("1.000", ',')], [Some(1000.0); 2]);
        assert_eq!([parse("1,125", ','), parse("1.125", '.')], [Some(1.125); 2]);
    }
}
