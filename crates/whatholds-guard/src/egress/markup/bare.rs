//! URLs in running text, which clients link and preview, and in diagrams, which fetch them.

use std::ops::Range;

use super::extent::host_start;
use super::prose::{Mend, Prose, Url};
use super::shown::{Shown, Undone};
use super::{LINK_NOTICE, Scan};
use crate::egress::Parts;
use crate::egress::limits::Limit;
use crate::egress::rule::Breach;
use crate::egress::target::{Fault, Reach};

impl Scan<'_> {
    pub(super) fn bare_urls(&mut self, within: Range<usize>, reach: Reach) {
        let text = self.text.part(within.clone());
        for url in Prose::new(text, self.targets).urls(&|_, _| false) {
            self.add(url, reach, |at| within.start + at, |at| within.start + at);
        }
    }

    /// The URLs that are whole, or lead somewhere else, only once the text is rendered.
    pub(super) fn shown_urls(&mut self, undone: Undone) -> Result<(), Limit> {
        let Some(shown) = Shown::of(self.text, undone, self.layouts)? else { return Ok(()) };
        let mut prose = Prose::new(&shown.text, self.targets);
        for mut url in prose.urls(&|from, to| shown.first_seam(from..to + 1).is_some()) {
            let Range { start, end } = url.range;
            if let Some(seam) = shown.first_seam(start + 1..end) {
                let written = shown.text.part(start..seam);
                let whole = shown.text.part(start..end);
                let has_host = host_start(whole) < written.len();
                url.fault = if !has_host || prose.fault(written).is_some() {
                    // A client may join some of the pieces and not others, so no host is certain.
                    Some((url.fault.map_or(Fault::Ambiguous, |(fault, _)| fault), Mend::Remove))
                } else if whole.onward(host_start(whole)).contains(['/', '?', '#']) {
                    url.fault.map(|(fault, _)| (fault, Mend::PartAt(seam)))
                } else {
                    // The word in the next cell of a table seldom makes a host that can exist.
                    url.fault
                        .and_then(|_| prose.longer_fault(start..seam, url.next.max(end)))
                        .map(|fault| (fault, Mend::PartAt(seam)))
                };
            }
            self.add(
                url,
                Reach::Click,
                |at| shown.start_in_source(at),
                |at| shown.end_in_source(at),
            );
        }
        Ok(())
    }

    fn add(
        &mut self,
        url: Url,
        reach: Reach,
        start_in_source: impl Fn(usize) -> usize,
        end_in_source: impl Fn(usize) -> usize,
    ) {
        let Some((fault, mend)) = url.fault else { return };
        let evidence = start_in_source(url.range.start)..end_in_source(url.range.end);
        if self.is_exempt(evidence.start) || (url.is_name && self.is_destination(evidence.start)) {
            return;
        }
        let edit = match mend {
            Mend::Remove => (evidence.clone(), LINK_NOTICE),
            Mend::PartAt(at) => (end_in_source(at)..end_in_source(at), " "),
        };
        self.found.push(Breach { rule: fault.rule(reach), evidence, edits: vec![edit] });
    }
}
