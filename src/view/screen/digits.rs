//! Numbers that can be read from the back of a room.

use super::block::Look;

/// The digits, each three dots wide and five high, with one octal digit for each row.
const FONT: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];

fn dots(number: u64) -> Vec<Vec<bool>> {
    let digits = number.to_string();
    let row = |row: usize| {
        let of_digit = |digit: u8| {
            (0..4).map(move |col| col < 3 && FONT[usize::from(digit - b'0')] >> (14 - 3 * row - col) & 1 == 1)
        };
        digits.bytes().flat_map(of_digit).take(4 * digits.len() - 1).collect()
    };
    (0..5).map(row).collect()
}

/// Draws a number in five rows, with dots two columns wide.
pub fn large(number: u64, look: Look) -> Vec<String> {
    dots(number)
        .iter()
        .map(|row| row.iter().map(|&dot| if dot { look.pick("██", "##") } else { "  " }).collect())
        .collect()
}

/// Draws a number in three rows of half blocks. ASCII has none, so there the number is written out.
pub fn medium(number: u64, look: Look) -> Vec<String> {
    if look.ascii {
        return vec![String::new(), number.to_string(), String::new()];
    }
    let halves = |pair: &[Vec<bool>]| {
        let lower = |col: usize| pair.get(1).is_some_and(|row| row[col]);
        pair[0]
            .iter()
            .enumerate()
            .map(|(col, &upper)| [' ', '▄', '▀', '█'][2 * usize::from(upper) + usize::from(lower(col))])
            .collect()
    };
    dots(number).chunks(2).map(halves).collect()
}
