//! Amounts, soft bounds, signs, starts, and the formats that planners bring.

use serde_json::{Value, json};

use crate::{Sandbox, json_lines};

const SHIFTS: &str = "2|mon|50: 1|tue|50: 16:18|ann|2.5:1 :8|bob\nmon 8|ann |3\ntue 12|ann |-1\nmon 8|bob |4\ntue 12|bob\n";
const TESTS: &str =
    "test,login,search,pay,minutes\nt1,x,x,,5\nt2,,x,x,4\nt3,x,,x,7\nt4,,,x,1\nneed,1,,2,\n";
const WISHES: &str = "pupil;chess;drama\nAda;5;1,5\nBen;3;\nCleo;4;2\nplaces;2;1\n";
const KNAPSACK: &str = "NAME k\nOBJSENSE\n MAX\nROWS\n N gain\n G load\n E never\nCOLUMNS\n m 'MARKER' 'INTORG'\n a gain 6 load -5\n b gain 5.5 load -4\n c gain 2 load -3\n d gain 1\n m 'MARKER' 'INTEND'\nRHS\n r load -8.5 gain -10\nBOUNDS\n UP b a 1\nENDATA\n";

fn best(flags: &str, text: &str) -> Value {
    json_lines(
        &Sandbox::new()
            .pipe(&format!("cover cheapest --format json {flags}"), text)
            .ended(0, ""),
    )
    .remove(0)
}

#[test]
fn a_soft_bound_is_paid_for_and_shown() {
    let record = json!({"options": [0, 1, 2], "cost": "8.0", "proved": true, "bound": "8.0", "broken": {"ann": "2"}});
    assert_eq!(best("", SHIFTS), record);
    assert_eq!(
        [
            &best("--maximise", SHIFTS)["cost"],
            &best("--unit-costs", SHIFTS)["cost"]
        ],
        ["4.0", "5.0"]
    );
    let sandbox = Sandbox::new();
    let text = sandbox.pipe("cover cheapest --forbid 1", SHIFTS).ok();
    assert!(
        text.starts_with("| cost 77.0\n| tue is 1 short, for a penalty of 50.0\n| ann is 8 short"),
        "{text}"
    );
    assert_eq!(
        sandbox.pipe("cover count --ignore-soft", SHIFTS).ok(),
        "8\n"
    );
    assert_eq!(sandbox.pipe("cover count", SHIFTS).ok(), "0\n");
    sandbox
        .pipe("cover solve --force 3", SHIFTS)
        .ended(2, "more often than it allows");
    sandbox
        .pipe("cover solve --engine bits", SHIFTS)
        .ended(2, "it has amounts");
}

#[test]
fn sums_do_not_wrap() {
    let sandbox = Sandbox::new();
    let most = u32::MAX;
    let twice = |bounds: &str| format!("{bounds}\n{most}|a\n{most}|a\n");
    assert_eq!(
        sandbox
            .pipe("cover count", twice(&format!("{most}|a")))
            .ok(),
        "2\n"
    );
    assert_eq!(
        sandbox
            .pipe("cover count", twice(&format!("{most}:|a")))
            .ok(),
        "3\n"
    );
    sandbox
        .pipe("cover cheapest", twice(&format!("1|a|{}", u64::MAX)))
        .ended(2, "penalties could add up");
    assert_eq!(
        best("", &format!("2|a\na |-{0}\na |-{0}\n", u64::MAX))["cost"],
        "-36893488147419103230"
    );
}

#[test]
fn a_job_keeps_the_whole_model() {
    let sandbox = Sandbox::new();
    sandbox.write("shifts.dlx", SHIFTS);
    sandbox.run("cover split shifts.dlx --jobs 1 --dir .").ok();
    assert_eq!(
        json_lines(&sandbox.run("cover cheapest 0001.job --format json").ok())[0],
        best("", SHIFTS)
    );
}

#[test]
fn a_sheet_has_bounds_and_amounts() {
    assert_eq!(
        best("--costs minutes --at-least need", TESTS)["options"],
        json!([2, 3])
    );
    let sandbox = Sandbox::new();
    let hours = ",mon,hours\nann,1,8\nbob,1,6\ncy,0,10\nleast,1,14\nmost,,16\n";
    assert_eq!(
        sandbox
            .pipe(
                "cover count --amounts --at-least least --at-most MOST",
                hours
            )
            .ok(),
        "2\n"
    );
    assert_eq!(
        sandbox
            .pipe("cover count --amounts --at-most 8", "8,1\n0,7\n")
            .ok(),
        "4\n"
    );
    assert_eq!(
        sandbox.pipe("cover count --at-most 0", "a,b\n1,0\n").ok(),
        "1\n"
    );
    sandbox
        .pipe("cover count --at-least 1", hours)
        .ended(2, "--amounts");
    sandbox
        .pipe("cover count --amounts --at-least few", hours)
        .ended(2, "`few` is no whole number");
    sandbox
        .pipe(
            "cover count --amounts --at-least most --at-most least",
            hours,
        )
        .ended(2, "5:9: the multiplicity 16:14");
    sandbox
        .pipe("cover count --amounts", hours.replace('8', "1.5"))
        .ended(2, "2:7: expected a whole number");
    sandbox
        .pipe("cover count --input dlx --at-least 1", "a\na\n")
        .ended(2, "only a matrix");
}

#[test]
fn an_assignment_gives_each_row_a_column() {
    let sandbox = Sandbox::new();
    let flags = "cover cheapest --input assignment --at-most places --maximize";
    assert_eq!(
        sandbox.pipe(flags, WISHES).ok(),
        "| cost 10,0\nAda;chess;5\nBen;chess;3\nCleo;drama;2\n"
    );
    let csv = sandbox
        .pipe(&format!("{flags} --force Ada/drama --format csv"), WISHES)
        .ended(0, "cost 8,5");
    assert_eq!(
        csv,
        "row;column;cost\nAda;drama;1,5\nBen;chess;3\nCleo;chess;4\n"
    );
    assert_eq!(
        best("--input assignment", ",0,1\n0,4,1\n1,2,-3\n")["cost"],
        "1"
    );
    sandbox
        .pipe(flags, WISHES.replace(";3;", ";yes;"))
        .ended(2, "3:5: this sheet has both ticks and scores");
}

#[test]
fn a_table_of_numbers_is_not_misread_in_silence() {
    let sandbox = Sandbox::new();
    sandbox
        .pipe(
            "cover count --amounts --at-most 5",
            "n,w,z\nA,3kg,1\nB,4kg,1\n",
        )
        .ended(2, "2:3: expected a whole number");
    for (text, doubt) in [
        ("n,id,w\nA,1,5\nB,2,8\n", "1:3: `id` is named like an ID"),
        (
            ",a,b\nAnn,1,2\nBob,3,9\nAll,4,11\n",
            "4:1: the row `All` sums up",
        ),
        (",a,b\nAnn,1,0\nBob,0,1\nneeded,1,1\n", "--at-least needed"),
    ] {
        sandbox
            .pipe("cover solve --amounts --at-most 20", text)
            .ended(2, doubt);
    }
    sandbox.write("plan", "row;column;cost\nAnn;a;1\nBob;b;9\n");
    let kept = sandbox.pipe(
        "cover cheapest --input assignment --start plan --change-cost 100",
        "n,a,b\nAnn,1,2\nBob,3,9\n",
    );
    assert!(kept.ok().starts_with("| cost 10\n"));
}

#[test]
fn the_or_librarys_two_forms_agree() {
    let rows = "3 4\n2 3 4\n1\n2 1 3\n2 1 2 3 2\n3 4\n";
    let columns = "3 4\n2 2 1 2\n3 2 2 3\n4 2 1 3\n1 1 3\n";
    assert_eq!(
        best("--input orlib", rows),
        best("--input orlib-columns", columns)
    );
    assert_eq!(
        [
            &best("--input orlib", rows)["cost"],
            &best("--input orlib --at-least 2", rows)["cost"]
        ],
        ["3", "9"]
    );
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox
            .pipe("cover count --input orlib --at-most 1", rows)
            .ok(),
        "1\n"
    );
    for (text, cause) in [
        ("3 4\n2 3", "has ended"),
        ("1 1\n5\n1 2", "3:3: expected the number of a column"),
        ("1 1 5 1 1 7", "the end"),
    ] {
        sandbox
            .pipe("cover solve --input orlib", text)
            .ended(2, cause);
    }
}

#[test]
fn mps_is_read_or_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.pipe("cover cheapest", KNAPSACK).ok(),
        "| cost 19.0\na\nc\nd\n"
    );
    sandbox
        .pipe("cover solve", KNAPSACK.replace("-8.5", "1"))
        .ended(1, "no solution");
    for (old, new, cause) in [
        (
            "load -4",
            "load 4",
            "the row `load` has coefficients of both signs",
        ),
        (
            "load -4",
            "load -4.5",
            "the row `load` has the coefficient -4.5",
        ),
        ("a 1", "a 2", "the variable `a` is an integer, from 0 to 2"),
        (
            " m 'MARKER' 'INTORG'\n",
            "",
            "the variable `a` is continuous",
        ),
        (
            "c gain 2 load",
            "c gain 2 lode",
            "12:11: there is no row `lode`",
        ),
        ("BOUNDS", "SOS", "expected a section"),
        ("ENDATA\n", "", "ends before"),
    ] {
        sandbox
            .pipe("cover solve --input mps", KNAPSACK.replace(old, new))
            .ended(2, cause);
    }
}

/// Every assignment of an OPB file's variables that satisfies it: its first `options`, and the objective.
fn opb_solutions(text: &str, options: usize) -> Vec<(u32, i64)> {
    let variables: u32 = text.split(' ').nth(2).unwrap().parse().unwrap();
    let lines = Vec::from_iter(
        text.lines()
            .filter(|line| !line.starts_with('*'))
            .map(|line| Vec::from_iter(line.split(' '))),
    );
    let sum = |words: &[&str], set: u32| {
        let term = |pair: &[&str]| {
            pair[0].parse::<i64>().unwrap()
                * i64::from(set >> (pair[1][1..].parse::<u32>().unwrap() - 1) & 1)
        };
        words.chunks(2).map(term).sum::<i64>()
    };
    let holds = |words: &Vec<&str>, set| match &words[..] {
        [terms @ .., "=", side, ";"] => sum(terms, set) == side.parse::<i64>().unwrap(),
        [terms @ .., ">=", side, ";"] => sum(terms, set) >= side.parse::<i64>().unwrap(),
        _ => words[0] == "min:",
    };
    let sets = (0..1 << variables).filter(|&set| lines.iter().all(|words| holds(words, set)));
    sets.map(|set| {
        (
            set % (1 << options),
            sum(&lines[0][1..lines[0].len() - 1], set),
        )
    })
    .collect()
}

#[test]
fn every_export_is_the_same_problem() {
    let sandbox = Sandbox::new();
    for flags in ["", "--forbid 1", "--force 0 --unit-costs"] {
        let [dlx, opb] = ["dlx", "opb"].map(|format| {
            sandbox
                .pipe(&format!("cover export --format {format} {flags}"), SHIFTS)
                .ok()
        });
        let expected = best(flags, SHIFTS);
        let least = opb_solutions(&opb, 4)
            .into_iter()
            .map(|it| it.1)
            .min()
            .unwrap();
        assert_eq!(
            (
                best("", &dlx),
                json!(format!("{}.{}", least / 10, least % 10))
            ),
            (expected.clone(), expected["cost"].clone())
        );
    }
    let coloured = "a b | x\na x:1 |1\na x:2 |2\nb x:2 |4\nb x |8\nx:2 |-16\n";
    assert_eq!(
        opb_solutions(
            &sandbox
                .pipe("cover export --format opb --maximize", coloured)
                .ended(0, ""),
            5
        ),
        [(0b110, -6)]
    );
    assert_eq!(
        best(
            "",
            &sandbox.pipe("cover export --format mps", KNAPSACK).ok()
        ),
        best("", KNAPSACK)
    );
    sandbox
        .pipe("cover export", KNAPSACK)
        .ended(2, "the greatest value");
    sandbox
        .pipe("cover export", "a b,c\n1,1\n")
        .ended(2, "\"a b\"");
    assert!(
        !sandbox
            .pipe("cover export --format mps", "\"a\nENDATA\",c\n1,1\n")
            .ok()
            .contains("a\nENDATA")
    );
}

#[test]
fn a_start_survives_changes_to_the_problem() {
    let sandbox = Sandbox::new();
    let cases = [
        (
            "",
            "a b\na |1\nb |1\na b |5\n",
            "a b\nb a |1\nb |7\n1|a |1\n",
            "text",
        ),
        (
            "--costs c",
            "n,c,a,b\np,1,1,0\n=q,1,0,1\nr,5,1,1\n",
            "n,c,b,a\nr,1,1,1\n=q,7,1,0\np,1,0,1\n",
            "csv",
        ),
        (
            "--costs 1",
            "1,1,0\n1,0,1\n5,1,1\n",
            "1,1,1\n7,0,1\n1,1,0\n",
            "text",
        ),
        (
            "",
            "a b\na b |5\nb |1\na |1\n",
            "a b\na b |1\nb |7\na |1\n",
            "json",
        ),
    ];
    for (flags, before, after, format) in cases {
        sandbox.write(
            "plan",
            sandbox
                .pipe(&format!("cover cheapest {flags} --format {format}"), before)
                .ended(0, ""),
        );
        let again = |more| {
            json_lines(
                &sandbox
                    .pipe(
                        &format!("cover cheapest {flags} --start plan --format json {more}"),
                        after,
                    )
                    .ok(),
            )
            .remove(0)
        };
        assert_eq!(
            [&again("")["cost"], &again("--change-cost 0.5")["cost"]],
            ["1", "2.5"],
            "{after}"
        );
        assert_eq!(
            again("--change-cost 3")["options"],
            json!([1, 2]),
            "{after}"
        );
    }
    sandbox.write("plan", "| cost 2\na\nc\n\n| cost 3\nb\n");
    let text = sandbox
        .pipe("cover cheapest --start plan --change-cost 1", "a b\na\nb\n")
        .ended(0, "1 option of the start is gone");
    assert_eq!(text, "| cost 1\na\nb\n");
    sandbox.write("plan", "{\"status\":\"unknown\"}\n");
    sandbox
        .pipe("cover cheapest --start plan", "a\na\n")
        .ended(2, "no solution as");
}

#[test]
fn an_overstaffed_ward_is_explained_in_a_screenful() {
    let mut text = String::new();
    let mut options = String::new();
    text.extend(
        (0..28)
            .map(|day| format!("3|day{day} "))
            .chain((0..6).map(|who| format!("114:130|hours{who} "))),
    );
    for (who, day) in (0..6).flat_map(|who| (0..28).map(move |day| (who, day))) {
        text += &format!(":3|run{who}.{day} ");
        options += &format!("\nday{day} 8|hours{who}");
        options.extend((day.max(3) - 3..=day).map(|first| format!(" run{who}.{first}")));
    }
    let said = Sandbox::new()
        .pipe("cover explain", text + &options)
        .ended(1, "");
    assert!(
        said.lines().count() <= 24
            && said.contains("These 6 items need 684")
            && said.contains("day0 ... day27 (28 items, x8 each)"),
        "{said}"
    );
    let spaced = Sandbox::new()
        .pipe("cover explain", "a b,c,d\n1,1,0\n0,1,1\n1,0,1\n")
        .ended(1, "");
    assert!(spaced.contains("\"a b\" c d"), "{spaced}");
}
