//! What survives crashes, crowds and damage.
