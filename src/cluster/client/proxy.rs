//! Chooses the proxy for an API server by kubectl's rules. kube's rules exempt neither loopback nor subdomains.

use std::net::IpAddr;

use anyhow::Context;
use hyper::Uri;
use hyper_util::client::proxy::matcher::Matcher;

/// The kubeconfig's `proxy-url` always applies. `NO_PROXY` and loopback only exempt from the environment's proxy.
pub fn choose(
    server: &Uri,
    proxy_url: Option<&str>,
    environment: impl Fn(&str) -> Option<String>,
) -> anyhow::Result<Option<Uri>> {
    if let Some(url) = proxy_url.filter(|url| !url.is_empty()) {
        return parse("proxy-url", url).map(Some);
    }
    let variable = |name: &str| {
        [name, &name.to_lowercase()].into_iter().find_map(|name| environment(name).filter(|value| !value.is_empty()))
    };
    let name = if server.scheme_str() == Some("https") { "HTTPS_PROXY" } else { "HTTP_PROXY" };
    let url = variable(name).filter(|_| !is_exempt(server, &variable("NO_PROXY").unwrap_or_default()));
    url.map(|url| parse(name, &url)).transpose()
}

/// The error leaves the URL out, as it may hold a password.
fn parse(setting: &str, url: &str) -> anyhow::Result<Uri> {
    // kube would ignore the password of a SOCKS proxy.
    let schemes: &[_] = if url.contains('@') { &["http", "https"] } else { &["http", "https", "socks5", "socks5h"] };
    parse_url(url, schemes)
        .with_context(|| format!("{setting} must be an http or https URL, or socks5 with no password"))
}

/// A proxy's or server's URL. kube panics if it is huge or has no scheme, where kubectl uses plain HTTP.
pub fn parse_url(text: &str, schemes: &[&str]) -> Option<Uri> {
    let url: Uri = if text.contains("://") { text.parse() } else { format!("http://{text}").parse() }.ok()?;
    (schemes.contains(&url.scheme_str()?) && !url.host()?.is_empty() && text.len() < 8192).then_some(url)
}

fn is_exempt(server: &Uri, no_proxy: &str) -> bool {
    let host = without_brackets(server.host().unwrap_or_default());
    let port = server.port_u16().unwrap_or(if server.scheme_str() == Some("https") { 443 } else { 80 });
    // The matcher knows neither ports nor `*.`, and takes `.example.com` to cover example.com itself.
    let entries = no_proxy.split(',').map(|entry| {
        let entry = entry.trim();
        let is_address = entry.parse::<IpAddr>().is_ok();
        let entry = entry.strip_suffix(&format!(":{port}")).filter(|_| !is_address).unwrap_or(entry);
        without_brackets(if entry.starts_with("*.") { &entry[1..] } else { entry })
    });
    let entries = entries.filter(|entry| !entry.strip_prefix('.').is_some_and(|name| name.eq_ignore_ascii_case(host)));
    let matcher = Matcher::builder().all("http://proxy").no(entries.collect::<Vec<_>>().join(",")).build_lossy();
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback()) || matcher.intercept(server).is_none()
}

fn without_brackets(host: &str) -> &str {
    host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).unwrap_or(host)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(server: &str, proxy_url: Option<&str>, environment: &[(&str, &str)]) -> Option<String> {
        let variable = |name: &str| environment.iter().find(|(key, _)| *key == name).map(|(_, value)| (*value).into());
        let proxy = choose(&server.parse().unwrap(), proxy_url, variable).unwrap();
        proxy.map(|proxy| proxy.host().unwrap().to_owned())
    }

    #[test]
    fn no_proxy_is_read_as_go_reads_it() {
        let name = "https://api.corp.test:6443";
        let exempt = [
            (name, "*"),
            (name, "api.corp.test"),
            (name, "CORP.test"),
            (name, ".corp.test"),
            (name, "*.corp.test"),
            (name, "corp.test:6443"),
            (name, " other.test , ,corp.test,"),
            ("https://api.corp.test", "corp.test:443"),
            ("https://192.0.2.7:6443", "192.0.2.0/24"),
            ("https://192.0.2.7:6443", "192.0.2.7:6443"),
            ("https://[2001:db8::7]:6443", "2001:db8::/32"),
            ("https://[2001:db8::7]:6443", "[2001:db8::7]:6443"),
            ("https://[2001:db8::7:443]", "2001:db8::7:443"),
            ("https://localhost:6443", ""),
            ("https://127.0.0.2:6443", ""),
            ("https://[::1]:6443", ""),
        ];
        let proxied = [
            (name, ""),
            (name, "orp.test"),
            (name, ".api.corp.test"),
            (name, "*.api.corp.test"),
            (name, "corp.test:443"),
            ("https://192.0.2.7:6443", "192.0.2.8/29,192.0.2.7:443"),
        ];
        for (cases, expected) in [(&exempt[..], None), (&proxied[..], Some("proxy.test"))] {
            for (server, no_proxy) in cases {
                let proxy = chosen(server, None, &[("HTTPS_PROXY", "proxy.test:3128"), ("no_proxy", no_proxy)]);
                assert_eq!(proxy.as_deref(), expected, "{server} with NO_PROXY={no_proxy}");
            }
        }
    }

    #[test]
    fn the_kubeconfig_comes_first_and_then_the_variable_of_the_scheme() {
        let environment = [("HTTPS_PROXY", ""), ("https_proxy", "secure.test"), ("HTTP_PROXY", "plain.test")];
        assert_eq!(chosen("https://api.test", None, &environment).unwrap(), "secure.test");
        assert_eq!(chosen("http://api.test", None, &environment).unwrap(), "plain.test");
        assert_eq!(chosen("https://api.test", None, &[("ALL_PROXY", "all.test")]), None);
        assert_eq!(chosen("https://localhost", Some("socks5://own.test"), &[("NO_PROXY", "*")]).unwrap(), "own.test");
    }
}
