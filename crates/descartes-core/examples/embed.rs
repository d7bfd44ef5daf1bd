//! Embeds the doubt loop: some texts as evidence, and one function that calls a model.

use std::io::{self, Write};

use descartes_core::evidence::Corpus;
use descartes_core::{Brief, Inquiry, Prompt, Task, TaskKind};

/// Send `prompt.system` and `prompt.user` to your model here. These replies are canned.
fn model(task: &Task, prompt: &Prompt) -> io::Result<String> {
    Ok(match task.kind() {
        TaskKind::Raise if prompt.user.contains("10 retries") => {
            r#"{"doubts": [{
            "key": "retries", "operator": "quantify", "kind": "code",
            "doubt": "How many retries are there?", "claim": "fetch makes 10 retries",
            "answer": {"status": "REFUTED", "resolution": "It makes 3.",
                "citations": [{"source": "http.rs", "quote": "MAX_RETRIES: u32 = 3"}]}}],
            "edits": [{"find": "10 retries", "replace": "3 retries", "because": ["retries"]}]}"#
        }
        TaskKind::Prune => r#"{"drop": []}"#,
        _ => r#"{"doubts": []}"#,
    }
    .to_owned())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let evidence = Corpus::new().with("http.rs", "const MAX_RETRIES: u32 = 3;");
    let brief = Brief::plan("Alert once fetch has used up its 10 retries.");
    let report = Inquiry::new(brief)?.run(&evidence, model);
    writeln!(io::stdout(), "{}\n{}\n{:?}", report.note, report.plan, report.verdict())?;
    Ok(())
}
