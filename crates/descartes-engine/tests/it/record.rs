//! A record, read and printed again.

use descartes_engine::Record;

const RELEASED: &str = include_str!("../../../../fixtures/record/format-1/plan.record.json");

#[test]
fn a_number_keeps_its_last_digit() {
    let number = r#""later": 1.155772565645996e+20"#;
    let text = RELEASED.replacen(r#""mending": {"#, &format!(r#"{number}, "mending": {{"#), 1);
    let printed = text.parse::<Record>().unwrap().to_string();
    assert!(printed.contains(number), "{printed}");
}
