#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| rendercheck_fuzz::compile(input, "wesl"));
