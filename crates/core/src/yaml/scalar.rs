//! What an unquoted word means. Kubernetes reads YAML 1.1, where `yes` is a boolean and `0644` is octal.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text,
}

impl Scalar {
    pub fn of_plain(word: &str) -> Self {
        match word {
            "" | "~" | "null" | "Null" | "NULL" => Self::Null,
            "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Self::Bool(true),
            "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => Self::Bool(false),
            _ if word.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => number(word),
            _ => Self::Text,
        }
    }
}

fn number(word: &str) -> Scalar {
    if !word.bytes().all(|byte| byte.is_ascii_hexdigit() || b"+-._xXoO".contains(&byte)) {
        return Scalar::Text;
    }
    let word = word.replace('_', "");
    let float = || word.parse().ok().filter(|float: &f64| float.is_finite()).map(Scalar::Float);
    integer(&word).map(Scalar::Integer).or_else(float).unwrap_or(Scalar::Text)
}

fn integer(word: &str) -> Option<i64> {
    let unsigned = word.strip_prefix(['+', '-']).unwrap_or(word);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    let size = i64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with(['+', '-']))?;
    Some(if word.starts_with('-') { -size } else { size })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_resolve_as_in_kubectl() {
        assert_eq!(Scalar::of_plain("on"), Scalar::Bool(true));
        assert_eq!(Scalar::of_plain("0644"), Scalar::Integer(420));
        assert_eq!(Scalar::of_plain("-1_000"), Scalar::Integer(-1000));
        assert_eq!(Scalar::of_plain("0x1F"), Scalar::Integer(31));
        assert_eq!(Scalar::of_plain("1e3"), Scalar::Float(1000.0));
        assert_eq!(Scalar::of_plain("089"), Scalar::Float(89.0));
        for word in ["2024-01-01", "1.2.3", "10Gi", "-", "+-1", "1e999", "12:30", "yEs", "1E"] {
            assert_eq!(Scalar::of_plain(word), Scalar::Text, "{word}");
        }
    }
}
