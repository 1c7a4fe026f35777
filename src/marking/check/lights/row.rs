//! A row of lights, and where a program has printed one.

use std::ops::RangeInclusive;

use serde_json::Value;

const LENGTHS: RangeInclusive<usize> = 3..=16;

/// One bit for each light, from the lowest.
pub type Lights = u32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LightRow {
    pub lit: Lights,
    pub length: usize,
}

impl LightRow {
    pub fn dark(length: usize) -> Self {
        Self { lit: 0, length }
    }

    fn of(lights: &[bool]) -> Self {
        Self {
            lit: lights.iter().rev().fold(0, |lit, &light| lit << 1 | Lights::from(light)),
            length: lights.len(),
        }
    }

    /// Reads a row from a value that a Python function returned.
    pub fn from_value(value: &Value) -> Option<Self> {
        let lights: Vec<bool> = value.as_array()?.iter().map(light_of).collect::<Option<_>>()?;
        if LENGTHS.contains(&lights.len()) { Some(Self::of(&lights)) } else { None }
    }

    pub fn to_value(self) -> Value {
        (0..self.length).map(|index| u8::from(self.is_on(index))).collect()
    }

    pub fn all(self) -> Lights {
        (1 << self.length) - 1
    }

    pub fn is_on(self, index: usize) -> bool {
        self.lit >> index & 1 == 1
    }

    pub fn is_won(self) -> bool {
        self.lit == self.all()
    }

    pub fn flipped(self, lights: Lights) -> Self {
        Self { lit: (self.lit ^ lights) & self.all(), ..self }
    }

    pub fn has_index(self, index: i64) -> bool {
        (0..self.length as i64).contains(&index)
    }

    /// Returns the row after a correct press of `index`.
    pub fn pressed(self, index: i64) -> Self {
        if self.has_index(index) { self.flipped(0b111 << index >> 1) } else { self }
    }
}

impl std::fmt::Display for LightRow {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            formatter,
            "{:?}",
            (0..self.length).map(|index| u8::from(self.is_on(index))).collect::<Vec<_>>()
        )
    }
}

pub fn light_of(value: &Value) -> Option<bool> {
    match value.as_f64() {
        Some(0.0) => Some(false),
        Some(1.0) => Some(true),
        Some(_) | None => value.as_bool(),
    }
}

fn row_of<'a>(cells: impl Iterator<Item = &'a str>) -> Option<LightRow> {
    let light = |cell: &str| match cell.trim_matches(['\'', '"']) {
        "0" | "False" | "false" => Some(false),
        "1" | "True" | "true" => Some(true),
        _ => None,
    };
    let lights: Vec<bool> =
        cells.filter(|cell| !cell.is_empty()).take(LENGTHS.end() + 1).map(light).collect::<Option<_>>()?;
    if LENGTHS.contains(&lights.len()) { Some(LightRow::of(&lights)) } else { None }
}

/// Finds every list of zeros and ones in the text, or else every line that is nothing but those.
pub fn rows_in(text: &str) -> Vec<LightRow> {
    let mut rows = Vec::new();
    for rest in text.split(['[', '{']).skip(1) {
        if let Some((inside, _)) = rest.split_once([']', '}']) {
            rows.extend(row_of(inside.split([',', ' ', '\n'])));
        }
    }
    if rows.is_empty() {
        for line in text.split_inclusive('\n').filter(|line| line.ends_with('\n')) {
            let bare = line
                .split('(')
                .next()
                .and_then(|line| line.rsplit([':', '?', '>']).next())
                .unwrap_or(line)
                .trim();
            let cells = bare.split([',', ' ', '\t', '|']);
            rows.extend(row_of(cells).or_else(|| row_of(bare.split_inclusive(|_| true))));
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_found_however_it_is_printed() {
        for text in [
            "[0, 1, 1, 0]  (gen: 3)\n[0, 1, 2, 3]\n",
            "Index [0-3]? [0 1 1 0]",
            "[\n  False, True,\n  True, False\n]",
            "0 1 2 3\nIndex: 0 1 1 0 \n",
            "|0|1|1|0|\n",
            "0110\n",
        ] {
            assert_eq!(rows_in(text), [LightRow { lit: 0b0110, length: 4 }], "{text}");
        }
        assert_eq!(rows_in("Lights are 0 or 1.\n0 1 1"), []);
    }
}
