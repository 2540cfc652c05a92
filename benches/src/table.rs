//! The table of ratios, in Markdown. Rows are printed as they are measured.

use std::fmt::Display;

use crate::Timing;

/// What a ratio should be.
#[derive(Clone, Copy, Debug)]
pub enum Goal {
    /// It is only reported.
    None,
    /// This or more.
    AtLeast(f64),
    /// This or less.
    AtMost(f64),
}

/// One comparison.
#[derive(Clone, Debug)]
pub struct Row {
    work: String,
    against: String,
    figures: [String; 2],
    ratio: f64,
    meaning: &'static str,
    goal: Goal,
    check: String,
}

impl Row {
    /// Any two `figures`, ours first, whose `ratio` reads as in "0.3× the size".
    pub fn new(
        work: impl Display,
        against: impl Display,
        figures: [String; 2],
        ratio: f64,
        meaning: &'static str,
    ) -> Self {
        Self {
            work: work.to_string(),
            against: against.to_string(),
            figures,
            ratio,
            meaning,
            goal: Goal::None,
            check: String::new(),
        }
    }

    /// How many times faster `ours` is.
    pub fn faster(work: impl Display, against: impl Display, ours: Timing, theirs: Timing) -> Self {
        Self::new(work, against, [ours.to_string(), theirs.to_string()], theirs.over(ours), "faster")
    }

    /// How many times as long `ours` takes.
    pub fn cost(work: impl Display, against: impl Display, ours: Timing, theirs: Timing) -> Self {
        Self::new(work, against, [ours.to_string(), theirs.to_string()], ours.over(theirs), "the time")
    }

    /// Sets what the ratio should be.
    pub fn goal(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// Says how the two sides' results were found to agree.
    pub fn check(self, check: impl Display) -> Self {
        Self { check: check.to_string(), ..self }
    }
}

/// A table whose heading has been printed.
#[derive(Debug)]
pub struct Table(());

impl Table {
    /// Prints the heading.
    pub fn start() -> Self {
        println!(
            "| Work | Against | Embrasure | Other | Ratio | Target | Same result |\n|---|---|---|---|---|---|---|"
        );
        Self(())
    }

    /// Prints a row.
    pub fn add(&mut self, row: Row) {
        let Row { work, against, figures: [ours, theirs], ratio, meaning, goal, check } = row;
        let verdict = |sign, bound: f64, met| {
            format!("{sign} {}: {}", (bound * 100.0).round() / 100.0, if met { "met" } else { "**missed**" })
        };
        let goal = match goal {
            Goal::None => String::new(),
            Goal::AtLeast(bound) => verdict('≥', bound, ratio >= bound),
            Goal::AtMost(bound) => verdict('≤', bound, ratio <= bound),
        };
        println!("| {work} | {against} | {ours} | {theirs} | {ratio:.2}× {meaning} | {goal} | {check} |");
    }
}
