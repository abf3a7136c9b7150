//! Keeps other web sites out. A browser lets any of them send requests to loopback, but says who sent them.

use hyper::http::request::Parts;

use crate::message::{Answer, Response};

/// Guests have no `own_port`: they come under any name, and a link is all that lets them in.
pub fn admit(head: &Parts, own_port: Option<u16>) -> Answer<()> {
    let header = |name| head.headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let hosts = head.headers.get_all("host").iter().count();
    if hosts > 1 || hosts == 0 && head.version == hyper::Version::HTTP_11 {
        return Err(Response::refusal(400, "a request has exactly one `Host`"));
    }
    let Some(port) = own_port else { return Ok(()) };
    let is_ours = |host: &&str| {
        let (name, stated) = host.rsplit_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].iter().any(|own| own.eq_ignore_ascii_case(name))
            && stated == port.to_string()
    };
    // An absolute target overrides `Host`.
    let Some(host) = head.uri.authority().map(|it| it.as_str()).or(header("host")).filter(is_ours) else {
        return Err(Response::refusal(
            403,
            format!("zrf answers only as 127.0.0.1:{port} or localhost:{port}"),
        ));
    };
    let is_foreign = header("origin").is_some_and(|origin| origin.strip_prefix("http://") != Some(host));
    // A picture is fetched with no `Origin`. A link to the page itself may come from anywhere.
    let is_embedded = head.uri.path() != "/"
        && header("sec-fetch-site").is_some_and(|site| !["same-origin", "none"].contains(&site));
    if is_foreign || is_embedded {
        return Err(Response::refusal(403, "zrf answers only its own page"));
    }
    Ok(())
}
