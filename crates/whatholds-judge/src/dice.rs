//! Seeded draws. Stored runs depend on these exact numbers, so no outside generator is used.

const GOLDEN_GAMMA: u64 = 0x9E37_79B9_7F4A_7C15;

/// A SplitMix64 stream chosen by a seed and some labels, the same on every platform.
#[derive(Clone, Debug)]
pub struct Dice {
    state: u64,
}

impl Dice {
    /// The stream for this seed and these labels. Labels do not run together.
    pub fn new(seed: u64, labels: &[&str]) -> Self {
        let mut state = mix(seed);
        for label in labels {
            for chunk in label.as_bytes().chunks(8) {
                let word = chunk.iter().fold(0, |word: u64, &byte| word * 256 + u64::from(byte));
                state = mix(state ^ word);
            }
            state = mix(state ^ label.len() as u64);
        }
        Self { state }
    }

    /// A number from 0 up to but excluding `n`, or 0 if `n` is 0.
    pub fn below(&mut self, n: usize) -> usize {
        ((u128::from(self.roll()) * n as u128) >> 64) as usize
    }

    /// A number from 0 up to but excluding 1.
    pub fn unit(&mut self) -> f64 {
        (self.roll() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// One of the items, or `None` if there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// One of the words, or the empty string if there are none.
    pub fn word<'a>(&mut self, words: &[&'a str]) -> &'a str {
        self.pick(words).copied().unwrap_or_default()
    }

    /// `count` characters from an ASCII alphabet.
    pub fn characters(&mut self, alphabet: &[u8], count: usize) -> String {
        (0..count).filter_map(|_| self.pick(alphabet)).map(|&byte| char::from(byte)).collect()
    }

    fn roll(&mut self) -> u64 {
        let value = mix(self.state);
        self.state = self.state.wrapping_add(GOLDEN_GAMMA);
        value
    }
}

fn mix(state: u64) -> u64 {
    let z = state.wrapping_add(GOLDEN_GAMMA);
    let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}
