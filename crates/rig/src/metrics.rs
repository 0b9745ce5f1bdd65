//! Reads a page of Prometheus metrics.

pub struct Metrics {
    pub text: String,
}

impl Metrics {
    /// The sum of the series called `name` that have all of `labels`; 0 when there is none.
    pub fn sum(&self, name: &str, labels: &[(&str, &str)]) -> f64 {
        let labels: Vec<_> = labels.iter().map(|(key, value)| format!("{key}=\"{value}\"")).collect();
        self.text
            .lines()
            .filter_map(|line| line.strip_prefix(name)?.rsplit_once(' '))
            .filter(|(series, _)| series.is_empty() || series.starts_with('{'))
            .filter(|(series, _)| labels.iter().all(|label| series.contains(label)))
            .map(|(_, value)| value.parse::<f64>().unwrap())
            .sum()
    }

    /// How many reviews `webhook` (`mutate` or `validate`) has answered.
    pub fn reviews(&self, webhook: &str) -> u64 {
        self.sum("storage_gate_review_duration_seconds_count", &[("webhook", webhook)]) as u64
    }
}
