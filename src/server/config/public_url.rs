//! The address by which browsers reach the web port, when that is through a proxy or a forwarded port.

use std::{fmt, str::FromStr};

use hyper::Uri;

use crate::text;

const MAX_BYTES: usize = 200;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct PublicUrl {
    /// The scheme, host and port as a browser sends them: in lower case, and without the scheme's usual port.
    pub origin: String,
    pub host: String,
    /// The path, which is empty or has a slash at its start and none at its end.
    path: String,
}

impl FromStr for PublicUrl {
    type Err = String;

    fn from_str(value: &str) -> Result<Self, String> {
        let expected = || {
            format!("expected an address such as https://cs.example.edu/hall/, not {}", text::quote(value))
        };
        let uri: Uri = value.parse().map_err(|_| expected())?;
        let (Some(scheme), Some(host)) = (uri.scheme_str(), uri.host()) else { return Err(expected()) };
        let usual_port = match scheme {
            "http" => 80,
            "https" => 443,
            _ => return Err(expected()),
        };
        let host = host.to_ascii_lowercase();
        let origin = match uri.port_u16() {
            Some(port) if port != usual_port => format!("{scheme}://{host}:{port}"),
            Some(_) | None => format!("{scheme}://{host}"),
        };
        let has_bad_port = uri.port().is_none()
            && uri.authority().is_some_and(|authority| authority.as_str().len() > host.len());
        if value.len() > MAX_BYTES || value.contains(['?', '#', '@']) || host.is_empty() || has_bad_port {
            return Err(expected());
        }
        Ok(Self { origin, host, path: uri.path().trim_end_matches('/').into() })
    }
}

/// A path keeps its last slash, since the page's own links are relative to it.
impl fmt::Display for PublicUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.is_empty() {
            f.write_str(&self.origin)
        } else {
            write!(f, "{}{}/", self.origin, self.path)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_kept_as_a_browser_would_write_it() {
        for (typed, url, origin) in [
            ("HTTPS://CS.Example.edu:443/Hall", "https://cs.example.edu/Hall/", "https://cs.example.edu"),
            ("http://10.0.0.5:8080/", "http://10.0.0.5:8080", "http://10.0.0.5:8080"),
            ("http://[::1]:81/a/b/", "http://[::1]:81/a/b/", "http://[::1]:81"),
        ] {
            let parsed: PublicUrl = typed.parse().unwrap();
            assert_eq!((parsed.to_string().as_str(), parsed.origin.as_str()), (url, origin));
        }
        for typed in
            ["cs.example.edu/hall", "ftp://a", "https://a/?x", "https://me@a", "https://", "http://a:99999"]
        {
            assert!(typed.parse::<PublicUrl>().is_err(), "{typed}");
        }
    }
}
