//! Generates the pages' TypeScript types from the protocol's, and checks that the stored file is current.

use std::fs;

use ts_rs::{Config, TS};

use super::{desk::*, *};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/web/page/protocol.d.ts");
const REMEDY: &str = "UPDATE_TYPES=1 cargo test --lib protocol";

macro_rules! declarations {
    ($config:expr; $($name:ty),*) => { [$(<$name>::decl($config)),*] };
}

/// Puts a declaration on one line without the comments that the Rust types have.
fn without_comments(declaration: &str) -> String {
    let code = declaration.split("/**").map(|piece| piece.rsplit("*/").next().unwrap());
    code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_pages_have_the_types_that_the_server_has() {
    let config = Config::new().with_large_int("number");
    let declarations = declarations![
        &config;
        Message, Answer, Failure, ErrorCode, Game, Search, Race, Standing, Player, Projector, Room, Assignment,
        SearchNode, ExplanationPart, AssignedBoard, Challenge, Opponent,
        Who, SignInProof, PhoneLink, Receipt, Action, RaceChoice, DeskPush, Lesson, AssignmentEntry, Attendee,
        WallState, Demonstration, ChatLine, BoardPreview, StudentEntry, Enrolment, ListOptions,
        ListColumns, ListChanges, Results, ResultColumn, ResultRow, FileChoice, GradebookOptions,
        GradebookPreview, GradebookColumn, GradebookNote, TextOptions
    ];
    let mut generated = format!("// Generated from src/protocol, which has the comments, by: {REMEDY}\n");
    for declaration in declarations {
        generated += &format!("\n{}\n", without_comments(&declaration));
    }
    if std::env::var_os("UPDATE_TYPES").is_some() {
        fs::write(FILE, &generated).unwrap();
    }
    let kept = fs::read_to_string(FILE).unwrap().replace('\r', "");
    assert!(kept == generated, "the types differ. Run: {REMEDY}");
}
