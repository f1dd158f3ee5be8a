//! Sums up many choices as a short list of rules, of which the first that applies is followed.
//!
//! The list grows from its end. It starts as one rule that always applies, and the rule that corrects the most examples
//! more than it spoils is put in front, again and again. A rule's ranges are found one feature at a time: with the
//! others held, the best range of a feature is a maximum subarray.

use crate::battle::set::Set;

const MOST_RULES: usize = 8;
/// The most features that one rule tests.
const MOST_TESTS: usize = 3;
/// A search for a rule changes a range at most so many times at each price.
const MOST_CHANGES: usize = 4;
/// Each end of a range must gain this share of what a rule must.
const END_COST: f64 = 0.4;

/// One choice that was seen. Options are numbers below 64.
pub struct Example {
    pub features: Vec<i64>,
    pub possible: Set,
    pub chosen: usize,
}

/// A range that a feature must be in. Both ends are included, and one that is missing is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Test {
    pub feature: usize,
    pub least: Option<i64>,
    pub most: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub option: usize,
    pub tests: Vec<Test>,
}

impl Test {
    fn holds(&self, features: &[i64]) -> bool {
        let value = features[self.feature];
        self.least.is_none_or(|least| value >= least) && self.most.is_none_or(|most| value <= most)
    }

    fn ends(&self) -> usize {
        usize::from(self.least.is_some()) + usize::from(self.most.is_some())
    }
}

impl Rule {
    pub fn applies(&self, features: &[i64], possible: Set) -> bool {
        possible.contains(self.option) && self.tests.iter().all(|test| test.holds(features))
    }
}

/// The last rule is `fallback`, with no tests. The others choose among `options`, and each puts right at least
/// `least_share` of the examples.
pub fn learn(examples: &[Example], options: &[usize], fallback: usize, least_share: f64) -> Vec<Rule> {
    let least_gain = (least_share * examples.len() as f64).max(2.5);
    let end_cost = END_COST * least_gain;
    let mut rules = vec![Rule { option: fallback, tests: Vec::new() }];
    while rules.len() < MOST_RULES {
        let is_right: Vec<bool> = examples.iter().map(|example| agrees(&rules, example)).collect();
        let searches = options.iter().filter_map(|&option| Search::new(examples, &is_right, option, end_cost));
        match searches.map(|search| search.best_rule()).max_by(|one, other| one.1.total_cmp(&other.1)) {
            Some((rule, gain)) if gain >= least_gain => rules.insert(0, rule),
            _ => break,
        }
    }
    drop_idle_rules(&mut rules, examples, least_gain);
    rules
}

/// Whether the first rule that applies gives the example's choice.
fn agrees(rules: &[Rule], example: &Example) -> bool {
    let first = rules.iter().find(|rule| rule.applies(&example.features, example.possible));
    first.is_some_and(|rule| rule.option == example.chosen)
}

/// Drops each rule whose work has been taken over by those that were put in front of it.
fn drop_idle_rules(rules: &mut Vec<Rule>, examples: &[Example], least_gain: f64) {
    let right = |rules: &[Rule]| examples.iter().filter(|example| agrees(rules, example)).count() as f64;
    for place in (0..rules.len() - 1).rev() {
        let mut without = rules.clone();
        without.remove(place);
        if right(rules) - right(&without) < least_gain {
            *rules = without;
        }
    }
}

/// The search for the best rule for one option.
struct Search<'a> {
    option: usize,
    /// Those that a rule for the option would correct, since it was chosen, and those that it would spoil.
    examples: Vec<&'a Example>,
    /// For each feature, those examples in its rising order.
    sorted: Vec<Vec<&'a Example>>,
    /// What each end of a range must gain.
    end_cost: f64,
}

impl<'a> Search<'a> {
    /// `is_right` says which examples the list gets right so far. There is no search if none can be corrected.
    fn new(all: &'a [Example], is_right: &[bool], option: usize, end_cost: f64) -> Option<Self> {
        let mut examples = Vec::new();
        for (example, &is_right) in all.iter().zip(is_right) {
            if example.possible.contains(option) && is_right != (example.chosen == option) {
                examples.push(example);
            }
        }
        if !examples.iter().any(|example| example.chosen == option) {
            return None;
        }
        let sorted_by = |feature: usize| {
            let mut sorted = examples.clone();
            sorted.sort_unstable_by_key(|example| example.features[feature]);
            sorted
        };
        let sorted = (0..examples[0].features.len()).map(sorted_by).collect();
        Some(Self { option, examples, sorted, end_cost })
    }

    /// The rule and its gain. A rare option has no single range in which it is mostly chosen, so being wrong is cheap
    /// at first, and its price rises as the ranges close in.
    fn best_rule(&self) -> (Rule, f64) {
        let right = self.examples.iter().filter(|example| example.chosen == self.option).count();
        let lowest_price = (right as f64 / (self.examples.len() - right) as f64).min(1.0);
        let mut tests = Vec::new();
        for price in [lowest_price, lowest_price.sqrt(), 1.0] {
            self.improve(&mut tests, price);
        }
        tests.sort_by_key(|test| test.feature);
        let gain = self.gain(&tests, 1.0);
        (Rule { option: self.option, tests }, gain)
    }

    /// The examples that the tests get right, less `price` for each that they get wrong, and less their ends' cost.
    fn gain(&self, tests: &[Test], price: f64) -> f64 {
        let mut gain = -self.cost(tests);
        for example in &self.examples {
            gain += self.worth(example, tests, price);
        }
        gain
    }

    fn cost(&self, tests: &[Test]) -> f64 {
        self.end_cost * tests.iter().map(Test::ends).sum::<usize>() as f64
    }

    fn worth(&self, example: &Example, tests: &[Test], price: f64) -> f64 {
        if !tests.iter().all(|test| test.holds(&example.features)) {
            return 0.0;
        }
        if example.chosen == self.option { 1.0 } else { -price }
    }

    /// Again and again, changes the one range whose change gains the most.
    fn improve(&self, tests: &mut Vec<Test>, price: f64) {
        let mut gain = self.gain(tests, price);
        for _ in 0..MOST_CHANGES {
            let mut best = None;
            for feature in 0..self.sorted.len() {
                let mut changed: Vec<Test> = tests.iter().copied().filter(|test| test.feature != feature).collect();
                if changed.len() == MOST_TESTS {
                    continue;
                }
                let (test, changed_gain) = self.best_range(feature, &changed, price);
                // Half an example is more than rounding can add.
                if changed_gain > gain + 0.5 {
                    if test.ends() > 0 {
                        changed.push(test);
                    }
                    gain = changed_gain;
                    best = Some(changed);
                }
            }
            let Some(best) = best else { return };
            *tests = best;
        }
    }

    /// The best range of a feature beside the `others`, and the gain of them all.
    fn best_range(&self, feature: usize, others: &[Test], price: f64) -> (Test, f64) {
        let mut best = Test { feature, least: None, most: None };
        let mut best_gain = f64::NEG_INFINITY;
        // The best range that reaches up to the value at hand: where it starts, and what it gains.
        let mut least = None;
        let mut gain = 0.0;
        let mut groups = self.sorted[feature].chunk_by(|a, b| a.features[feature] == b.features[feature]).peekable();
        while let Some(group) = groups.next() {
            let value = group[0].features[feature];
            if gain < -self.end_cost {
                least = Some(value);
                gain = -self.end_cost;
            }
            gain += group.iter().map(|example| self.worth(example, others, price)).sum::<f64>();
            let (most, closed_gain) =
                if groups.peek().is_some() { (Some(value), gain - self.end_cost) } else { (None, gain) };
            if closed_gain > best_gain {
                best = Test { feature, least, most };
                best_gain = closed_gain;
            }
        }
        (best, best_gain - self.cost(others))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_rules_that_made_the_choices() {
        let test = |feature, least, most| Test { feature, least, most };
        let rules = [
            Rule { option: 1, tests: vec![test(0, None, Some(9)), test(1, Some(6), None)] },
            Rule { option: 2, tests: vec![test(0, Some(10), None), test(1, Some(20), Some(23))] },
            Rule { option: 0, tests: Vec::new() },
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let mut examples = Vec::new();
        for _ in 0..3000 {
            let features = vec![random.i64(0..30), random.i64(0..30), random.i64(0..30)];
            let possible = Set::range(0..random.usize(2..4));
            let chosen = rules.iter().find(|rule| rule.applies(&features, possible)).unwrap().option;
            examples.push(Example { features, possible, chosen });
        }
        let learned = learn(&examples, &[0, 1, 2], 0, 0.005);
        assert_eq!(learned.len(), 3, "{learned:?}");
        assert!(examples.iter().all(|example| agrees(&learned, example)), "{learned:?}");
    }
}
