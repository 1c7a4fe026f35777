//! Fuzzes the Python runner's messages.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| puzzlehall::fuzzing::checker(input));
