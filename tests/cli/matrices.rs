//! Matrices as pandas, NumPy and spreadsheets save them, with their labels and costs.

use serde_json::json;

use crate::{Sandbox, json_lines, sorted_lines};

const MENU: &str = "dish;soup;main;sweet;price\n\"set, small\";1;1;0;7,50\npie;0;1;1;6,25\nsoup;1;0;0;3\ntrifle;0;0;1;2,5\n=all;1;1;1;11\n";

/// The rows `110`, `001`, `100` and `011`, in many ways.
#[test]
fn every_form_gives_the_same_solutions() {
    let sandbox = Sandbox::new();
    for text in [
        "1,1,0\n0,0,1\n1,0,0\n0,1,1\n",
        ",0,1,2\n0,1,1,0\n1,0,0,1\n2,1,0,0\n3,0,1,1\n",
        ",10,20,30\n0,1,1,0\n1,0,0,1\n2,1,0,0\n3,0,1,1\n",
        "id,a,b,c\n7,1,1,0\n9,0,0,1\n12,1,0,0\n40,0,1,1\n",
        ";a;b;c\n0;1,0;1,0;0,0\n1;0,0;0,0;1,0\n2;1,0;0,0;0,0\n3;0,0;1,0;1,0\n",
        "a,b,c\nTrue,True,False\nFalse,False,True\nTrue,False,False\nFalse,True,True\n",
        "team,who,a,b,c\nred,ann,1,1,0\nred,bob,0,0,1\nblue,ann,1,0,0\nblue,cy,0,1,1\n",
        "a,b,c,who\n1,1,0,ann\n0,0,1,bob\n1,0,0,cy\n0,1,1,di\n",
        "who,\"a\nb\",c,d\n\"ann\nlee\",x,x,\nbob,,,x\ncy,x,,\ndi,,x,x\n",
        "# a b c\n1.0e+00 1.0e+00 0.0e+00\n0.0e+00 0.0e+00 1.0e+00\n1.0e+00 0.0e+00 0.0e+00\n0.0e+00 1.0e+00 1.0e+00\n",
    ] {
        let solutions = sandbox.pipe("cover solve --all --format json", text).ok();
        assert_eq!(
            sorted_lines(&solutions),
            [r#"{"options":[0,1]}"#, r#"{"options":[2,3]}"#],
            "{text}"
        );
    }
}

#[test]
fn edges_and_narrow_matrices_are_not_misread() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox
            .pipe("cover solve --input csv --format json", ",\n1,\n,1\n")
            .ok(),
        "{\"options\":[1,2]}\n"
    );
    assert_eq!(
        sandbox
            .pipe("cover count", "1.0 0.0\n0.0 1.0\n1.0 0.0\n0.0 1.0\n")
            .ok(),
        "4\n"
    );
    sandbox
        .pipe("cover count", "1,,\n,1,\n")
        .ended(2, "--labels");
    assert_eq!(
        sandbox.pipe("cover count --labels none", "1,,\n,1,\n").ok(),
        "0\n"
    );
    assert_eq!(
        sandbox.pipe("cover count --labels 3", "1,,\n,1,\n").ok(),
        "1\n"
    );
    assert_eq!(
        sandbox
            .pipe("cover count --header no", "0,1\n1,0\n1,0\n")
            .ok(),
        "2\n"
    );
    assert_eq!(
        sandbox
            .pipe("cover count --header yes", "0,1\n1,0\n1,0\n")
            .ok(),
        "0\n"
    );
    for (flags, text, count) in [
        ("", "option,0,1\n0,1,1\n1,1,0\n2,0,1\n", 2),
        ("", ",False,True\na,1,0\nb,0,1\nc,1,1\n", 2),
        ("", "   0  1\n0  1  0\n1  0  1\n2  1  1\n", 2),
        ("", "g,a,True,False\ng,b,False,True\nh,a,True,True\n", 2),
        ("", "ann,True\nbob,True\n", 2),
        ("", "ann,x,\nbob,,x\n", 1),
        ("", "1.0\n1.0\n1.0\n", 3),
        ("", "first,last,A,B\n#1,ann,1,0\n#2,bob,0,1\nc,cy,1,1\n", 2),
        (
            " --costs cost",
            "name,A,B,cost\n#1,1,0,2\n#2,0,1,3\nc,1,1,9\n",
            2,
        ),
        (" --costs cost", "# A B cost\n1 0 2\n0 1 3\n1 1 9\n", 2),
        (" --header yes", "#,A,B\n1,1,0\n2,0,1\n3,1,1\n", 2),
        (" --header yes", "# A B\n1 0\n0 1\n1 1\n", 2),
    ] {
        assert_eq!(
            sandbox.pipe(&format!("cover count{flags}"), text).ok(),
            format!("{count}\n"),
            "{text}"
        );
    }
    sandbox
        .pipe("cover count", "[[1 1 1]]\n")
        .ended(2, "printed array");
    sandbox
        .pipe("cover count", "p,A,B\n0,True,True\n1,True,False\n")
        .ended(2, "--labels p if");
    sandbox
        .pipe("cover count", "0,1\n1,0\n1,0\n")
        .ended(2, "--header yes");
    sandbox
        .pipe("cover count", "n,a,b\np,1,0\nq,0,1\nTotal,1,1\n")
        .ended(2, "--skip-rows Total");
    let names: Vec<String> = (0..2000).map(|item| format!("item{item}")).collect();
    assert_eq!(
        sandbox
            .pipe(
                "cover count",
                format!("{}\n{}\n", names.join(","), vec!["1"; 2000].join(","))
            )
            .ok(),
        "1\n"
    );
}

#[test]
fn costs_are_exact_and_shown_as_they_were_given() {
    let sandbox = Sandbox::new();
    sandbox.pipe("cover cheapest", MENU).ended(2, "--costs");
    assert_eq!(
        sandbox.pipe("cover cheapest --costs price", MENU).ok(),
        "| cost 9,25\npie;0;1;1;6,25\nsoup;1;0;0;3\n"
    );
    assert_eq!(
        json_lines(
            &sandbox
                .pipe("cover cheapest --costs 5 --format json", MENU)
                .ok()
        ),
        [json!({"options": [1, 2], "cost": "9.25", "proved": true, "bound": "9.25"})]
    );
    sandbox
        .pipe(
            "cover cheapest --costs price",
            MENU.replace(";3\n", ";3-\n"),
        )
        .ended(2, "expected a cost");
    sandbox
        .pipe("cover cheapest --costs cost", MENU)
        .ended(2, "no column is named `cost`");
}

#[test]
fn labels_name_options_and_rows_go_back_as_csv() {
    let sandbox = Sandbox::new();
    sandbox.write("menu.csv", MENU);
    let csv = |flags| {
        sandbox.shell(&format!(
            "dlx cover cheapest menu.csv --costs price --format csv {flags}"
        ))
    };
    assert_eq!(
        csv("--force 'set, small'").ended(0, "cost 10,00"),
        "dish;soup;main;sweet;price\nset, small;1;1;0;7,50\ntrifle;0;0;1;2,5\n"
    );
    assert_eq!(
        csv("--forbid pie,0").ok(),
        "dish;soup;main;sweet;price\n'=all;1;1;1;11\n"
    );
    csv("--force cake").ended(2, "no option is named `cake`");
    sandbox
        .run("cover solve examples/rota.dlx --format csv")
        .ended(2, "DLX text");

    let numbered = "id,a\n1,1\n2,1\n3,1\n";
    sandbox
        .pipe("cover solve --force 1", numbered)
        .ended(2, "write `number:1` or `label:1`");
    assert_eq!(
        sandbox.pipe("cover solve --force number:1", numbered).ok(),
        "2,1\n"
    );
    sandbox
        .pipe("cover count --labels 1", "n,1,2\np,1,1\n")
        .ended(2, "`number:1`");
    assert_eq!(
        sandbox
            .pipe("cover count --labels number:1", "n,1,2\np,1,1\n")
            .ok(),
        "1\n"
    );
    assert_eq!(
        sandbox.pipe("cover solve --force label:1", numbered).ok(),
        "1,1\n"
    );
    sandbox
        .pipe("cover solve --force ann", "who,a,b\nann,1,0\nann,0,1\n")
        .ended(2, "several");
}

#[test]
fn a_job_keeps_its_reading() {
    let sandbox = Sandbox::new();
    sandbox
        .pipe("cover split --costs price --jobs 1 --dir .", MENU)
        .ok();
    assert!(
        sandbox
            .run("cover cheapest 0001.job")
            .ok()
            .starts_with("| cost 9,25\n")
    );
    sandbox
        .run("cover count 0001.job --header no")
        .ended(2, "give --header");
}

/// `tests/stored/v1` has a job and a checkpoint of a matrix whose blank first row the first release skipped.
#[test]
fn stored_files_keep_the_reading_that_they_were_made_with() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/stored/v1", ".");
    sandbox.copy("tests/stored/v2", ".");
    assert_eq!(
        sandbox.run("cover solve blank-row.job --format json").ok(),
        "{\"options\":[0,1]}\n"
    );
    assert_eq!(
        sandbox.run("cover solve blank-row.csv --format json").ok(),
        "{\"options\":[1,2]}\n"
    );
    assert_eq!(
        sandbox
            .run("cover count blank-row.csv --checkpoint blank-row.checkpoint")
            .ended(0, "as it was"),
        "1\n"
    );
    assert!(
        sandbox
            .run("cover cheapest menu.job")
            .ok()
            .starts_with("| cost 9,25\n")
    );
    sandbox
        .run("cover count renumbered.job")
        .ended(2, "renumbered");

    // The second release dropped the row `# 2`, split a table of tabs on spaces, and garbled a name.
    assert_eq!(
        sandbox.run("cover count hashed.csv --costs cost").ok(),
        "3\n"
    );
    assert_eq!(
        sandbox.run("cover cheapest hashed.job --format csv").ok(),
        "bid,cost,am,pm\nC,4,0,1\nD,2,1,0\n"
    );
    assert_eq!(sandbox.run("cover merge hashed.result").ok(), "2\n");
    assert_eq!(
        [
            sandbox.run("cover count spaced.tsv").ok(),
            sandbox.run("cover count spaced.job").ok()
        ],
        ["2\n", "1\n"]
    );
    for stored in [
        "hashed.csv --costs cost --checkpoint hashed",
        "windows.dlx --checkpoint windows",
    ] {
        assert_eq!(
            sandbox
                .run(&format!("cover count {stored}.checkpoint"))
                .ended(0, "as it was"),
            "2\n"
        );
    }
    sandbox
        .run("cover split hashed.job --jobs 1 --dir again")
        .ok();
    assert_eq!(
        sandbox
            .run("cover solve again/0001.job --all --format json")
            .ok(),
        sandbox
            .run("cover solve hashed.job --all --format json")
            .ok()
    );
}

#[test]
fn labels_do_not_change_how_a_table_is_read() {
    let sandbox = Sandbox::new();
    let labels = [
        ["Ann 1", "Bob 0", "Cy X"],
        ["1 x 1 m", "2 x 1 m", "1 x 0 m"],
        ["#1", "#2", "#3"],
        ["A", "# 2", "C"],
    ];
    for ([a, b, c], separator) in labels
        .into_iter()
        .flat_map(|it| ["\t", ",", ";"].map(|sep| (it, sep)))
    {
        for (corner, gap) in [("who", ""), ("#", ""), ("who", ",")] {
            let text = format!(
                "{corner},Cost,am,{gap}pm\n{a},9,1,{gap}1\n# a note\n{b},3,1,{gap}0\n{c},4,0,{gap}1\n"
            );
            let best = sandbox
                .pipe(
                    "cover cheapest --costs cost --format json",
                    text.replace(',', separator),
                )
                .ok();
            assert_eq!(json_lines(&best)[0]["options"], json!([1, 2]), "{text}");
        }
        let narrow = format!("size,a\n{a},1\n{b},1\n{c},1\n").replace(',', separator);
        assert_eq!(
            sandbox.pipe("cover count --input csv", &narrow).ok(),
            "3\n",
            "{narrow}"
        );
    }
    sandbox.write("cells.tsv", "1 1\t1\t0\n2 0\t0\t1\n");
    assert_eq!(sandbox.run("cover count cells.tsv").ok(), "1\n");
    assert_eq!(
        sandbox.pipe("cover count", "1,1 1 0 0\n1,2 0 1 1\n").ok(),
        "1\n"
    );
    sandbox
        .pipe("cover count", "a,1:9|R1\n1,1\n")
        .ended(2, "1:3: the heading `1:9|R1`");
    assert_eq!(
        sandbox
            .pipe("cover count --header yes", "a,1:9|R1\n1,1\n")
            .ok(),
        "1\n"
    );
    assert_eq!(
        sandbox
            .pipe("cover solve", b"\x84Fu\xDF\x93\n\x84Fu\xDF\x93\n")
            .ok(),
        "„Fuß“\n"
    );
}
