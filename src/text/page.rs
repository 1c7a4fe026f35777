//! Lines of text that stay within a terminal's width.

use unicode_width::UnicodeWidthStr;

#[derive(Debug)]
pub struct Page {
    pub lines: Vec<String>,
    pub width: usize,
}

impl Default for Page {
    fn default() -> Self {
        Self::new(79)
    }
}

impl Page {
    pub fn new(width: usize) -> Self {
        Self { lines: Vec::new(), width }
    }

    /// Adds a line without wrapping it.
    pub fn line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    pub fn blank(&mut self) {
        self.line("");
    }

    pub fn text(&mut self, text: &str) {
        self.marked("", "", text);
    }

    /// Wraps text, with `first` before its first line and `rest` before the others, so that it cannot forge a line.
    pub fn marked(&mut self, first: &str, rest: &str, text: &str) {
        let options = textwrap::Options::new(self.width).initial_indent(first).subsequent_indent(rest);
        let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
        self.lines.extend(textwrap::wrap(text, options).into_iter().map(String::from));
    }

    /// Adds a table whose columns are as wide as their widest cells. The last column wraps if it must.
    pub fn table(&mut self, rows: &[Vec<String>]) {
        let width_of = |column: usize| {
            rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max().unwrap_or(0)
        };
        let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width_of).collect();
        for (last, cells) in rows.iter().filter_map(|row| row.split_last()) {
            let start: String =
                cells.iter().zip(&widths).map(|(cell, width)| format!("  {}", pad(cell, *width))).collect();
            let start = start + "  ";
            if start.width() + last.width() <= self.width || start.width() + 20 > self.width {
                self.line(format!("{start}{last}").trim_end());
            } else {
                self.marked(&start, &" ".repeat(start.width()), last);
            }
        }
    }

    /// Sets blocks next to each other, or one below the other where they would not fit.
    pub fn side_by_side(&mut self, blocks: &[Vec<String>]) {
        let column = blocks.iter().flatten().map(|line| line.width()).max().unwrap_or(0) + 3;
        for row in blocks.chunks(((self.width + 3) / column).max(1)) {
            for index in 0..row.iter().map(Vec::len).max().unwrap_or(0) {
                let cells: String = row
                    .iter()
                    .map(|block| pad(block.get(index).map_or("", String::as_str), column))
                    .collect();
                self.line(cells.trim_end());
            }
            self.blank();
        }
    }

    pub fn into_wire(self) -> String {
        self.lines.iter().flat_map(|line| [line, "\r\n"]).collect()
    }
}

pub fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}
