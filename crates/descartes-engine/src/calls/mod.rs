//! One module for each call of [`Descartes`](crate::Descartes). None knows the shape or the size of
//! its result as JSON.

mod advance;
mod answer;
pub(crate) mod answer_each;
pub(crate) mod apply;
pub(crate) mod audit;
pub(crate) mod check;
pub(crate) mod doctor;
pub(crate) mod doubt;
pub(crate) mod gate;
pub(crate) mod ground;
pub(crate) mod memory;
pub(crate) mod recheck;
mod records;
mod report;
mod runs;
pub(crate) mod search;
mod step;
mod verdict;
