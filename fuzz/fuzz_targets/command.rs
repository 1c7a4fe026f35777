//! Fuzzes the command parser.

#![no_main]

libfuzzer_sys::fuzz_target!(|line: &str| puzzlehall::fuzzing::command(line));
