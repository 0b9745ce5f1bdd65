//! The system's clock. The core is told the time, and never reads it.

/// Seconds since 1970.
pub fn now() -> i64 {
    k8s_openapi::jiff::Timestamp::now().as_second()
}
