//! Each line of the input is one reply of a model. The run must end, and settle only with receipts.

#![no_main]

use descartes_core::evidence::Corpus;
use descartes_core::{Audience, Brief, Inquiry, Status};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let evidence = Corpus::new().with("http.rs", "const MAX_RETRIES: u32 = 3;\n// 重试三次\n");
    for audience in [Audience::Agent, Audience::Models(vec!["model".into()])] {
        let brief =
            Brief::plan("1. Alert after 10 retries.\r\n2. Café é.\r\n").engine("fuzz", audience);
        let mut replies = input.lines();
        let mut inquiry = Inquiry::new(brief).expect("the plan is not empty");
        let report =
            inquiry.run(&evidence, |_, _| replies.next().map(String::from).ok_or("silence"));
        let settled = report
            .doubt_log
            .iter()
            .filter(|it| matches!(it.status, Status::Confirmed | Status::Refuted));
        settled.for_each(|entry| assert!(!entry.receipts.is_empty()));
        assert_eq!(report.recheck(&evidence), []);
    }
});
