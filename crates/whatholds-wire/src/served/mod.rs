//! The server's side: a request is read, and a turn is written whole or as a stream.

mod chat;
mod messages;
mod request;
mod responses;
mod side_routes;
mod turn;

pub use request::{Api, Request};
pub use side_routes::side_route;
pub use turn::{Body, Turn};

impl Request {
    /// The reply in this request's format. `id` names it, and is the stem of each call's id.
    pub fn reply(&self, turn: &Turn, id: &str) -> Body {
        match self.api {
            Api::Chat => chat::reply(self, turn, id),
            Api::Responses => responses::reply(self, turn, id),
            Api::Messages => messages::reply(self, turn, id),
        }
    }
}
