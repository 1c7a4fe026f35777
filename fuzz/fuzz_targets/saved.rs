//! Fuzzes the restoring of a stored lesson.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| puzzlehall::fuzzing::saved(input));
