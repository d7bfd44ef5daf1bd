//! Whether the set-up works, and what to do if not.
