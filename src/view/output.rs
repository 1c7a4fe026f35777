//! What a connection has yet to send.

use std::{collections::VecDeque, io::IoSlice};

use bytes::{Buf, Bytes};

/// Pieces are kept whole: a shared board is not copied, and in JSON each piece is one message.
#[derive(Debug, Default)]
pub struct Output {
    pieces: VecDeque<Bytes>,
    length: usize,
}

impl Output {
    pub fn push(&mut self, piece: impl Into<Bytes>) {
        let piece = piece.into();
        if !piece.is_empty() {
            self.length += piece.len();
            self.pieces.push_back(piece);
        }
    }

    pub fn pop(&mut self) -> Option<Bytes> {
        let piece = self.pieces.pop_front()?;
        self.length -= piece.len();
        // One burst must not leave every idle connection with a large queue.
        if self.pieces.is_empty() && self.pieces.capacity() > 8 {
            self.pieces = VecDeque::new();
        }
        Some(piece)
    }
}

impl Buf for Output {
    fn remaining(&self) -> usize {
        self.length
    }

    fn chunk(&self) -> &[u8] {
        self.pieces.front().map_or(&[], |piece| piece)
    }

    fn chunks_vectored<'a>(&'a self, slices: &mut [IoSlice<'a>]) -> usize {
        slices.iter_mut().zip(&self.pieces).map(|(slice, piece)| *slice = IoSlice::new(piece)).count()
    }

    fn advance(&mut self, mut count: usize) {
        while let Some(piece) = self.pieces.front_mut() {
            if count < piece.len() {
                piece.advance(count);
                self.length -= count;
                return;
            }
            count -= piece.len();
            self.pop();
        }
    }
}
