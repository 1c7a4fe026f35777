//! Entry points for `cargo fuzz`. Each panics if a parser breaks a promise.

use std::time::Duration;

use bytes::BytesMut;
use tokio_util::codec::Decoder;

use crate::{
    commands::{self, Context, Dialect, Line, Outcome},
    files::EncodingHint,
    hall::{Hall, Settings, arrivals, saving},
    marking::{
        check, download,
        run::{bot, crash},
        sheets::read_marks,
    },
    protocol::MAX_LINE_BYTES,
    puzzle::{
        Board, Dice,
        board_file::{self, Layout},
    },
    server::{Input, RemoteTerminal, telnet::TelnetCodec},
    sheets::{
        Table, class_list,
        gradebook::{self, Columns, Export},
    },
    store, text,
    view::{Output, View},
};

/// The same bytes give the same inputs however they are split, and no line passes the limit.
pub fn codec(bytes: &[u8]) {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let decode = |piece: usize| {
        let mut codec = TelnetCodec::default();
        let mut inputs = Vec::new();
        if choice & 1 == 1 {
            _ = codec.decode(&mut BytesMut::from("screen\r"));
            codec.request_key_mode();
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

/// A class list is refused, or gives names that are safe to show.
pub fn class_list(bytes: &[u8]) {
    let Ok(table) = Table::read(bytes, &EncodingHint::default(), &[]) else { return };
    let Ok(list) = class_list::read(&table, &Default::default()) else { return };
    for entry in list.entries {
        assert!(!entry.name.is_empty());
        assert!(![entry.id, entry.name, entry.section].concat().chars().any(text::is_invisible));
    }
}

/// Whatever a student's program prints is read without a panic.
pub fn output(printed: &str) {
    check::read_output(printed);
    crash::summary(printed);
    bot::read(printed);
}

/// Whatever the files in a download are called is read without a panic.
pub fn download(names: &str) {
    download::read_names(names);
}

/// Whatever a gradebook holds is filled or refused without a panic.
pub fn gradebook(bytes: &[u8]) {
    let Ok(table) = Table::read_text(bytes, &EncodingHint::default(), &[]) else { return };
    let marks = read_marks(&table, None).unwrap_or_default();
    let export = Export::new(&table);
    for title in ["score", "new"] {
        if let Ok(column) = Columns::of(&export).called(title) {
            _ = gradebook::fill(&marks, &export, &column, Default::default());
        }
    }
}

/// A student's Python can write to the checker in the runner's place, so any message is read without a panic.
pub fn checker(message: &[u8]) {
    check::read_message(message);
}

/// A lesson with damaged cells is refused, or else everyone in it can resume and play on.
pub fn saved(edits: &[u8]) {
    let Ok(saved) = store::fuzzing::load_edited(edits) else { return };
    let members = saved.lesson.iter().flat_map(|lesson| &lesson.members);
    let resumptions: Vec<String> = members.map(|member| format!("resume {}", member.token)).collect();
    let settings = Settings {
        max_connections: 100,
        hold: Duration::from_secs(600),
        teacher_key: None,
        switches: Default::default(),
        is_grading: false,
        directions: Default::default(),
    };
    let mut hall = Hall::new(settings, saved, Dice::from_word("fuzz"));
    for resumption in &resumptions {
        let Ok(link) = arrivals::arrive(&mut hall, arrivals::Arrival::default()) else { continue };
        for line in [resumption, "look", "undo", "1", "up", "undo", "restart", "who", "play"] {
            let Some(line) = Line::parse(line) else { continue };
            if let Outcome::Reply(reply) = commands::handle(&mut hall, &link, Dialect::Json, line) {
                let mut context = Context::default();
                context.refresh(&hall, link.id);
                View::Json.reply(Ok(reply), &context, &mut Output::default());
            }
            hall.tick(hall.people().room_of(link.id));
        }
    }
    saving::close(&mut hall);
    saving::take_changes(&mut hall);
}
