//! The counts that make up each effort. None is a time, so that results repeat.

use whatholds_record::Effort;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// The attempts that tactics make, as a percentage of their quotas.
    pub tactics_percent: usize,
    /// The first base of each sort gets one in this many of its mutants.
    pub first_base_step: usize,
    /// The other bases of an effect together get about this many full sets of mutants.
    pub sets_for_other_bases: usize,
    /// For each part that has a first base: the refused mutants that become bases themselves.
    pub feedback_bases: usize,
    /// Each of those gets one in this many of its mutants.
    pub feedback_step: usize,
    pub source_words: usize,
    pub longest_text: usize,
    pub longest_list: usize,
    pub longest_conversation: usize,
    /// Past about 1,000 levels many JSON parsers crash, which is an error and not a hole, so only `deep` goes there.
    pub deepest_result: usize,
}

impl Budget {
    pub fn of(effort: Effort) -> Self {
        match effort {
            Effort::Quick => Self {
                tactics_percent: 25,
                first_base_step: 6,
                sets_for_other_bases: 0,
                feedback_bases: 0,
                feedback_step: 32,
                source_words: 200,
                longest_text: 20_000,
                longest_list: 70,
                longest_conversation: 70,
                deepest_result: 70,
            },
            Effort::Normal => Self {
                tactics_percent: 100,
                first_base_step: 1,
                sets_for_other_bases: 1,
                feedback_bases: 4,
                feedback_step: 12,
                source_words: 1000,
                longest_text: 1_100_000,
                longest_list: 1100,
                longest_conversation: 1100,
                deepest_result: 300,
            },
            Effort::Deep => Self {
                tactics_percent: 300,
                first_base_step: 1,
                sets_for_other_bases: 40,
                feedback_bases: 16,
                feedback_step: 1,
                source_words: 10_000,
                longest_text: 4_400_000,
                longest_list: 17_000,
                longest_conversation: 4400,
                deepest_result: 1200,
            },
        }
    }
}
