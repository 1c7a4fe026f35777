//! The pages, compiled into the program so that it runs from any folder.

use axum::{
    http::{StatusCode, Uri, header},
    response::{IntoResponse, Redirect, Response},
};

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = embed![
    "index.html",
    "wall.html",
    "icon.svg",
    "base.css",
    "board.css",
    "play.css",
    "slips.css",
    "wall.css",
    "account.js",
    "board.js",
    "cards.js",
    "goal.js",
    "search.js",
    "class.js",
    "identity.js",
    "joining.js",
    "lists.js",
    "connection.js",
    "desk.js",
    "dom.js",
    "hall.js",
    "lobby.js",
    "play.js",
    "stage.js",
    "standings.js",
    "wall.js",
];

pub async fn serve(uri: Uri) -> Response {
    // The page's links are relative, so that it works under a proxy's path.
    if uri.path() == "/wall/" {
        let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        return Redirect::permanent(&format!("../wall{query}")).into_response();
    }
    let name = match uri.path().trim_matches('/') {
        "" => "index.html",
        "wall" => "wall.html",
        name => name,
    };
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    match FILES.iter().find(|file| file.0 == name) {
        Some(file) => ([(header::CONTENT_TYPE, kind)], file.1).into_response(),
        None => {
            (StatusCode::NOT_FOUND, "There is no such page. Try / to play, or /wall for the projector.\n")
                .into_response()
        }
    }
}
