//! The input is a record. One that opens must print as one that opens.
#![no_main]

use descartes_engine::Record;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(record) = text.parse::<Record>() else { return };
    let printed = record.to_string();
    let again: Record = printed.parse().expect("what is printed opens");
    assert_eq!(again.to_string(), printed);
});
