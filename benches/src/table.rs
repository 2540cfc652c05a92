//! The table of ratios, in Markdown. Rows are printed as they are measured.

use std::fmt::Display;

use crate::Timing;

/// What a row should show. Every ratio is the other side's figure over ours, so more is better.
#[derive(Clone, Copy, Debug)]
pub enum Goal {
    /// It is only reported.
    None,
    /// Ours is at least so many times as fast.
    TimesFaster(f64),
    /// Ours costs at most so many times as much.
    TimesTheCost(f64),
}

/// One comparison.
#[derive(Clone, Debug)]
pub struct Row {
    work: String,
    against: String,
    figures: [String; 2],
    ratio: f64,
    goal: Goal,
    check: String,
}

impl Row {
    /// Any two costs, ours first, which `show` writes with their unit.
    pub fn of_costs(work: impl Display, against: impl Display, costs: [f64; 2], show: impl Fn(f64) -> String) -> Self {
        let (work, against) = (work.to_string(), against.to_string());
        Self {
            work,
            against,
            figures: costs.map(show),
            ratio: costs[1] / costs[0],
            goal: Goal::None,
            check: String::new(),
        }
    }

    /// Two times.
    pub fn new(work: impl Display, against: impl Display, ours: Timing, theirs: Timing) -> Self {
        let row = Self::of_costs(work, against, [1.0, theirs.over(ours)], |_| String::new());
        Self { figures: [ours.to_string(), theirs.to_string()], ..row }
    }

    /// Sets what the ratio should be.
    #[must_use]
    pub fn goal(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// Says how the two sides' results were found to agree.
    #[must_use]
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
            "| Work | Against | Embrasure | Other | Other ÷ ours | Target | Same result |\n|---|---|---|---|---|---|---|"
        );
        Self(())
    }

    /// Prints a row.
    pub fn add(&mut self, row: Row) {
        let Row { work, against, figures: [ours, theirs], ratio, goal, check } = row;
        let least = match goal {
            Goal::None => None,
            Goal::TimesFaster(times) => Some(times),
            Goal::TimesTheCost(times) => Some(times.recip()),
        };
        let verdict = |least: f64| format!("{least:.2}: {}", if ratio >= least { "met" } else { "**missed**" });
        let goal = least.map(verdict).unwrap_or_default();
        println!("| {work} | {against} | {ours} | {theirs} | {ratio:.2} | {goal} | {check} |");
    }
}
