//! Fuzzes the telnet codec.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| puzzlehall::fuzzing::codec(bytes));
