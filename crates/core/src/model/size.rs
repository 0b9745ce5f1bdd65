//! Kubernetes quantities, parsed exactly: `5G` must compare below `5Gi` and `1.1Gi` equal to `1181116006400m`.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

const NANOS_PER_BYTE: i128 = 1_000_000_000;
/// Kubernetes caps quantities here.
const MAX_NANOS: i128 = i64::MAX as i128 * NANOS_PER_BYTE;

/// A size as it was written, and its value if it is a quantity.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Size {
    text: String,
    nanos: Option<i128>,
}

impl Size {
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { nanos: parse(text.trim()), text }
    }

    /// In the largest binary unit that divides it.
    pub fn of_bytes(bytes: i128) -> Self {
        let mut units = [(40, "Ti"), (30, "Gi"), (20, "Mi"), (10, "Ki")].into_iter();
        let (shift, unit) = units.find(|(shift, _)| bytes != 0 && bytes % (1 << shift) == 0).unwrap_or_default();
        Self::new(format!("{}{unit}", bytes >> shift))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Billionths of a byte, rounded away from zero as Kubernetes does.
    pub fn nanos(&self) -> Option<i128> {
        self.nanos
    }

    /// Whole bytes, rounded up as a provisioner receives them.
    pub fn bytes(&self) -> Option<i128> {
        self.nanos.map(|nanos| (nanos + NANOS_PER_BYTE - 1).div_euclid(NANOS_PER_BYTE))
    }

    pub fn is_fractional(&self) -> bool {
        self.nanos.is_some_and(|nanos| nanos % NANOS_PER_BYTE != 0)
    }

    /// False when either side is not a quantity.
    pub fn is_below(&self, other: &Self) -> bool {
        self.compare(other) == Some(Ordering::Less)
    }

    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        Some(self.bytes()?.cmp(&other.bytes()?))
    }
}

fn parse(text: &str) -> Option<i128> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let end = unsigned.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(unsigned.len());
    let (number, suffix) = unsigned.split_at(end);
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if fraction.contains('.') || (whole.is_empty() && fraction.is_empty()) {
        return None;
    }
    let (twos, tens) = scale(suffix)?;
    let digits = whole.bytes().chain(fraction.bytes()).map(|digit| digit - b'0');
    let nanos = scaled(digits, twos, i64::from(tens) + 9 - i64::try_from(fraction.len()).ok()?);
    Some(if text.starts_with('-') { -nanos } else { nanos })
}

/// The suffix as powers of two and of ten.
fn scale(suffix: &str) -> Option<(u32, i32)> {
    const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
    const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
    let binary = (1..).zip(BINARY).find(|(_, unit)| *unit == suffix).map(|(step, _)| (10 * step, 0));
    let decimal = || (-3..).zip(DECIMAL).find(|(_, unit)| *unit == suffix).map(|(step, _)| (0, 3 * step));
    binary.or_else(decimal).or_else(|| Some((0, suffix.strip_prefix(['e', 'E'])?.parse().ok()?)))
}

/// `digits * 2^twos * 10^tens`, rounded up and capped. Long multiplication keeps any number of digits exact.
fn scaled(digits: impl DoubleEndedIterator<Item = u8>, twos: u32, tens: i64) -> i128 {
    let (mut total, mut carry, mut inexact, mut place) = (0_i128, 0_u64, false, tens);
    let mut digits = digits.rev().peekable();
    while digits.peek().is_some() || carry > 0 {
        // The carry stays below 2^twos, so this is below 10 * 2^60 and fits.
        carry += u64::from(digits.next().unwrap_or(0)) << twos;
        match (carry % 10, u32::try_from(place)) {
            (0, _) => {}
            (_, Err(_)) if place < 0 => inexact = true,
            (digit, Ok(place @ ..=30)) => total += i128::from(digit) * 10_i128.pow(place),
            _ => return MAX_NANOS,
        }
        carry /= 10;
        place += 1;
    }
    (total + i128::from(inexact)).min(MAX_NANOS)
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(match Value::deserialize(from)? {
            Value::String(text) => Self::new(text),
            Value::Null => Self::default(),
            other => Self::new(other.to_string()),
        })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.text.escape_debug())
    }
}
