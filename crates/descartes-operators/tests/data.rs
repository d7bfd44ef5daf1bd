//! The data file agrees with the enum.

use descartes_operators::Operator;

#[test]
fn each_operator_has_its_own_complete_definition() {
    assert_eq!(Operator::ALL.len(), 11);
    for &operator in Operator::ALL {
        assert_eq!(serde_json::to_value(operator).unwrap(), operator.id());
        assert!(operator.question().ends_with('?'), "{operator}");
        assert!(operator.applies().ends_with('.'), "{operator}");
        assert!(operator.ask_about("Drop the table").contains("\"Drop the table\""), "{operator}");
        assert!(operator.cues().count() > 0, "{operator}");
        assert!((1..=5).contains(&operator.weight()), "{operator}");
    }
}
