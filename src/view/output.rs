//! What a connection has yet to send.

use std::{collections::VecDeque, io::IoSlice};

use bytes::{Buf, Bytes};

/// A queue of bytes to send.
/// Pieces are kept whole: a shared board is not copied, and in JSON each piece is one message.
#[derive(Debug, Default)]
pub struct Output {
    /// The next piece, which is empty only if there is nothing to send.
    /// Most often it is the only one, and then `later` takes no memory.
    first: Bytes,
    later: VecDeque<Bytes>,
    length: usize,
}

impl Output {
    pub fn push(&mut self, piece: impl Into<Bytes>) {
        let piece = piece.into();
        self.length += piece.len();
        if self.first.is_empty() {
            self.first = piece;
        } else if !piece.is_empty() {
            self.later.push_back(piece);
        }
    }

    pub fn pop(&mut self) -> Option<Bytes> {
        if self.first.is_empty() {
            return None;
        }
        let piece = std::mem::replace(&mut self.first, self.later.pop_front().unwrap_or_default());
        self.length -= piece.len();
        if self.later.is_empty() {
            self.later = VecDeque::new();
        }
        Some(piece)
    }
}

impl Buf for Output {
    fn remaining(&self) -> usize {
        self.length
    }

    fn chunk(&self) -> &[u8] {
        &self.first
    }

    fn chunks_vectored<'a>(&'a self, slices: &mut [IoSlice<'a>]) -> usize {
        let pieces = [&self.first].into_iter().chain(&self.later).filter(|piece| !piece.is_empty());
        let mut count = 0;
        for (slice, piece) in slices.iter_mut().zip(pieces) {
            *slice = IoSlice::new(piece);
            count += 1;
        }
        count
    }

    fn advance(&mut self, mut count: usize) {
        while count >= self.first.len()
            && let Some(piece) = self.pop()
        {
            count -= piece.len();
        }
        self.first.advance(count);
        self.length -= count;
    }
}
