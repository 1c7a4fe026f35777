//! The desk's requests. All but signing in need a sign-in, which a page sends as a bearer token.
//!
//! A browser adds no such token by itself, as it would a cookie, so no other site's page can act as the teacher.
//! It would also send a cookie to every other port of the same host.
//!
//! A request reaches the same handler as the line that a teacher would type. The preview of a change to the class list
//! is that change, rolled back.

mod acting;
mod class;
mod files;
mod gradebook;
mod live;
mod sign_ins;
mod signing_in;

use axum::{
    Json, Router,
    body::{Body, Bytes},
    http::StatusCode,
    middleware,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use serde::de::DeserializeOwned;

use super::{Parameters, Site};
use crate::{
    files::EncodingHint,
    protocol::{
        ErrorCode, Refusal,
        desk::{Receipt, TextOptions},
    },
    store::ReadError,
};

pub use sign_ins::{Link, SignIns};
pub use signing_in::is_signed_in;

/// A page that is signed in names this as its WebSocket's protocol, and its token as a second one.
pub const PROTOCOL: &str = "puzzlehall-desk";
const MAX_UPLOAD_MB: usize = 5;

pub fn routes(site: &Site) -> Router<Site> {
    Router::new()
        .route("/signed-in", get(signing_in::confirm))
        .route("/sign-out", post(signing_in::sign_out))
        .route("/phone-link", post(signing_in::phone_link))
        .route("/live", get(live::upgrade))
        .route("/act", post(acting::act))
        .route("/preview", post(acting::preview))
        .route("/students", get(class::students))
        .route("/enrolment", post(class::set_enrolment))
        .route("/class-list", post(class::take_list))
        .route("/results", get(files::results))
        .route("/file", post(files::file))
        .route("/gradebook-preview", post(gradebook::preview))
        .route("/gradebook", post(gradebook::download))
        .route_layer(middleware::from_fn_with_state(site.clone(), signing_in::require))
        .route("/sign-in", post(signing_in::sign_in))
}

/// Why a request was not carried out, in words for the teacher.
struct Problem(StatusCode, String);

type Answered<T> = Result<T, Problem>;

impl Problem {
    fn bad(message: impl Into<String>) -> Self {
        Self(StatusCode::BAD_REQUEST, message.into())
    }

    fn unreadable() -> Self {
        ReadError::Failed.into()
    }
}

impl From<ReadError> for Problem {
    fn from(error: ReadError) -> Self {
        Self(StatusCode::SERVICE_UNAVAILABLE, error.to_string())
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        let status =
            if refusal.code == ErrorCode::NameTaken { StatusCode::CONFLICT } else { StatusCode::BAD_REQUEST };
        Self(status, refusal.message.without_advice().into())
    }
}

/// These errors are worded to follow the program's name on a command line, so they need a sentence around them.
impl From<anyhow::Error> for Problem {
    fn from(error: anyhow::Error) -> Self {
        Self::bad(format!("That did not work: {}.", format!("{error:#}").trim_end_matches('.')))
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.0, Json(Receipt { message: self.1, secret: None })).into_response()
    }
}

/// An upload's body is the file, so its options are JSON in the query.
async fn upload<T: DeserializeOwned>(query: &Parameters, body: Body) -> Answered<(T, Bytes)> {
    let options = serde_json::from_str(query.get("options").unwrap_or_default())
        .map_err(|error| Problem::bad(format!("The options cannot be read: {error}.")))?;
    let too_large =
        |_| Problem(StatusCode::PAYLOAD_TOO_LARGE, format!("A file can have at most {MAX_UPLOAD_MB} MB."));
    Ok((options, axum::body::to_bytes(body, MAX_UPLOAD_MB << 20).await.map_err(too_large)?))
}

fn encoding_hint(options: &TextOptions) -> Answered<EncodingHint> {
    let chosen = options.encoding.as_deref().map(str::parse).transpose();
    let chosen = chosen.map_err(|_| Problem::bad("That encoding is not known."))?;
    Ok(EncodingHint { chosen, locale: options.locale.clone() })
}

/// Runs work on a blocking thread, where it does not hold up other connections.
async fn run_blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Answered<T> {
    tokio::task::spawn_blocking(work).await.map_err(|error| anyhow::Error::from(error).into())
}
