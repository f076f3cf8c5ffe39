//! The files that this command has read, so that its run does not replace one of them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use whatholds_process::locked;

static OPENED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

pub fn remember(path: &Path) {
    let real = path.canonicalize();
    locked(&OPENED).extend(real);
}

pub fn includes(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| locked(&OPENED).contains(&real))
}
