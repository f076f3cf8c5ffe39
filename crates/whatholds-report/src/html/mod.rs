//! `report.html`: one file that opens from disk and fetches nothing.
//!
//! The document gives it every table, so it reads without JavaScript. Scripts add the plots, the grid and the
//! transcripts from a *data island*, a block of JSON in the page. They lay figures out and never compute one.

mod episodes;
mod island;
pub(crate) mod library;
mod page;
mod pool;

pub(crate) use island::Island;
pub(crate) use page::page;
