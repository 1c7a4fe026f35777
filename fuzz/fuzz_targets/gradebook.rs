//! Fuzzes the filling of a gradebook.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| puzzlehall::fuzzing::gradebook(input));
