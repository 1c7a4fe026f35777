//! Fuzzes the names in a course system's download.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| puzzlehall::fuzzing::download(input));
