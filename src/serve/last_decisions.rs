//! When each rule last denied or held an object, would have done so, or was exempted, for each namespace.
//!
//! It is a time and not a count, because `increase` misses a counter's first step, and most of these happen once.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;

use crate::model::{Kind, is_dns_label};

const MAX_SERIES: usize = 2000;
/// A series this old has been scraped, so it can make room.
const KEPT_SECONDS: i64 = 3600;
/// The label value for namespaces beyond the limit of series. No namespace can have this name.
const OTHER: &str = "_other";

type Labels = [(&'static str, String); 4];

#[derive(Default)]
pub struct LastDecisions {
    pub gauges: Family<Labels, Gauge>,
    /// The same series, as a family cannot be searched.
    times: Mutex<HashMap<Labels, i64>>,
}

impl LastDecisions {
    pub fn note(&self, kind: Kind, rule: &str, decision: &str, namespace: &str, now: i64) {
        // Prometheus gives `namespace` to the pod that it scrapes.
        let labels = |namespace| {
            [("kind", kind.name()), ("rule", rule), ("decision", decision), ("object_namespace", namespace)]
                .map(|(name, value)| (name, value.to_owned()))
        };
        let mut series = labels(if namespace.is_empty() || is_dns_label(namespace) { namespace } else { OTHER });
        let mut times = self.times.lock().unwrap_or_else(PoisonError::into_inner);
        if times.len() >= MAX_SERIES && !times.contains_key(&series) {
            for (old, _) in times.extract_if(|_, time| now - *time > KEPT_SECONDS) {
                self.gauges.remove(&old);
            }
            if times.len() >= MAX_SERIES {
                series = labels(OTHER);
            }
        }
        self.gauges.get_or_create(&series).set(now);
        times.insert(series, now);
    }
}

#[cfg(test)]
mod tests {
    use prometheus_client::registry::Registry;

    use super::*;

    #[test]
    fn the_series_are_bounded_and_old_ones_make_room() {
        let (last, mut registry) = (LastDecisions::default(), Registry::default());
        registry.register("last", "", last.gauges.clone());
        let note = |namespace: &str, now| last.note(Kind::StatefulSet, "rule", "would-deny", namespace, now);
        let series = || {
            let mut text = String::new();
            prometheus_client::encoding::prometheus_text::encode(&mut text, &registry).unwrap();
            let series = text.lines().filter_map(|line| line.split_once("object_namespace="));
            let mut series: Vec<_> = series.map(|(_, rest)| rest.to_owned()).collect();
            series.sort();
            series
        };

        (0..MAX_SERIES + 500).for_each(|number| note(&format!("preview-{number}"), 10));
        note("preview-0", 20);
        assert_eq!(series().len(), MAX_SERIES + 1);
        assert_eq!(series()[..2], [r#""_other"} 10"#, r#""preview-0"} 20"#]);

        note("shop", 3615);
        note("no\"name", 3616);
        assert_eq!(series(), [r#""_other"} 3616"#, r#""preview-0"} 20"#, r#""shop"} 3615"#]);
    }
}
