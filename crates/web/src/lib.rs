//! What the browser page asks of the crates. A request and its reply are JSON, whose types are
//! written out again in `page/protocol.d.ts`. Nothing is kept between requests, so the page stops a search by
//! ending its worker.

mod answer;
mod examples;
mod fault;
mod game;
mod plan;
mod play;
mod solve;
mod source;
mod watch;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::fault::Fault;

/// Passes on news of a long request, as JSON.
type Tell = fn(&str);

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
enum Request {
    Generate {
        grade: String,
        seed: u64,
    },
    Open {
        text: String,
        number: usize,
        is_link: bool,
    },
    Review(play::Position),
    Check(play::Position),
    Hint(play::Position),
    Race(watch::race::RaceRequest),
    Matrix(watch::matrix::MatrixRequest),
    Example {
        name: String,
    },
    Outline(source::Source),
    Solve(solve::Question),
}

/// The reply to a request: `{"answer": ...}` or `{"fault": ...}`.
pub fn respond(request: &str, tell: Tell) -> String {
    reply(dispatch(request, tell))
}

/// The reply to the bytes of a file: its text.
pub fn decode(bytes: &[u8]) -> String {
    reply(source::text_of(bytes))
}

fn reply(answer: Result<impl Serialize, Fault>) -> String {
    let reply = match answer {
        Ok(answer) => json!({ "answer": answer }),
        Err(fault) => json!({ "fault": fault }),
    };
    reply.to_string()
}

fn dispatch(request: &str, tell: Tell) -> Result<Value, Fault> {
    fn value(answer: impl Serialize) -> Result<Value, Fault> {
        Ok(serde_json::to_value(answer)?)
    }
    match serde_json::from_str(request)? {
        Request::Generate { grade, seed } => value(game::generate(&grade, seed)?),
        Request::Open {
            text,
            number,
            is_link,
        } => value(game::open(&text, number, is_link)?),
        Request::Review(position) => value(position.review()?),
        Request::Check(position) => value(position.check()?),
        Request::Hint(position) => value(position.hint()?),
        Request::Race(request) => value(request.film(tell)?),
        Request::Matrix(request) => value(request.film(tell)?),
        Request::Example { name } => value(examples::text(&name)?),
        Request::Outline(source) => value(source.outline()),
        Request::Solve(question) => value(question.answer(tell)?),
    }
}

/// The two functions that `page/worker.js` calls, and the two that it supplies.
#[cfg(target_family = "wasm")]
mod exports {
    use wasm_bindgen::prelude::wasm_bindgen;

    #[wasm_bindgen]
    extern "C" {
        fn tell(news: &str);
        fn fail(cause: &str);
    }

    /// A panic and a lack of memory end in the same trap, so a panic reports itself before it traps.
    #[wasm_bindgen(start)]
    fn start() {
        std::panic::set_hook(Box::new(|panic| {
            fail(&format!("the engine has a fault of its own: {panic}"))
        }));
    }

    #[wasm_bindgen]
    pub fn respond(request: &str) -> String {
        super::respond(request, tell)
    }

    #[wasm_bindgen]
    pub fn decode(bytes: &[u8]) -> String {
        super::decode(bytes)
    }
}
