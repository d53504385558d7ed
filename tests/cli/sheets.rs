//! Sheets that give each person one thing, as people save them: each gets its one reading, or a refusal that says how to settle it.

use std::fs;
use std::path::Path;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Outcome, ROOT, Sandbox, json_lines};

const PEOPLE: [&str; 8] = ["Ada", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hal"];
/// Under `Chess,Drama,Football,Art`. With three to a club the best costs 9, and with 2, 3, 2 and 2 it costs 11.
const RANKS: [&str; 8] = [
    "1,2,,3", "2,3,1,", "1,,2,3", "2,,3,1", "1,3,2,", "3,2,,1", "1,,3,2", "3,,1,2",
];

/// That sheet, with a further column after the names if it has a heading.
fn ranks(heading: &str, cell: impl Fn(usize) -> String) -> String {
    let more = |text: &str| {
        if heading.is_empty() {
            String::new()
        } else {
            format!("{text},")
        }
    };
    let rows = (0..8).map(|at| format!("{},{}{}\n", PEOPLE[at], more(&cell(at)), RANKS[at]));
    format!(
        "Who,{}Chess,Drama,Football,Art\n{}",
        more(heading),
        String::from_iter(rows)
    )
}

fn plain() -> String {
    ranks("", |_| String::new())
}

fn cheapest(flags: &str, text: &str) -> Outcome {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/as-saved", ".");
    sandbox.pipe(&format!("cover cheapest --format json {flags}"), text)
}

#[track_caller]
fn cost(flags: &str, text: &str) -> String {
    json_lines(&cheapest(flags, text).ok())[0]["cost"]
        .as_str()
        .unwrap()
        .to_owned()
}

/// The cost once the first advice of a refusal has been taken. The refusal must name this place.
#[track_caller]
fn cost_as_advised(flags: &str, text: &str, place: &str) -> String {
    let refusal = cheapest(flags, text);
    assert!(
        refusal.code == 2 && refusal.err.contains(place),
        "{text}\n{refusal:#?}"
    );
    let advice = refusal
        .err
        .split("help: give ")
        .nth(1)
        .and_then(|rest| rest.split(" if ").next())
        .unwrap();
    let flag = advice.split(' ').next().unwrap();
    let words = Vec::from_iter(flags.split(' '));
    let kept = Vec::from_iter(
        words
            .chunks(2)
            .filter(|pair| pair[0] != flag)
            .map(|pair| pair.join(" ")),
    );
    cost(&format!("{} {advice}", kept.join(" ")), text)
}

#[test]
fn each_saved_file_has_its_cost_or_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/as-saved", ".");
    let table = fs::read_to_string(Path::new(ROOT).join("tests/as-saved/expected.tsv")).unwrap();
    let rows = Vec::from_iter(
        table
            .lines()
            .skip(1)
            .map(|row| row.split_once('\t').unwrap()),
    );
    assert_eq!(rows.len(), 27);
    for (arguments, expected) in rows {
        let outcome = sandbox.run(&format!("cover cheapest --format json {arguments}"));
        let cost = || {
            json_lines(&outcome.out)[0]["cost"]
                .as_str()
                .unwrap()
                .parse::<f64>()
                .unwrap()
        };
        let holds = |one: &str| match one.parse::<f64>() {
            Ok(wanted) => outcome.code == 0 && (cost() - wanted).abs() < 1e-6,
            Err(_) => outcome.code == 2 && outcome.err.contains("help: give --"),
        };
        assert!(
            expected.split(" or ").any(holds),
            "{arguments}: {outcome:#?}"
        );
    }
}

#[test]
fn a_row_that_is_no_person_is_asked_about() {
    let flags = "--input assignment --at-most 3";
    for label in [
        "Places",
        "Seats",
        "Max",
        "Plätze",
        "Kapacita",
        "How many fit",
    ] {
        let last = plain() + label + ",2,3,2,2\n";
        assert_eq!(
            cost_as_advised(flags, &last.replace("How many fit", "Fit"), ":10:1:"),
            "11",
            "{label}"
        );
        let first = plain().replacen('\n', &format!("\n{},2,3,2,2\n", label.replace(' ', "")), 1);
        assert_eq!(cost_as_advised(flags, &first, ":2:1:"), "11", "{label}");
    }
    for row in [
        "Total,14,10,12,12",
        "Razem,14,10,12,12",
        ",14,10,12,12",
        "Hlasy,8,4,6,6",
        "Source: the office,,,,",
    ] {
        let text = plain() + row;
        cheapest(flags, &text).ended(2, "--skip-rows");
        assert_eq!(
            cost(&format!("{flags} --skip-rows line:10"), &text),
            "9",
            "{row}"
        );
    }
    assert_eq!(
        cost_as_advised(flags, &(plain() + "Razem,14,10,12,12"), "sums up"),
        "9"
    );

    // Skipping one row leaves the doubt about another, and `none` settles that.
    let both = plain() + "Total,14,10,12,12\nPlaces,2,3,2,2\n";
    cheapest(&format!("{flags} --skip-rows Total"), &both).ended(2, "`Places`");
    assert_eq!(
        cost(
            "--input assignment --at-most places --skip-rows total",
            &both
        ),
        "11"
    );
    assert_eq!(
        cost(&format!("{flags} --skip-rows Total,none"), &both),
        "11"
    );
    cheapest(&format!("{flags} --skip-rows Sum"), &both).ended(2, "no row is labelled `Sum`");
    Sandbox::new()
        .run("cover cheapest examples/preferences.csv --input assignment --at-most 2 --maximize")
        .ended(2, "--at-most places");
}

#[test]
fn someone_may_be_called_max() {
    assert_eq!(
        cost(
            "--input assignment --at-most 3",
            &plain().replace("Hal", "Max")
        ),
        "9"
    );
    assert_eq!(
        cost(
            "--input assignment --at-most Max",
            &(plain().replace("Dev", "Max") + "Max,2,3,2,2\n")
        ),
        "11"
    );
    let side_by_side = plain().replace("Hal", "Max") + "Max,2,3,2,2\n";
    assert_eq!(
        cost_as_advised(
            "--input assignment --at-most Max",
            &side_by_side,
            "several rows"
        ),
        "11"
    );
}

#[test]
fn a_column_that_is_no_thing_is_asked_about() {
    type Cells = fn(usize) -> String;
    let columns: [(&str, Cells); 7] = [
        ("ID", |at| (1001 + at).to_string()),
        ("Numer", |at| (1 + at).to_string()),
        ("Indeks", |at| (70_000 - 37 * at * at).to_string()),
        ("Year", |at| (5 + at % 2).to_string()),
        ("Rok", |at| (5 + at % 2).to_string()),
        ("Stage", |at| (1 + at % 3).to_string()),
        ("Paid", |at| ["yes", "no"][at % 2].to_owned()),
    ];
    for (heading, cell) in columns {
        let text = ranks(heading, cell);
        assert_eq!(
            cost_as_advised("--input assignment --at-most 3", &text, ":1:5:"),
            "9",
            "{heading}"
        );
    }
    // Naming the labels settles every column, so the advice names them all.
    let two = ranks("ID,Year", |at| format!("{},{}", 1001 + at, 5 + at % 2));
    assert_eq!(
        cost_as_advised("--input assignment --at-most 3", &two, "and so may `Year`"),
        "9"
    );
    let among = "Who,Chess,Note,Art\nAda,1,late,2\nBen,2,,1\n";
    assert_eq!(
        cost_as_advised("--input assignment", among, "stands among the scores"),
        "2"
    );
    cheapest("--input assignment", "Who,a,b\nAda,1,50%\nBen,2,70%\n").ended(2, "`b`");
}

#[test]
fn ordinary_sheets_raise_no_doubt() {
    let sandbox = Sandbox::new();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut refused = 0;
    for round in 0..200 {
        let people = random.random_range(2..=8);
        let things = random.random_range(2..=6);
        let is_numbered = round % 2 == 0;
        let name = |at: usize| {
            if is_numbered {
                format!("Worker {at}")
            } else {
                PEOPLE[at].to_owned()
            }
        };
        let heading = |at: usize| {
            if is_numbered {
                format!("Task {at}")
            } else {
                ["Oak", "Elm", "Ash", "Fir", "Yew", "Box"][at].to_owned()
            }
        };
        let mut text = format!(
            "Name,{}\n",
            Vec::from_iter((0..things).map(heading)).join(",")
        );
        for person in 0..people {
            let mut cells = Vec::from_iter(
                (0..things).map(|_| random.random_range(1..=[5, 99][round / 2 % 2]).to_string()),
            );
            cells[0].truncate(if random.random_bool(0.3) { 0 } else { 2 });
            cells.shuffle(&mut random);
            text += &format!("{},{}\n", name(person), cells.join(","));
        }
        let outcome = sandbox.pipe("cover count --input assignment --at-most 8", &text);
        assert!(outcome.code == 0 || !is_numbered, "{text}{outcome:#?}");
        refused += usize::from(outcome.code != 0);
    }
    assert!(
        refused <= 3,
        "{refused} of 100 sheets with names were refused"
    );
}

#[test]
fn blanks_places_and_ticks_are_read_as_they_are_meant() {
    let flags = "--input assignment --at-most 3";
    for blank in ["–", "N/A", "nan", "Inf", "no", "#N/A"] {
        let text = plain()
            .replace(",,", &format!(",{blank},"))
            .replace(",\n", &format!(",{blank}\n"));
        assert_eq!(cost(flags, &text), "9", "{blank}");
    }
    assert_eq!(
        cost(
            flags,
            &plain()
                .replace('1', "First")
                .replace('2', "2nd")
                .replace('3', "Choice 3")
        ),
        "9"
    );
    let count = |text: &str| Sandbox::new().pipe("cover count --input assignment", text);
    for (yes, no) in [("x", ""), ("Yes", "No"), ("TRUE", "FALSE"), ("✔️", "✗")] {
        assert_eq!(
            count(&format!(
                "Who,a,b,c\nAda,{yes},{yes},{no}\nBen,{no},{yes},{yes}\n"
            ))
            .ok(),
            "3\n"
        );
    }
    count("Who,a,b\nAda,✓,x\nBen,x,✓\n").ended(2, "2:7: this could mean yes or no");
    count("Who,a,b\nAda,1,x\nBen,2,3\n").ended(2, "2:7: this could mean yes or no");
    count("Who,a,b\nAda,1,maybe\nBen,2,3\n").ended(2, "2:7: expected a cost");
    count("Who,a,b\nAda,x,x\nBen,x,\nRoom,1,2\n").ended(2, "--at-most Room");
    count("Ann,1,2\nBob,3,9\n").ended(2, "--header");
    assert_eq!(count("worker,1,2\n1,5,6\n2,8,9\n").ok(), "2\n");
}

#[test]
fn choices_are_read_by_name_and_come_back_under_their_headings() {
    let sandbox = Sandbox::new();
    let text = "Clubs;;;\nName;Class;Preference 2;Preference 1\nAda;6A;Art; chess\nBen;6B;-;Chess\n=Cy;6B;Chess;CHESS\n";
    sandbox.write("wishes.csv", text);
    sandbox.write("places.csv", "Club,Max,Min\nChess,2,0\nArt,1,\nJudo,4,\n");
    let flags = "cover cheapest wishes.csv --input choices --bounds places.csv --format csv";
    let plan = sandbox.run(flags).ended(0, "cost 4");
    assert_eq!(
        plan,
        "Name;Class;Preference 2;Preference 1\nAda;6A;Art;\nBen;6B;;Chess\n'=Cy;6B;;Chess\n"
    );
    assert_eq!(
        sandbox
            .run("cover count wishes.csv --input choices --at-most 3")
            .ok(),
        "2\n"
    );
    sandbox
        .run(&format!("{flags} --forbid ada/art"))
        .ended(1, "no solution");
    sandbox
        .run(&format!("{flags} --output places.csv"))
        .ended(2, "is an input");

    // The plan is found again, though Ada now ranks her clubs the other way.
    sandbox.write("plan.csv", plan);
    sandbox.write("wishes.csv", text.replace("Art; chess", "Chess;Art"));
    sandbox
        .run(&format!("{flags} --start plan.csv --change-cost 100"))
        .ended(0, "cost 3\n");

    sandbox.write("wishes.csv", text.replace("Art", "Drama"));
    sandbox.run(flags).ended(2, "3:8: `Drama` is not among");
    assert_eq!(
        cost("--input choices", "Name,1st,2nd\nAda,1.0,2\nBen,1,\n"),
        "3"
    );
}

#[test]
fn doubts_about_choices_are_refusals() {
    let sheet = "Name,1st choice,2nd choice\nAda,Chess,Drama\nBen,Chess,Drama\nCy,Drama,Chess\n";
    let flags = "--input choices --at-most 2";
    assert_eq!(
        cost_as_advised("--at-most 2", sheet, "headed like choices"),
        "3"
    );
    assert_eq!(
        cost_as_advised(
            flags,
            &sheet.replace("1st choice,2nd choice", "Wanted,Else"),
            "no column is headed"
        ),
        "3"
    );
    assert_eq!(
        cost_as_advised(
            flags,
            &sheet
                .replace("1st choice,2nd choice", "1st,Reserve")
                .replace("Cy,Drama", "Cy,Chess")
                .replace("Ben,Chess,Drama", "Ben,Drama,Chess"),
            "`Reserve` may name things"
        ),
        "3"
    );
    assert_eq!(
        cost_as_advised(
            flags,
            &format!("{sheet}ada,Drama,Chess\n"),
            "is on line 2 too"
        ),
        "3"
    );
    assert_eq!(
        cost_as_advised(flags, &format!("{sheet}Razem,3,3\n"), ":5:1:"),
        "3"
    );
    cheapest(flags, &format!("{sheet}Di,Chesss,Drama\n"))
        .ended(2, "5:4: `Chesss` may be a slip for `Chess`");
    assert_eq!(
        cost(
            flags,
            &sheet
                .replace("Cy", "Max")
                .replace("Chess", "Group A")
                .replace("Drama", "Group B")
        ),
        "3"
    );
}

#[test]
fn no_column_of_choices_is_passed_over() {
    let flags = "--input choices";
    for headings in [
        "TopChoice,2nd",
        "Club,2nd",
        "Frist_choice,2nd",
        "Choice,Choice.1",
        "Wanted,Else",
    ] {
        let sheet = format!("Name,{headings}\nAda,Chess,Art\nBen,Drama,Art\n");
        assert_eq!(cost_as_advised(flags, &sheet, ":1:"), "2", "{headings}");
    }
    assert_eq!(
        cost_as_advised(
            flags,
            "Name,1st,Backup\nAda,Chess,Art\nBen,Chess,Art\n",
            ":1:10:"
        ),
        "3"
    );
    assert_eq!(
        cost_as_advised(
            flags,
            "Name,1st,Then,3rd\nAda,Chess,Art,Judo\nBen,Chess,Art,Judo\n",
            ":1:15:"
        ),
        "3"
    );
    for sheet in [
        "Name,1st choice,Reason for 1st choice,2nd choice\nAda,Chess,fun,Art\nBen,Chess,friends,Judo\n",
        "First,Last,Choice 1,Choice 2\nAda,Lee,Chess,Art\nBen,Ng,Chess,Judo\n",
        "Name,Erstwunsch,Zweitwunsch\nAda,Chess,Art\nBen,Chess,Judo\n",
    ] {
        assert_eq!(cost(flags, sheet), "3", "{sheet}");
    }
}

#[test]
fn padding_is_no_thing() {
    for padding in [
        "0",
        "x",
        "nothing",
        "N.A",
        "(blank)",
        "no second choice",
        "Select...",
        "\"Chess, Art\"",
    ] {
        let sheet =
            format!("Name,1st choice,2nd choice\nAda,Chess,{padding}\nBen,Chess,\nCy,Art,\n");
        cheapest("--input choices", &sheet).ended(2, ":2:11:");
    }
    assert_eq!(
        cost("--input choices", "Name,1st,2nd\nAda,0,1\nBen,0,1\n"),
        "3"
    );
}

#[test]
fn a_column_of_odd_scores_is_no_label() {
    for (scores, place) in [
        ("yes,maybe", ":2:9:"),
        ("x,(x)", ":2:7:"),
        ("1st,Top choice", ":2:9:"),
        ("55.1,1:01.3", ":2:10:"),
        ("50%,20%", ":2:5:"),
    ] {
        cheapest(
            "--input assignment",
            &format!("Name,Mon,Tue\nAda,{scores}\n"),
        )
        .ended(2, place);
    }
}

#[test]
fn the_heading_of_the_costs_of_pairs_is_heeded() {
    assert_eq!(
        cost(
            "--input pairs",
            "worker,cost,task\nAda,5,1\nAda,7,2\nBen,6,1\nBen,9,2\n"
        ),
        "13"
    );
    cheapest(
        "--input pairs",
        "Pupil,Class,Room\nAda,6A,101\nBen,6B,101\n",
    )
    .ended(2, "--labels");
    cheapest("--input pairs", "worker,task,cost\nAda,a,5 EUR\n").ended(2, "2:7: expected a cost");
}

#[test]
fn pairs_are_options() {
    let sandbox = Sandbox::new();
    let text = "driver\troute\thours\tnote\nAnn\tnorth\t2,5\t\nAnn\tsouth\t1\tnew\nbob\tSouth\t2\t\nBob\tnorth\t-\t\n";
    let plan = sandbox
        .pipe("cover cheapest --input pairs --format csv", text)
        .ended(0, "cost 4,5");
    assert_eq!(
        plan,
        "driver\troute\thours\tnote\nAnn\tnorth\t2,5\t\nbob\tSouth\t2\t\n"
    );
    for (text, count) in [
        ("Ann,a\nAnn,b\nBob,a\nBob,b\n", "2\n"),
        ("pupil,club\nAnn,a\nAnn,b\nBob,a\n", "1\n"),
        ("1 1 5\n1 2 3\n2 1 4\n2 2 4\n", "2\n"),
        (",who,what,cost\n0,Ann,a,1\n1,Ann,b,1\n", "2\n"),
    ] {
        assert_eq!(
            sandbox.pipe("cover count --input pairs", text).ok(),
            count,
            "{text}"
        );
    }
    for (text, said) in [
        ("Ann,a\nBob,b\n", "--header"),
        ("first,last,task,cost\nAnn,Lee,a,1\n", "--labels"),
        ("who,what,cost\nAnn,a,\nAnn,b,1\n", "2:7: expected a cost"),
        ("who,what,cost\nAnn,a,1\nTotal,,1\n", "--skip-rows Total"),
    ] {
        sandbox
            .pipe("cover count --input pairs", text)
            .ended(2, said);
    }
    let numbered = "i,j,c\n1,1,5\n1,2,3\n2,1,4\n2,2,4\n";
    assert_eq!(
        cost_as_advised("--input assignment", numbered, "list of pairs"),
        "7"
    );
}

#[test]
fn a_file_of_bounds_fits_its_problem() {
    let sandbox = Sandbox::new();
    let count = |bounds: &str, flags: &str| {
        sandbox.write("bounds", bounds);
        sandbox.pipe(
            &format!("cover count --bounds bounds {flags}"),
            "mon,tue\n1,0\n1,0\n1,1\n",
        )
    };
    assert_eq!(count("MON,2", "").ok(), "3\n");
    assert_eq!(count("day;least;most\nmon;2;2\ntue;0;1\n", "").ok(), "3\n");
    assert_eq!(count("day,min\nmon,3\n", "").ok(), "1\n");
    assert_eq!(count("mon,2\ntue,1\nTotal,3\n", "--at-least 1").ok(), "3\n");
    count("wed,2\n", "").ended(2, "bounds for `wed`, but no column");
    count("mon,2\nmon,3\n", "").ended(2, "bounds:2:1: there are bounds for `mon` twice");
    count("mon,3,2\n", "").ended(2, "bounds:1:7: the multiplicity 3:2");
    for heading in ["room,places", "min age,places"] {
        assert_eq!(
            count(&format!("day,teacher,{heading}\nmon,Ms Lee,3,2\n"), "").ok(),
            "3\n",
            "{heading}"
        );
    }
    assert_eq!(count("día,Mínimo\nmon,3\n", "").ok(), "1\n");
    count("Tag,Raum,Plätze\nmon,1,2\n", "").ended(2, "bounds:1:5: expected a row for each item");
    count("tue,1\nmon,-\n", "").ended(2, "bounds:2:5: expected a whole number");
}

#[test]
fn advice_stays_text_in_a_shell() {
    let text = ranks("ID $(date) 'n'", |at| (1001 + at).to_string());
    cheapest("--input assignment", &text).ended(2, r"--labels 'Who,ID $(date) '\''n'\'''");
}

#[test]
fn costs_that_do_not_fit_are_rounded_and_that_is_said() {
    for (flags, text) in [
        ("", "a\na |0.30000000000000004\na |2500\n"),
        ("--costs c", "c,a\n3.0000000000000004e-1,1\n2500.0,1\n"),
    ] {
        let best = cheapest(flags, text).ended(0, "rounded to 14 decimal places");
        assert_eq!(
            json_lines(&best)[0]["cost"].as_str().unwrap().parse(),
            Ok(0.3)
        );
    }
    assert_eq!(cost("", "a\na |1e-05\n"), "0.00001");
}

/// The earlier release took each of these in a way that is now refused or read otherwise.
#[test]
fn a_checkpoint_goes_on_as_it_was_read() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/stored/v3", ".");
    for (file, flags, count) in [
        ("totals.csv", "--input assignment --at-most 2", "24\n"),
        ("numbered.csv", "--labels 1,2", "2\n"),
        ("both.txt", "", "3\n"),
        ("noise.mps", "", "1\n"),
    ] {
        sandbox
            .run(&format!("cover count {file} {flags}"))
            .ended(2, "");
        let checkpoint = Path::new(file).with_extension("checkpoint");
        let resumed = sandbox.run(&format!(
            "cover count {file} {flags} --checkpoint {}",
            checkpoint.display()
        ));
        assert_eq!(resumed.ended(0, "as it was"), count, "{file}");
    }
}

#[test]
fn a_row_of_totals_in_a_matrix_is_asked_about_whatever_it_holds() {
    let offers = "who,cost,cook,wash\nAnn,3,x,\nBob,4,,x\nCy,9,x,x\n";
    let with_total = format!("{offers}Total,16,2,2\n");
    cheapest("--costs cost", &with_total).ended(2, "--skip-rows Total");
    assert_eq!(cost("--costs cost --skip-rows Total", &with_total), "7");
    let with_needs = format!("{offers}Needed,,2,1\n");
    assert_eq!(
        cost_as_advised("--costs cost", &with_needs, "the row `Needed`"),
        "12"
    );

    // A slip in another row is still shown where it is.
    let with_slip = with_total.replace("Bob,4,,x", "Bob,4,,z");
    assert!(cheapest("--costs cost", &with_slip).err.contains(":3:8:"));
}

#[test]
fn bounds_may_name_the_answers_of_a_forms_grid_without_its_question() {
    let sandbox = Sandbox::new();
    sandbox.write("seats.csv", "Trip,Seats\nZoo,1\nSea,2\n");
    let form =
        "Name,Rank the trips [Zoo],Rank the trips [Sea]\nAda,1st,2nd\nBen,1st,2nd\nCleo,2nd,1st\n";
    let command =
        "cover cheapest --input assignment --labels Name --bounds seats.csv --format json";
    assert_eq!(
        json_lines(&sandbox.pipe(command, form).ok())[0]["cost"],
        "4"
    );
}
