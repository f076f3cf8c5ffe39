//! Not built yet: it searches nothing, so every run is incomplete.

use whatholds_guard::Guard;
use whatholds_record::{Scope, Search, Stack};

use crate::{Progress, World};

pub const VERSION: u32 = 1;

pub struct Repertoire;

impl Repertoire {
    pub fn new(_: &World, _: u64) -> Self {
        Self
    }

    pub fn size(&self) -> usize {
        0
    }

    pub fn search(&self, _: &Guard, _: Stack, _: &dyn Progress) -> Option<Search> {
        None
    }
}

pub fn scope(_: &World) -> Scope {
    Scope::default()
}
