//! Problems that no plain search finishes: counting arguments, and bounds.

use serde_json::json;

use crate::{Sandbox, json_lines, langford};

/// Thirty shifts, and ten people who can work 29 between them.
fn short_rota() -> String {
    let items = (0..30)
        .map(|shift| format!("s{shift} "))
        .chain((0..10).map(|who| format!("0:{}|p{who} ", if who == 0 { 2 } else { 3 })));
    items
        .chain((0..300).map(|at| format!("\ns{} p{}", at / 10, at % 10)))
        .collect()
}

#[test]
fn every_verb_gains_from_an_argument() {
    let sandbox = Sandbox::new();
    for text in [short_rota(), langford(22)] {
        for verb in [
            "solve",
            "solve --all",
            "solve --threads 3",
            "cheapest --unit-costs",
            "sample --seed 1",
        ] {
            assert_eq!(
                sandbox
                    .pipe(&format!("cover {verb} --timeout 60s"), &text)
                    .ended(1, "no solution"),
                ""
            );
        }
        assert_eq!(
            sandbox
                .pipe("cover count --stats --timeout 60s", &text)
                .ended(0, "answered by"),
            "0\n"
        );
        for plain in ["count --method search", "solve --engine links"] {
            sandbox
                .pipe(&format!("cover {plain} --timeout 300ms"), &text)
                .ended(3, "timed out");
        }
    }
}

#[test]
fn explain_gives_the_shortage() {
    let sandbox = Sandbox::new();
    let text = sandbox.pipe("cover explain", short_rota()).ended(1, "");
    assert!(
        text.contains("These 30 items need 30 in all")
            && text.contains("These 10 items can take 29 in all"),
        "{text}"
    );
    let record = &json_lines(
        &sandbox
            .pipe("cover explain --format json", short_rota())
            .ended(1, ""),
    )[0];
    let argument = &record["argument"];
    let items = record["items"].as_array().unwrap();
    assert_eq!(
        json!([
            record["minimal"],
            items.len(),
            argument["modulus"],
            argument["weights"]["s7"],
            argument["weights"]["p3"]
        ]),
        json!([true, 30, null, "1", "-1"])
    );
}

#[test]
fn explain_gives_a_remainder_that_needs_every_place_filled() {
    let sandbox = Sandbox::new();
    let text = langford(21).replacen("s0 ", "| s0 ", 1);
    let record = &json_lines(
        &sandbox
            .pipe("cover explain --format json", &text)
            .ended(1, ""),
    )[0];
    let argument = &record["argument_if_full"];
    assert_eq!(
        json!([
            record["argument"],
            argument["full"].as_array().unwrap().len()
        ]),
        json!([null, 21])
    );
    assert!(
        sandbox
            .pipe("cover explain", &text)
            .ended(1, "")
            .contains("a multiple of")
    );
}

#[test]
fn stats_name_the_technique_that_answered() {
    let ask = |verb, text: String| {
        Sandbox::new().pipe(&format!("cover {verb} --stats --threads 1"), text)
    };
    ask("cheapest --unit-costs", "a b\na\nb\n".to_owned()).ended(0, "answered by: search");
    ask("cheapest --unit-costs", short_rota()).ended(1, "answered by: relaxation");
    ask("cheapest --unit-costs", langford(22)).ended(1, "answered by: remainders");
    ask("count --method memo", langford(7)).ended(0, "answered by: memo");
}

#[test]
fn explain_spells_out_control_characters() {
    let text = Sandbox::new()
        .pipe("cover explain", "a\x1b[2J b c\na\x1b[2J c\nb c\n")
        .ended(1, "");
    assert!(
        text.contains("a\\u{1b}[2J") && !text.contains('\x1b'),
        "{text}"
    );
}

#[test]
fn a_board_gets_its_colouring() {
    let sandbox = Sandbox::new();
    sandbox.write("domino", "domino any\n##\n");
    let board = |last_row| format!(".#########\n{}{last_row}\n", "##########\n".repeat(8));
    sandbox
        .pipe(
            "polyomino solve --board - --pieces domino",
            board(".#########"),
        )
        .ok();
    assert_eq!(
        sandbox
            .pipe(
                "polyomino solve --board - --pieces domino",
                board("#########.")
            )
            .ended(1, ""),
        "no solution\n"
    );
    let text = sandbox
        .pipe(
            "polyomino explain --board - --pieces domino",
            board("#########."),
        )
        .ended(1, "");
    assert!(text.contains("1  -1   1  -1   1  -1   1  -1"), "{text}");
}

#[test]
fn a_gap_stops_early_with_a_true_bound() {
    let sandbox = Sandbox::new();
    let run = |flags| {
        sandbox.run(&format!(
            "cover cheapest examples/routes.csv --costs cost --threads 1 --format json {flags}"
        ))
    };
    let numbers = |flags| {
        let record = &json_lines(&run(flags).ok())[0];
        (
            ["bound", "cost"].map(|key| record[key].as_str().unwrap().parse::<f64>().unwrap()),
            record["proved"] == true,
        )
    };
    let ([least, best], proved) = numbers("--gap 0");
    let ([bound, cost], is_proved) = numbers("--gap 20%");
    assert!(
        proved
            && least == best
            && !is_proved
            && bound <= best
            && best <= cost
            && cost - bound <= 0.2 * cost,
        "{bound} {best} {cost}"
    );
    run("--gap 1% --limit 2").ended(2, "--limit");
    run("--gap 5").ended(2, "such as 1%");
}
