//! Fuzzes the board parsers.

#![no_main]

libfuzzer_sys::fuzz_target!(|typed: &str| puzzlehall::fuzzing::board(typed));
