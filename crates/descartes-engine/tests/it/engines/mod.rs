//! Each engine, and the web search.
