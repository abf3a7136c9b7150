//! Keeps other web sites out. A browser lets any of them send requests to loopback, but says who sent them.

use crate::http::{Answer, Request, Response};

pub fn admit(request: &Request, port: u16) -> Answer<()> {
    let is_ours = |host: &&str| {
        let (name, stated) = host.rsplit_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && stated == port.to_string()
    };
    let Some(host) = request.header("Host").filter(is_ours) else {
        return Err(Response::refusal(
            403,
            format!("zrf answers only as 127.0.0.1:{port} or localhost:{port}"),
        ));
    };
    let is_foreign =
        request.header("Origin").is_some_and(|origin| origin.strip_prefix("http://") != Some(host));
    // A picture is fetched with no `Origin`. A link to the page itself may come from anywhere.
    let is_embedded = request.path != "/"
        && request.header("Sec-Fetch-Site").is_some_and(|site| !["same-origin", "none"].contains(&site));
    if is_foreign || is_embedded {
        return Err(Response::refusal(403, "zrf answers only its own page"));
    }
    Ok(())
}
