//! Entry points for `cargo fuzz`. Each panics if a parser breaks a promise.

use bytes::BytesMut;
use tokio_util::codec::Decoder;

use crate::{
    lab::board_file::{self, Layout},
    protocol::MAX_LINE_BYTES,
    puzzle::Board,
    session::Line,
    text,
    wire::{Input, TelnetCodec},
};

/// The same bytes give the same inputs however they are split, and no line passes the limit.
pub fn codec(bytes: &[u8]) {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let decode = |piece: usize| {
        let (mut codec, mut inputs) = (TelnetCodec::default(), Vec::new());
        if choice & 1 == 1 {
            _ = codec.decode(&mut BytesMut::from("screen\r"));
            codec.ask_for_keys();
        }
        for piece in bytes.chunks(piece) {
            let mut buffer = BytesMut::from(piece);
            inputs.extend(
                std::iter::from_fn(|| codec.decode(&mut buffer).ok()?)
                    .filter(|input| *input != Input::Edited),
            );
            assert!(buffer.is_empty() && codec.typed().chars().count() <= MAX_LINE_BYTES);
        }
        inputs
    };
    assert_eq!(decode(usize::MAX), decode(usize::from(choice / 2) + 1));
}

/// Any line is read without a panic, and cleaning leaves nothing that a terminal would act on.
pub fn command(line: &str) {
    Line::parse(line);
    let cleaned = text::clean(line);
    assert!(!cleaned.chars().any(text::is_invisible));
    assert_eq!(text::clean(&cleaned), cleaned);
}

/// Whatever is accepted as a board has a code that means the same board.
pub fn board(typed: &str) {
    // Dealing from a seed word is slow, and is no part of parsing.
    let from_file = if text::fold(typed).replace(['"', '\'', '`'], "").contains("seed") {
        None
    } else {
        let layout = if typed.len().is_multiple_of(2) { Layout::Rows } else { Layout::Grids };
        board_file::read_boards("fuzz", typed, layout)
            .and_then(|file| board_file::deal(file.requests, None))
            .ok()
    };
    for board in from_file.into_iter().flatten().chain(typed.parse::<Board>()) {
        assert_eq!(board.to_string().parse(), Ok(board));
        assert_eq!(board.dead_end().is_none(), board.is_solvable());
    }
}
