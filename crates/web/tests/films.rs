//! The films are of the real searches, wherever they are cut.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use dlx_solver::{Engine, Solver, Watch};
use serde_json::{Value, json};

fn frames(request: &Value, from: u64, stride: u64, count: usize) -> Vec<Value> {
    let mut request = request.clone();
    request["reel"] = json!({ "from": from, "stride": stride, "count": count });
    let reply: Value =
        serde_json::from_str(&dlx_web::respond(&request.to_string(), |_| {})).unwrap();
    reply["answer"]["frames"]
        .as_array()
        .unwrap_or_else(|| panic!("{reply}"))
        .clone()
}

fn race(subject: Value, textbook: bool) -> Value {
    json!({ "ask": "race", "subject": subject, "textbook": textbook })
}

#[test]
fn any_reel_gives_frames_of_the_one_film() {
    let menu = "soup fish roast salad cheese tart\nsoup fish\nsoup roast tart\nfish salad\nroast salad\n\
                salad cheese\nfish cheese\nroast tart\nsalad\n";
    let matrix = json!({ "ask": "matrix", "text": menu });
    let queens = [3, 6].map(|size| json!({ "kind": "queens", "size": size }));
    for request in queens
        .iter()
        .flat_map(|it| [race(it.clone(), false), race(it.clone(), true)])
        .chain([matrix])
    {
        let whole = frames(&request, 0, 1, 1000);
        let (last, before) = whole.split_last().unwrap();
        assert!(last["last"] == true && before.iter().all(|frame| frame["last"] == false));
        for (from, stride, count) in (0..=whole.len()).flat_map(|from| [(from, 1, 1), (from, 3, 4)])
        {
            let expected =
                Vec::from_iter((0..count).map(|at| &whole[(from + at * stride).min(before.len())]));
            let cut = frames(&request, from as u64, stride as u64, count);
            for frame in expected {
                assert!(
                    cut.contains(frame),
                    "{request} from {from}: {frame} is not in {cut:?}"
                );
            }
        }
    }
}

#[test]
fn a_film_ends_at_the_node_where_its_search_does() {
    for puzzle in sudominoku::parse(include_bytes!("../../../examples/puzzles.txt").as_slice())
        .map(Result::unwrap)
    {
        let mut watch = Watch::default();
        let mut solver = Solver::new();
        let by = sudominoku::By::Tilings;
        sudominoku::backtrack::for_each(&puzzle, by, &mut watch, |_| ControlFlow::Break(()))
            .unwrap();
        sudominoku::Encoding::plain(&puzzle)
            .for_each(solver.set_engine(Engine::Links), by, |_| {
                ControlFlow::Break(())
            })
            .unwrap();
        for (textbook, nodes) in [(true, watch.nodes()), (false, solver.stats().nodes)] {
            let subject = json!({ "kind": "sudominoku", "puzzle": puzzle.to_string() });
            let request = race(subject, textbook);
            let tail = frames(&request, u64::MAX, 1, 1);
            let end = &tail[tail.len() - 1];
            let first = tail[0]["step"].as_u64().unwrap();
            assert_eq!(tail.len() as u64, nodes.min(100));
            assert_eq!(
                tail[..tail.len() - 1],
                frames(&request, first, 1, tail.len() - 1)
            );
            assert_eq!(end["step"], json!(nodes));
            let note = end["note"].as_str().unwrap();
            assert!(
                note.contains(" at ") && note.ends_with(". Solved."),
                "{note}"
            );
            assert_eq!(
                end["pieces"].as_array().unwrap().len() + puzzle.dominoes().len(),
                36
            );
        }
    }
}

/// What a domino with these halves does, in the words of the notes.
fn goals([(a, x), (b, y)]: [(usize, u8); 2]) -> Vec<String> {
    let mut goals = vec![format!("lay the {}-{} domino", x.min(y), x.max(y))];
    for (cell, digit) in [(a, x), (b, y)] {
        goals.extend(goals_of_half(cell, digit));
    }
    goals
}

fn goals_of_half(cell: usize, digit: u8) -> [String; 4] {
    let row = char::from(b'A' + cell as u8 / 9);
    [
        format!("cover {row}{}", cell % 9 + 1),
        format!("put the {digit} in row {row}"),
        format!("put the {digit} in column {}", cell % 9 + 1),
        format!(
            "put the {digit} in box {}",
            cell / 27 * 3 + cell % 9 / 3 + 1
        ),
    ]
}

/// For each goal that is still open, how many dominoes fit the board and meet it.
fn ways_on_board(pieces: &[&Value]) -> HashMap<String, usize> {
    let mut met = HashSet::new();
    for piece in pieces {
        let half = |at: usize| {
            Some((
                piece["cells"][at].as_u64()? as usize,
                piece["marks"][at].as_str()?.parse::<u8>().unwrap(),
            ))
        };
        match (half(0).unwrap(), half(1)) {
            (one, Some(other)) => met.extend(goals([one, other])),
            ((cell, digit), None) => met.extend(goals_of_half(cell, digit)),
        }
    }
    let mut ways = HashMap::new();
    for (a, b) in (0..81)
        .flat_map(|a| [(a, a + 1), (a, a + 9)])
        .filter(|&(a, b)| b < 81 && (b == a + 9 || b % 9 > 0))
    {
        for (x, y) in (1..=9)
            .flat_map(|x| (1..=9).map(move |y| (x, y)))
            .filter(|(x, y)| x != y)
        {
            let own = goals([(a, x), (b, y)]);
            let fits = own.iter().all(|goal| !met.contains(goal));
            for goal in own.into_iter().filter(|goal| !met.contains(goal)) {
                *ways.entry(goal).or_default() += usize::from(fits);
            }
        }
    }
    ways
}

#[test]
fn each_note_is_true_of_the_board() {
    let mut dead_ends = [0, 0];
    for (number, textbook) in [(2, false), (3, false), (3, true)] {
        let subject = json!({ "kind": "sudominoku", "puzzle": include_str!("../../../examples/puzzles.txt"), "number": number });
        let mut request = race(subject, textbook);
        request["reel"] = json!({ "from": 1, "stride": 1, "count": 40 });
        let reply: Value =
            serde_json::from_str(&dlx_web::respond(&request.to_string(), |_| {})).unwrap();
        let frames = reply["answer"]["frames"].as_array().unwrap();
        for (at, frame) in frames.iter().enumerate() {
            let note = frame["note"].as_str().unwrap();
            let givens = reply["answer"]["scene"]["givens"].as_array().unwrap();
            let pieces = Vec::from_iter(givens.iter().chain(frame["pieces"].as_array().unwrap()));
            let dead_end = note
                .split_once("there is no way to ")
                .map(|(_, goal)| goal.trim_end_matches('.'));
            if let Some(goal) = dead_end {
                assert_eq!(ways_on_board(&pieces)[goal], 0, "{note}");
                dead_ends[usize::from(textbook)] += 1;
            }
            if let Some(next) = frames.get(at + 1) {
                assert_eq!(
                    dead_end.is_some(),
                    next["note"].as_str().unwrap().starts_with("Takes back"),
                    "{note}"
                );
            }
            assert_ne!(frame["marked"], json!([]));
            if textbook {
                continue;
            }
            let ways = ways_on_board(&pieces[..pieces.len() - 1]);
            let extract = &frame["extract"];
            let goal = extract["goal"].as_str().unwrap();
            let tried = extract["tried"].as_u64().unwrap() as usize;
            let reason = match ways[goal] {
                1 => format!("Only one way to {goal}"),
                count => format!(
                    "Way {} of {count} to {goal}, and nothing has fewer",
                    tried + 1
                ),
            };
            assert!(
                note.contains(&format!(
                    "{reason}: {}.",
                    extract["rows"][tried].as_str().unwrap()
                )),
                "{note}"
            );
            assert!(
                ways[goal] == 1 || ways.values().all(|&count| count >= ways[goal]),
                "{note}"
            );
            assert_eq!(extract["rows"].as_array().unwrap().len(), ways[goal]);
            assert_eq!(extract["covers"].as_array().unwrap().len(), 9);
        }
    }
    assert!(dead_ends.iter().all(|&count| count > 0), "{dead_ends:?}");
}
