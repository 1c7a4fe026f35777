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
    "account.js",
    "arrivals.js",
    "base.css",
    "board.css",
    "board.js",
    "bots.js",
    "cards.js",
    "chat.js",
    "choices.js",
    "connection.js",
    "controls.css",
    "controls.js",
    "desk/api.js",
    "desk/assign.js",
    "desk/chat.js",
    "desk/class-list.js",
    "desk/class.js",
    "desk/demonstration.js",
    "desk/desk.css",
    "desk/gradebook.js",
    "desk/index.html",
    "desk/live.js",
    "desk/main.js",
    "desk/next-steps.js",
    "desk/people.js",
    "desk/person.js",
    "desk/picker.js",
    "desk/previews.js",
    "desk/race.js",
    "desk/results.js",
    "desk/room.js",
    "desk/sheet.js",
    "desk/slips.html",
    "desk/slips.js",
    "dialogs.js",
    "dom.js",
    "explanation.js",
    "fitted.js",
    "goal.js",
    "hall.js",
    "icon.svg",
    "identity.js",
    "index.html",
    "invitations.js",
    "joining.js",
    "lists.js",
    "lobby.js",
    "play.css",
    "play.js",
    "race-panel.js",
    "search-steps.js",
    "search.js",
    "slips.css",
    "stage-words.js",
    "stage.js",
    "standings.js",
    "storage.js",
    "wall.css",
    "wall.html",
    "wall.js",
];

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
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    match FILES.iter().find(|file| file.0 == name) {
        Some(file) => ([(header::CONTENT_TYPE, kind)], file.1).into_response(),
        None => (
            StatusCode::NOT_FOUND,
            "There is no such page. Try / to play, /wall for the projector, or /desk to teach.\n",
        )
            .into_response(),
    }
}
