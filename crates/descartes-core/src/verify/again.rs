//! Checks an old receipt against the evidence as it is now.

use super::{About, CitedFor, Fetched, Finding, Need, count, quote};
use crate::evidence::{Hit, Origin, Search};
use crate::memo::{Content, Memo};
use crate::{QuoteReceipt, Receipt, SearchReceipt};

fn search_of(receipt: &SearchReceipt) -> Search {
    Search { target: receipt.target, ..Search::lines(&receipt.search, receipt.within.clone()) }
}

/// What must be fetched to check a receipt again. A page or a plan cannot be.
pub(crate) fn need_again(receipt: &Receipt) -> Option<Need> {
    match receipt {
        Receipt::Quote(QuoteReceipt { origin: Origin::Web | Origin::Plan, .. }) => None,
        Receipt::Quote(quote) => Some(Need::Text(quote.source.clone())),
        Receipt::Search(search) => Some(Need::Count(search_of(search))),
    }
}

impl Fetched {
    /// The receipt with today's line numbers, or why it no longer holds.
    pub(crate) fn renew(&self, receipt: &Receipt) -> Result<Receipt, String> {
        match receipt {
            _ if need_again(receipt).is_none() => Ok(receipt.clone()),
            Receipt::Quote(old) => {
                let document = self.text(&old.source).map_err(|failure| failure.to_string())?;
                let moved = quote::relocate(document, old);
                moved.map(Receipt::Quote).ok_or_else(|| "the quoted lines have changed".into())
            }
            Receipt::Search(old) => {
                let search = search_of(old);
                let tally = self.tally(&search).map_err(|failure| failure.to_string())?;
                let is_same =
                    |(old, new): (&Hit, &Hit)| old.source == new.source && old.text == new.text;
                if !tally.is_complete() {
                    Err("the search can no longer be completed".into())
                } else if tally.count != old.count {
                    Err(format!("the count is now {}", tally.count))
                } else if let Some(file) = count::file_named_absent(tally) {
                    Err(format!("`{file}` now exists"))
                } else if !old.hits.iter().zip(&tally.hits).all(is_same) {
                    Err("the lines that it found have changed".into())
                } else {
                    Ok(count::receipt(&search, tally))
                }
            }
        }
    }

    /// A remembered verdict, if every one of its receipts still holds.
    pub(crate) fn restore(&self, memo: &Memo) -> Option<Finding> {
        let Content::Finding { said, ref receipts, .. } = memo.content else { return None };
        let receipts: Vec<Receipt> =
            receipts.iter().map(|receipt| self.renew(receipt).ok()).collect::<Option<_>>()?;
        // The first receipt is the one on topic. A memo can be older than the rule on absence.
        let decides = match receipts.first()? {
            Receipt::Search(it) if it.count == 0 => {
                self.names(&CitedFor::new(About::Claim, &memo.claim), &it.search)
            }
            _ => true,
        };
        let resolution = memo.resolution.clone();
        (said.is_verdict() && decides).then_some(Finding { said, resolution, receipts })
    }
}
