//! The parameters of a query string.

use serde::Deserialize;

/// A query's names and values, in order. Any query fits, whereas a struct of fields would refuse a repeated name.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Parameters(Vec<(String, String)>);

impl Parameters {
    /// Returns the first value that has this name.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// Returns the name of the room that the query asks for, which is empty if it asks for none.
    pub fn room(&self) -> &str {
        self.get("room").unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use axum::extract::Query;

    use super::*;

    #[test]
    fn no_query_is_refused_and_the_first_value_counts() {
        for (address, room, is_wall) in [
            ("/", "", false),
            ("/?wall", "", true),
            ("/?room=Lab+A%26B&room=other&wall&wall=1", "Lab A&B", true),
            ("/?&&=&%zz&room=%ff%", "\u{fffd}%", false),
        ] {
            let Query(query) = Query::<Parameters>::try_from_uri(&address.parse().unwrap()).unwrap();
            assert_eq!((query.room(), query.get("wall").is_some()), (room, is_wall), "{address}");
        }
    }
}
