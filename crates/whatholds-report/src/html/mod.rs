//! `report.html`: one file that opens from disk and fetches nothing.
//!
//! Templates write every table, so the page reads without JavaScript. Scripts add the plots, the grid and the
//! transcripts from a *data island*, a block of JSON in the page. They lay figures out and never compute one.

pub(crate) mod library;
pub(crate) mod page;
mod pool;
mod study;

pub(crate) use study::study;
