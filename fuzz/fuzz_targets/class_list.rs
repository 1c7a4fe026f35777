//! Fuzzes the reading of class lists.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| puzzlehall::fuzzing::class_list(input));
