//! Medians, and the Markdown table that reports them.

use std::fmt;

/// Measures the subjects in turn, so that a slow minute hits them alike. The first round only warms
/// the caches. Gives, for each figure, its median for each subject.
pub fn medians<S, const N: usize>(
    rounds: usize,
    subjects: &[S],
    measure: impl Fn(&S) -> [f64; N],
) -> [Vec<f64>; N] {
    let samples: Vec<Vec<[f64; N]>> = (0..=rounds)
        .map(|_| subjects.iter().map(&measure).collect())
        .collect();
    std::array::from_fn(|figure| {
        let median = |subject: usize| {
            let mut sorted: Vec<f64> = samples[1..]
                .iter()
                .map(|round| round[subject][figure])
                .collect();
            sorted.sort_by(f64::total_cmp);
            sorted[rounds / 2]
        };
        (0..subjects.len()).map(median).collect()
    })
}

#[derive(Clone, Copy)]
pub enum Unit {
    Time,
    Bytes,
}

impl Unit {
    pub fn show(self, amount: f64) -> String {
        match self {
            Self::Bytes => format!("{:.1} MB", amount / 1e6),
            Self::Time if amount < 0.1 => format!("{:.1} ms", amount * 1e3),
            Self::Time if amount < 1.0 => format!("{:.0} ms", amount * 1e3),
            Self::Time => format!("{amount:.2} s"),
        }
    }
}

#[derive(Default)]
pub struct Table {
    rows: Vec<String>,
    notes: Vec<String>,
}

impl Table {
    /// `figures` are ours, upstream's, upstream's with its logging off, and perhaps the floor.
    pub fn row(&mut self, work: &str, unit: Unit, figures: &[f64]) {
        let against = |column: usize| {
            format!(
                "{} | {:.2}",
                unit.show(figures[column]),
                figures[0] / figures[column]
            )
        };
        let floor = figures
            .get(3)
            .map(|floor| unit.show(*floor))
            .unwrap_or_default();
        self.rows.push(format!(
            "| {work} | {} | {} | {} | {floor} |",
            unit.show(figures[0]),
            against(1),
            against(2)
        ));
    }

    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "| Work | tfwasm | hashicorp/random | Ratio | With its logging off | Ratio | `terraform_data` |"
        )?;
        writeln!(f, "|---|---|---|---|---|---|---|")?;
        self.rows.iter().try_for_each(|row| writeln!(f, "{row}"))?;
        self.notes
            .iter()
            .try_for_each(|note| writeln!(f, "\n{note}"))
    }
}
