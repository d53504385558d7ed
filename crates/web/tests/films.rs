//! The films are of the real searches, wherever they are cut.

use std::ops::ControlFlow;

use dlx_solver::{Engine, Solver, Watch};
use serde_json::{Value, json};

fn frames(request: &Value, from: u64, stride: u64, count: usize) -> Vec<Value> {
    let mut request = request.clone();
    request["reel"] = json!({ "from": from, "stride": stride, "count": count, "lead_in": true });
    let reply: Value = serde_json::from_str(&dlx_web::respond(&request.to_string(), |_| {})).unwrap();
    reply["answer"]["frames"].as_array().unwrap_or_else(|| panic!("{reply}")).clone()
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
    for request in
        queens.iter().flat_map(|it| [race(it.clone(), false), race(it.clone(), true)]).chain([matrix])
    {
        let whole = frames(&request, 0, 1, 1000);
        let (last, before) = whole.split_last().unwrap();
        assert!(last["last"] == true && before.iter().all(|frame| frame["last"] == false));
        for (from, stride, count) in (0..=whole.len()).flat_map(|from| [(from, 1, 1), (from, 3, 4)]) {
            let expected =
                Vec::from_iter((0..count).map(|at| &whole[(from + at * stride).min(before.len())]));
            let cut = frames(&request, from as u64, stride as u64, count);
            for frame in expected {
                assert!(cut.contains(frame), "{request} from {from}: {frame} is not in {cut:?}");
            }
        }
    }
}

#[test]
fn a_film_ends_at_the_node_where_its_search_does() {
    for puzzle in
        sudominoku::parse(include_bytes!("../../../examples/puzzles.txt").as_slice()).map(Result::unwrap)
    {
        let (mut watch, mut solver, by) = (Watch::default(), Solver::new(), sudominoku::By::Tilings);
        sudominoku::backtrack::for_each(&puzzle, by, &mut watch, |_| ControlFlow::Break(())).unwrap();
        sudominoku::Encoding::new(&puzzle)
            .for_each(solver.set_engine(Engine::Links), by, |_| ControlFlow::Break(()))
            .unwrap();
        for (textbook, nodes) in [(true, watch.nodes()), (false, solver.stats().nodes)] {
            let subject = json!({ "kind": "sudominoku", "puzzle": puzzle.to_string() });
            let request = race(subject, textbook);
            let tail = frames(&request, u64::MAX, 1, 1);
            let (end, first) = (&tail[tail.len() - 1], tail[0]["step"].as_u64().unwrap());
            assert_eq!(tail.len() as u64, nodes.min(100));
            assert_eq!(tail[..tail.len() - 1], frames(&request, first, 1, tail.len() - 1));
            assert_eq!((&end["step"], &end["note"]), (&json!(nodes), &json!("Solved.")));
            assert_eq!(end["pieces"].as_array().unwrap().len() + puzzle.dominoes().len(), 36);
        }
    }
}
