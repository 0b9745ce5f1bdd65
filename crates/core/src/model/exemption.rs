//! Why a finding is not reported, and for how long.

use std::fmt;

use k8s_openapi::jiff::Timestamp;
use k8s_openapi::jiff::civil::{self, Date};
use serde::Serialize;

use super::text;

/// The annotations that exempt a finding, in the shape of the JSON output.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Exemption {
    pub by: ExemptedBy,
    pub reason: Option<String>,
    /// The first moment at which the exemption does not apply, in UTC. In a file it may still be a variable.
    pub until: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ExemptedBy {
    /// The object itself, or an object that represents it, such as the HelmRelease that renders it.
    Object,
    Namespace,
}

impl ExemptedBy {
    pub fn name(self) -> &'static str {
        match self {
            Self::Object => "object",
            Self::Namespace => "namespace",
        }
    }
}

/// `by the namespace until 2027-03-01T00:00:00Z: "migrating"`.
impl fmt::Display for Exemption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "by the {} ", self.by.name())?;
        match &self.until {
            Some(end) => write!(f, "until {}", text::printable(end))?,
            None => f.write_str("with no end")?,
        }
        match &self.reason {
            Some(reason) => write!(f, ": {}", text::quoted(reason)),
            None => f.write_str(", and no reason is given"),
        }
    }
}

/// The value of `ignore-until`.
#[derive(Debug, PartialEq)]
pub struct ExemptionEnd {
    /// Since 1970.
    pub seconds: i64,
    pub in_utc: String,
}

impl ExemptionEnd {
    /// Parses a date, or a time with its offset. For a date, the exemption ends when that day begins in UTC. YAML reads
    /// an unquoted date the same way, so a tool that rewrites the date as a timestamp does not move the end.
    pub fn parse(text: &str) -> Option<Self> {
        const MIDNIGHT: &str = "T00:00:00Z";
        let text = text.trim();
        let day = text.strip_suffix(MIDNIGHT).unwrap_or(text);
        if day.len() == "2027-03-01".len() && day.matches('-').count() == 2 {
            // Do not parse it as a timestamp, whose range ends before 9999-12-31.
            let date: Date = day.parse().ok()?;
            let seconds = date.duration_since(civil::date(1970, 1, 1)).as_secs();
            return Some(Self { seconds, in_utc: format!("{date}{MIDNIGHT}") });
        }
        let time: Timestamp = text.parse().ok()?;
        Some(Self { seconds: time.as_second(), in_utc: format!("{time:.0}") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_end_is_a_date_or_a_time_with_its_offset() {
        let new_year = ExemptionEnd { seconds: 1_893_456_000, in_utc: "2030-01-01T00:00:00Z".into() };
        for text in ["2030-01-01", " 2030-01-01\n", "2030-01-01T00:00:00Z", "2029-12-31T19:00:00.5-05:00"] {
            assert_eq!(ExemptionEnd::parse(text).as_ref(), Some(&new_year), "{text}");
        }
        for text in ["9999-12-31", "9999-12-31T00:00:00Z"] {
            assert_eq!(ExemptionEnd::parse(text).map(|end| end.seconds), Some(253_402_214_400), "{text}");
        }
        for text in ["", "never", "2030-02-30", "2030-1-1", "01-02-2030", "1/2/2030", "20300101", "2030-01-01T10:00"] {
            assert_eq!(ExemptionEnd::parse(text), None, "{text}");
        }
    }
}
