//! Proxies, and when they are bypassed.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::stand_ins::{Listener, http_proxy, socks_proxy, tls_front};
use super::{Attempt, MARKER, User};
use rig::Port;

/// Only the stand-in proxies can reach this address.
const HIDDEN: &str = "api.cluster.invalid:6443";

/// kubectl, `doctor` and `check` each connect, and the proxy sees only `expected` from each.
#[track_caller]
fn assert_route(attempt: &Attempt<'_>, proxy: &Listener, expected: Option<&str>) {
    let seen = || {
        let mut seen = proxy.take_seen();
        seen.dedup();
        seen
    };
    attempt.kubectl().succeeds();
    assert_eq!(seen(), expected.as_slice(), "kubectl");
    attempt.doctor_works();
    assert_eq!(seen(), expected.as_slice(), "doctor");
    attempt.check_works();
    assert_eq!(seen(), expected.as_slice(), "check");
}

pub fn from_the_kubeconfig(user: &User) {
    let server = user.cluster.port();
    let (http, socks) = (http_proxy(server.address()), socks_proxy(server.address()));
    let through = |url: String| {
        let cluster = json!({"server": format!("https://{HIDDEN}"), "tls-server-name": "127.0.0.1", "proxy-url": url});
        user.with_cluster(cluster).env("NO_PROXY", "*")
    };
    let basic = format!("{HIDDEN} Basic {}", BASE64_STANDARD.encode(format!("me:{MARKER}@")));
    assert_route(&through(format!("http://me:{MARKER}%40@{}", http.port)), &http, Some(&basic));
    assert_route(&through(format!("socks5://{}", socks.port)), &socks, Some(HIDDEN));
    through(format!("socks5://me:{MARKER}@{}", socks.port)).doctor_fails_with(&["socks5 with no password"]);

    let (front, certificate) = tls_front(http.port.address());
    let roots = user.write("roots.crt", format!("{certificate}{}", user.cluster.ca()));
    let url = format!("https://localhost:{}", front.port.number());
    let over_tls = user.with_cluster(json!({"certificate-authority": roots, "proxy-url": url}));
    assert_route(&over_tls, &http, Some(&format!("{server} anonymous")));

    let closed = Port::reserve();
    through(format!("http://me:{MARKER}@{closed}")).fails_with(&[&format!("through the proxy {closed}")]);
    through(format!("ftp://me:{MARKER}@{closed}")).fails_with(&["proxy-url must be an http or https URL"]);
}

pub fn from_the_environment(user: &User) {
    let port = user.cluster.port().number();
    let proxy = http_proxy(user.cluster.port().address());
    let to = |server: &str, no_proxy: &str| {
        let cluster = json!({"server": format!("https://{server}"), "tls-server-name": "127.0.0.1"});
        user.with_cluster(cluster).env("HTTPS_PROXY", &proxy.port.to_string()).env("NO_PROXY", no_proxy)
    };
    let near_misses = ".api.cluster.invalid,luster.invalid,cluster.invalid:443,";
    assert_route(&to(HIDDEN, near_misses), &proxy, Some(&format!("{HIDDEN} anonymous")));
    assert_route(&to(&format!("127.0.0.1:{port}"), ""), &proxy, None);

    // This address leads to loopback, and does not count as loopback.
    let server = format!("0.0.0.0:{port}");
    assert_route(&to(&server, "0.0.0.0:1"), &proxy, Some(&format!("{server} anonymous")));
    for no_proxy in ["*", "other.invalid, 0.0.0.0/8,", &server] {
        assert_route(&to(&server, no_proxy), &proxy, None);
    }
}
