//! The pages, compiled into the program so that it runs from any folder.

use axum::{
    http::{StatusCode, Uri, header},
    response::{IntoResponse, Redirect, Response},
};
use rust_embed::Embed;

/// Every file of the pages. Cargo rebuilds when one changes, and so finds a new file once another refers to it.
#[derive(Embed)]
#[folder = "src/web/page"]
struct PageFiles;

/// Returns `None` for a file that is not meant for browsers, such as the types in a `.d.ts`.
fn content_type(name: &str) -> Option<&'static str> {
    match name.rsplit_once('.')?.1 {
        "html" => Some("text/html; charset=utf-8"),
        "js" => Some("text/javascript; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    }
}

pub async fn serve(uri: Uri) -> Response {
    // The pages' links are relative, so that they work under a proxy's path.
    if let "/wall/" | "/desk/" = uri.path() {
        let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        return Redirect::permanent(&format!("..{}{query}", uri.path().trim_end_matches('/')))
            .into_response();
    }
    let name = match uri.path().trim_matches('/') {
        "" => "index.html",
        "wall" => "wall.html",
        "desk" => "desk/index.html",
        "desk/slips" => "desk/slips.html",
        name => name,
    };
    match content_type(name).zip(PageFiles::get(name)) {
        Some((kind, file)) => ([(header::CONTENT_TYPE, kind)], file.data).into_response(),
        None => (
            StatusCode::NOT_FOUND,
            "There is no such page. Try / to play, /wall for the projector, or /desk to teach.\n",
        )
            .into_response(),
    }
}
