//! `--about` and `--epigraph`.

pub(crate) const ABOUT: &str = concat!(
    "descartes ",
    env!("CARGO_PKG_VERSION"),
    "
Doubt until what remains is certain.

Descartes doubts each decision that a plan rests on, answers those doubts from
evidence, doubts the answers, and stops when a pass raises nothing new. You get
a corrected plan, and the few decisions that only you can make.

No receipt, no verdict.
  A model proposes, and code checks each quote and count against its source.
  A receipt proves that the text is there, not that it was read correctly.

Failure is never approval.
  An error, a cut-off reply or a spent budget blocks the plan, and says why.

It needs no key, and sends nothing anywhere that you did not configure.

See a run: descartes --demo
Licence: ",
    env!("CARGO_PKG_LICENSE"),
    "\n"
);

/// The text and this translation are both in the public domain.
pub(crate) const EPIGRAPH: &str = "\
\"The first was never to accept anything for true
 which I did not clearly know to be such\"

    René Descartes, the first of his four rules
    Discourse on the Method (1637), Part II, translated by John Veitch
";
