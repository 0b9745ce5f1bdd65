//! Durations such as `7d` or `1h 30m`.

use std::time::Duration;

use humantime::DurationError;

const MAX_BYTES: usize = 64;
const MAX_DIGITS: usize = 11;

/// humantime panics if the parts add up to exactly 2^64 seconds. Within our limits, they always add up to less.
pub fn parse_duration(text: &str) -> Result<Duration, DurationError> {
    // humantime skips the spaces inside a number.
    let mut numbers = text.split(|c: char| !c.is_ascii_digit() && !c.is_whitespace());
    if text.len() > MAX_BYTES || numbers.any(|number| number.trim().len() > MAX_DIGITS) {
        return Err(DurationError::NumberOverflow);
    }
    humantime::parse_duration(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_duration_is_an_error() {
        assert_eq!(parse_duration("1h 30m"), Ok(Duration::from_mins(90)));
        for text in ["18446744073709551615s1000ms", "1844674407 3709551615s1000ms", "584542046090y19767615s1000ms"] {
            assert_eq!(parse_duration(text), Err(DurationError::NumberOverflow), "{text}");
        }
    }
}
