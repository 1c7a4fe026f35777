//! Puts frames on a terminal, sending only the rows that changed.

use std::{fmt::Write, hash::BuildHasher};

use rustc_hash::FxBuildHasher;

use crate::view::Output;

const CLEAR: &str = "\x1b[0m\x1b[H\x1b[2J";

#[derive(Debug)]
pub struct Terminal {
    pub cols: usize,
    pub rows: usize,
    /// Whether keys act at once and the server echoes.
    /// Otherwise the terminal edits the line, and its cursor must be left alone.
    pub keys: bool,
    /// A hash of each row on show. The list is empty when the screen must be drawn afresh.
    drawn: Vec<u64>,
    prompt: Option<String>,
    /// Whether anything has been drawn, and if so whether on the alternate screen.
    opened: Option<bool>,
}

impl Terminal {
    pub fn new() -> Self {
        Self { cols: 80, rows: 24, keys: false, drawn: Vec::new(), prompt: None, opened: None }
    }

    pub fn resize(&mut self, cols: u16, rows: u16) {
        self.cols = usize::from(cols).clamp(12, 300);
        self.rows = usize::from(rows).clamp(5, 100);
        self.forget();
    }

    /// Forgets what is on show, so that the next frame is drawn in full.
    pub fn forget(&mut self) {
        self.drawn = Vec::new();
        self.prompt = None;
    }

    /// A line-editing terminal has echoed a line, which may have scrolled everything.
    pub fn line_entered(&mut self) {
        if !self.keys {
            self.drawn.fill(0);
            self.prompt = None;
        }
    }

    /// Counts the rows above the prompt. In line mode one more is left below it, so that Enter does not scroll.
    pub fn frame_rows(&self) -> usize {
        self.rows - if self.keys { 1 } else { 2 }
    }

    pub fn draw(&mut self, frame: &[String], prompt: &str, out: &mut Output) {
        let mut wire = String::new();
        // Netcat's Ctrl-C never reaches us, so there the alternate screen would stay on in the student's shell.
        if self.keys && self.opened != Some(true) {
            wire += "\x1b[?1049h";
            self.forget();
        }
        self.opened = Some(self.keys || self.opened == Some(true));
        if self.drawn.len() != frame.len() {
            wire += CLEAR;
            self.drawn = vec![0; frame.len()];
            self.prompt = None;
        }
        let mut rows = String::new();
        for ((number, row), drawn) in (1..).zip(frame).zip(&mut self.drawn) {
            let hash = FxBuildHasher.hash_one(row);
            if std::mem::replace(drawn, hash) != hash {
                _ = write!(rows, "\x1b[{number};1H{}\x1b[K", row.trim_ascii_end());
            }
        }
        if !rows.is_empty() {
            _ = write!(wire, "\x1b7{rows}\x1b8");
        }
        if self.prompt.as_deref() != Some(prompt) {
            _ = write!(wire, "\x1b[{};1H\x1b[J{prompt}", frame.len() + 1);
            self.prompt = Some(prompt.into());
        }
        out.push(wire);
    }

    /// Gives the terminal back as it was.
    pub fn close(&mut self, out: &mut Output) {
        if let Some(alternate) = self.opened.take() {
            out.push(format!("{CLEAR}{}", if alternate { "\x1b[?1049l" } else { "" }));
        }
    }
}
