//! Fuzzes the reading of what students' programs print.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| puzzlehall::fuzzing::output(input));
