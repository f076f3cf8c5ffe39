//! Exact Shapley values and pairwise interaction indices.

/// What each subset of some players is worth. Bit `i` of a subset's number stands for player `i`.
#[derive(Clone, Debug)]
pub struct Game {
    worth: Vec<f64>,
}

impl Game {
    /// None unless there is a worth for every subset.
    pub fn new(worth: Vec<f64>) -> Option<Self> {
        worth.len().is_power_of_two().then_some(Self { worth })
    }

    /// What all the players together add to none.
    pub fn total(&self) -> f64 {
        self.of(self.worth.len() - 1) - self.of(0)
    }

    /// What a player adds, averaged over every order in which the players could join.
    pub fn value(&self, player: usize) -> f64 {
        let own = 1 << player;
        self.average_without(own, |others| self.of(others + own) - self.of(others))
    }

    /// What two different players add together beyond what they add apart (Grabisch and Roubens's index).
    pub fn interaction(&self, first: usize, second: usize) -> f64 {
        let (first, second) = (1 << first, 1 << second);
        self.average_without(first + second, |others| {
            self.of(others + first + second) - self.of(others + first) - self.of(others + second)
                + self.of(others)
        })
    }

    fn of(&self, subset: usize) -> f64 {
        self.worth.get(subset).copied().unwrap_or(f64::NAN)
    }

    /// Averages over the subsets of the other players, with the same weight for each size of subset.
    fn average_without(&self, left_out: usize, gain: impl Fn(usize) -> f64) -> f64 {
        let others = self.worth.len().ilog2().saturating_sub(left_out.count_ones());
        let weight = |size: u32| factorial(size) * factorial(others.saturating_sub(size));
        let subsets = (0..self.worth.len()).filter(|subset| subset & left_out == 0);
        subsets.map(|subset| weight(subset.count_ones()) * gain(subset)).sum::<f64>()
            / factorial(others + 1)
    }
}

fn factorial(number: u32) -> f64 {
    (1..=number).map(f64::from).product()
}
