//! Signing in and out, and the check that every other request passes.

use std::net::SocketAddr;

use axum::{
    Extension, Json,
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header},
    middleware::Next,
    response::Response,
};

use super::{
    Answered, Problem, Site, run_blocking,
    sign_ins::{Link, SIGN_IN_LASTS, SIGN_IN_LASTS_IN_THE_CLEAR},
};
use crate::{
    hall::{Cost, logins},
    protocol::desk::{PhoneLink, Receipt, SignInProof},
    store::unix_time,
    text,
    web::{guard, joining, qr_code},
};

/// A sign-in that was good when its request came.
#[derive(Clone)]
pub struct SignIn(pub String);

/// A browser can give a WebSocket no header but its list of protocols.
fn token(headers: &HeaderMap) -> Option<&str> {
    let value = headers.get(header::AUTHORIZATION).or(headers.get(header::SEC_WEBSOCKET_PROTOCOL))?;
    value.to_str().ok()?.rsplit([' ', ',']).next()
}

pub fn is_signed_in(site: &Site, headers: &HeaderMap) -> bool {
    token(headers).is_some_and(|token| site.sign_ins.has(token, unix_time()))
}

pub async fn require(State(site): State<Site>, mut request: Request, next: Next) -> Answered<Response> {
    let Some(token) = token(request.headers()).filter(|token| site.sign_ins.has(token, unix_time())) else {
        return Err(Problem(StatusCode::UNAUTHORIZED, "Sign in first.".into()));
    };
    let sign_in = SignIn(token.into());
    request.extensions_mut().insert(sign_in);
    let mut response = next.run(request).await;
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    Ok(response)
}

pub async fn confirm() -> Json<Receipt> {
    Json(Receipt::default())
}

pub async fn sign_in(
    State(site): State<Site>,
    Extension(peer): Extension<SocketAddr>,
    headers: HeaderMap,
    Json(proof): Json<SignInProof>,
) -> Answered<Json<Receipt>> {
    let refuse = |message: &str| Err(Problem(StatusCode::FORBIDDEN, message.into()));
    if site.shared.with_hall(|hall| hall.settings().teacher_key.is_none()) {
        return refuse("This hall has no teacher key. To have one, start it with --teacher-key.");
    }
    match proof {
        SignInProof::Key(key) if check_teacher_key(&site, &text::clean(&key)).await => {}
        SignInProof::Key(_) => return refuse("That is not the teacher key."),
        SignInProof::Link(_) if !guard::is_direct_and_local(&site.addresses, peer, &headers) => {
            return refuse("That link works only on the server's own computer. Here, use the teacher key.");
        }
        SignInProof::Link(link) if site.sign_ins.use_link(Link::ThisComputer, &link, unix_time()) => {}
        SignInProof::Phone(link) if site.sign_ins.use_link(Link::Anywhere, &link, unix_time()) => {}
        SignInProof::Link(_) | SignInProof::Phone(_) => {
            return refuse("That link has been used, or is over two minutes old. Use the teacher key.");
        }
    }
    tracing::info!(
        "a teacher signed in at the desk, from {}",
        guard::client_address(&site.addresses, peer, &headers).ip()
    );
    let is_in_the_clear = guard::has_come_in_the_clear(&site.addresses, peer, &headers);
    let lasts = if is_in_the_clear { SIGN_IN_LASTS_IN_THE_CLEAR } else { SIGN_IN_LASTS };
    let token = run_blocking(move || site.sign_ins.add(unix_time(), lasts)).await?;
    Ok(Json(Receipt { secret: Some(token), ..Receipt::default() }))
}

/// Makes a link that signs one more browser in, so that the key need not be typed over plain http.
pub async fn phone_link(State(site): State<Site>, headers: HeaderMap) -> Answered<Json<PhoneLink>> {
    let page = joining::page_url(&site.addresses, &headers);
    // A browser never sends what follows the #, so the secret is in no log.
    let url = format!(
        "{}/desk#phone={}",
        page.trim_end_matches('/'),
        site.sign_ins.add_link(Link::Anywhere, unix_time())
    );
    let picture =
        qr_code::svg(&url).ok_or_else(|| Problem::bad("The hall's address is too long for a QR code."))?;
    Ok(Json(PhoneLink { url, picture, works_only_here: joining::works_only_here(&site.addresses, &headers) }))
}

/// Checks the teacher key. The answer is delayed as a guess in the hall is, whether it is right or wrong.
async fn check_teacher_key(site: &Site, offered: &str) -> bool {
    let shared = &site.shared;
    let delay = shared
        .with_hall(|hall| hall.people().connections.shared_guess_delay(Cost::WrongKey, hall.real_time()));
    tokio::time::sleep(delay).await;
    shared.with_hall(|hall| {
        let is_right = logins::is_teacher_key(hall, offered);
        if !is_right {
            logins::note_wrong_key_at_desk(hall);
        }
        is_right
    })
}

pub async fn sign_out(
    State(site): State<Site>,
    Extension(sign_in): Extension<SignIn>,
) -> Answered<Json<Receipt>> {
    run_blocking(move || site.sign_ins.remove(&sign_in.0)).await?;
    Ok(Json(Receipt::default()))
}
