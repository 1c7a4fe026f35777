//! The frame of the pages that the server writes itself.

use axum::response::Html;
use maud::{DOCTYPE, Markup, html};

/// Wraps `body` in a page that has the slips' style sheet. Its links suit an address such as `/results/{pass}`.
pub fn document(title: &str, body: Markup) -> Html<String> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href="../icon.svg";
                link rel="stylesheet" href="../slips.css";
            }
            body { (body) }
        }
    };
    Html(page.into_string())
}
