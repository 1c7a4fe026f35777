//! QR codes as SVG.

use std::fmt::Write;

use fast_qr::{ECL, QRBuilder};
use maud::html;

/// The white border that a scanner needs, in modules.
const MARGIN: usize = 4;

/// Draws a QR code, or returns `None` if the text is too long.
/// Dark modules side by side are one stroke, which keeps a page of 3,000 slips small.
pub fn svg(text: &str) -> Option<String> {
    let code = QRBuilder::new(text).ecl(ECL::M).build().ok()?;
    let mut strokes = String::new();
    for row in 0..code.size {
        let mut column = 0;
        for run in code[row].chunk_by(|a, b| a.value() == b.value()) {
            if run[0].value() {
                _ = write!(strokes, "M{} {}.5h{}", MARGIN + column, MARGIN + row, run.len());
            }
            column += run.len();
        }
    }
    let side = code.size + 2 * MARGIN;
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(8 * side) height=(8 * side) viewBox={ "0 0 " (side) " " (side) }
            shape-rendering="crispEdges" {
            path fill="#fff" d={ "M0 0h" (side) "v" (side) "H0z" } {}
            path stroke="#000" d=(strokes) {}
        }
    };
    Some(picture.into_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_starts_with_the_two_squares_that_a_scanner_looks_for() {
        let picture = svg("http://a").unwrap();
        assert!(picture.contains("0 0 29 29") && picture.contains("d=\"M4 4.5h7"), "{picture}");
        assert!(picture.contains("M18 4.5h7M4 5.5h1M10 5.5h1"), "{picture}");
        assert_eq!(svg(&"x".repeat(3000)), None);
    }
}
