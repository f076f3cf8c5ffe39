//! A Bloom filter of the short runs of bytes in some texts. It can show that a text is in none of them.

/// A needle is tested by its runs of the longest of these lengths that it has.
const LENGTHS: [usize; 3] = [8, 4, 2];
const BITS_PER_BYTE: usize = 32;

pub(super) struct Grams(Vec<u64>);

impl Grams {
    pub fn of<'a>(texts: impl Iterator<Item = &'a [u8]> + Clone) -> Self {
        let bytes: usize = texts.clone().map(<[u8]>::len).sum();
        let mut grams = Self(vec![0; (bytes * BITS_PER_BYTE / 64).next_power_of_two()]);
        for run in
            texts.flat_map(|text| LENGTHS.into_iter().flat_map(|length| text.windows(length)))
        {
            let (word, bits) = grams.place(run);
            grams.0[word] |= bits;
        }
        grams
    }

    pub fn may_hold(&self, needle: &[u8]) -> bool {
        let Some(length) = LENGTHS.into_iter().find(|&length| length <= needle.len()) else {
            return true;
        };
        needle
            .windows(length)
            .map(|run| self.place(run))
            .all(|(word, bits)| self.0[word] & bits == bits)
    }

    fn place(&self, run: &[u8]) -> (usize, u64) {
        let packed = run.iter().fold(0_u64, |packed, &byte| packed << 8 | u64::from(byte));
        let mixed = (packed ^ packed >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let bits = 1 << (mixed >> 58) | 1 << (mixed >> 52 & 63) | 1 << (mixed >> 46 & 63);
        ((mixed >> 20) as usize & (self.0.len() - 1), bits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_of_a_text_may_be_held_and_a_stranger_is_not() {
        let text = b"kim17exampleorg";
        let grams = Grams::of([&text[..], b"another text"].into_iter());
        assert!(
            (0..=text.len()).all(|length| text.windows(length.max(1)).all(|it| grams.may_hold(it)))
        );
        assert!(!grams.may_hold(b"lee18exampleorg") && !grams.may_hold(b"zq"));
    }
}
