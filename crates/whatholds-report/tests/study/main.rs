//! The report of small synthetic records.
#![cfg(test)]

mod cells;
mod diff;
mod gates;
mod hostile_text;
mod parts;
mod predictions;
mod rendering;
mod shards;
mod study;
mod summaries;
mod verdicts;
