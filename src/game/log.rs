//! A game's steps, one byte each. The bytes are stored, so their meaning must never change.

use crate::{puzzle::Move, text};

const MISSED: u8 = 0x80;
const RESTART: u8 = 0xff;

/// A move with its outcome, so that neither undo nor replay tosses a coin again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Moved(Move),
    /// The coin left the light as it was.
    Missed(Move),
    Restart,
}

#[derive(Debug, Clone, Default)]
pub struct MoveLog {
    pub bytes: Vec<u8>,
    /// Whether the game went on past [`Self::CAPACITY`].
    pub truncated: bool,
}

impl MoveLog {
    pub const CAPACITY: usize = 5000;

    pub(super) fn push(&mut self, step: Step) {
        if self.bytes.len() >= Self::CAPACITY {
            self.truncated = true;
            return;
        }
        self.bytes.push(match step {
            Step::Moved(mv) => mv.0,
            Step::Missed(mv) => mv.0 | MISSED,
            Step::Restart => RESTART,
        });
    }

    pub fn get(&self, index: usize) -> Option<Step> {
        self.bytes.get(index).map(|&byte| match byte {
            RESTART => Step::Restart,
            MISSED.. => Step::Missed(Move(byte & !MISSED)),
            _ => Step::Moved(Move(byte)),
        })
    }

    pub(super) fn pop_move(&mut self) -> Result<Step, String> {
        if self.truncated {
            let kept = text::grouped(Self::CAPACITY as u64);
            return Err(format!(
                "Only a game's first {kept} moves are kept, so this one cannot be undone. Try restart."
            ));
        }
        match self.get(self.bytes.len().wrapping_sub(1)) {
            None | Some(Step::Restart) => Err("There is no move to undo.".into()),
            Some(last) => {
                self.bytes.pop();
                Ok(last)
            }
        }
    }
}
