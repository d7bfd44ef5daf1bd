//! Evidence outside a run: the check, the search and the web.
