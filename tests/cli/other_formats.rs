//! MPS as solvers and modelling tools write it, packed files, and formats that are not read.

use crate::{Sandbox, json_lines};

/// One or two of three options: `a` for 1, `b` for 2, and `c` for 4.
const PICK: &str = "NAME pick\nROWS\n N cost\n G one\nCOLUMNS\n m 'MARKER' 'INTORG'\n a cost 1 one 1\n b cost 2 one 1\n c cost 4 one 1\n m 'MARKER' 'INTEND'\nRHS\n rhs one 1\nRANGES\n range one 1\nBOUNDS\n UP bound a 1\nENDATA\n";

#[test]
fn mps_is_read_as_highs_reads_it() {
    let sandbox = Sandbox::new();
    for (changes, cost) in [
        (&[("rhs one 1", "rhs one 1.0000000000000002")][..], "1"),
        (
            &[
                (" G one", " L one"),
                ("rhs one 1", "rhs one 2.2"),
                ("range one 1", "range one 1.2"),
            ],
            "1",
        ),
        (&[("bound a 1", "bound a 0.9999999999999999")], "1"),
        (&[("a cost 1 one 1", "a cost 3.0D+00 one 0.1d1")], "2.0"),
        (&[("NAME pick", "*SENSE:Maximize\nNAME pick")], "6"),
        (&[("NAME pick", "NAME pick\n  OBJSENSE\n  MAX")], "6"),
        (&[("NAME pick", "OBJSENSE MAX\nNAME pick")], "6"),
        (
            &[
                ("NAME pick", "$ a note\nNAME pick"),
                ("b cost 2 one 1", "b cost 2 one 1 $ dear"),
                (" G one", " G one $why"),
            ],
            "1",
        ),
        (&[(" a ", " $a ")], "1"),
        (
            &[("ENDATA", " UP bound spare 7\n BV bound other\nENDATA")],
            "1",
        ),
        (
            &[
                ("COLUMNS", " E held\nCOLUMNS\n constant cost 8 held 1"),
                ("RANGES", " rhs held 1\nRANGES"),
            ],
            "9",
        ),
    ] {
        let text = changes
            .iter()
            .fold(PICK.to_owned(), |text, (old, new)| text.replace(old, new));
        assert_eq!(
            json_lines(&sandbox.pipe("cover cheapest --format json", &text).ok())[0]["cost"],
            cost,
            "{text}"
        );
    }
}

#[test]
fn mps_that_solvers_differ_on_is_refused() {
    let sandbox = Sandbox::new();
    for (old, new, cause) in [
        (
            " b cost",
            " s 'MARKER' 'SOSORG'\n b cost",
            "8:2: the marker 'SOSORG'",
        ),
        (
            " b cost",
            " S1 s 'MARKER' 'SOSORG'\n b cost",
            "the marker 'SOSORG'",
        ),
        (
            "ENDATA",
            " UP other b 0\nENDATA",
            "17:2: `other` is a second set of BOUNDS",
        ),
        (
            " UP bound a 1",
            " FX bound a 0\n BV bound a",
            "17:2: `a` has such a bound already",
        ),
        ("rhs one 1", "rhs one 1.000001", "solvers differ"),
        (
            "NAME pick",
            "*SENSE:Maximize\nNAME pick\nOBJSENSE\n MIN",
            "the opposite sense",
        ),
        (
            "NAME pick",
            "NAME pick\nOBJNAME\n other",
            "put `other` first",
        ),
        (
            "NAME pick",
            "NAME pick\n MAX",
            "expected a section after NAME",
        ),
        (
            "a cost 1 one 1\n b cost 2 one 1",
            "a cost 1\n b cost 2 one 1\n a one 1",
            "keep its lines together",
        ),
    ] {
        sandbox
            .pipe("cover solve", PICK.replace(old, new))
            .ended(2, cause);
    }
}

#[test]
fn a_packed_file_must_be_whole() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/as-saved", ".");
    let mut bytes = std::fs::read(sandbox.path().join("packed.mps.gz")).unwrap();
    let checksum = bytes.len() - 6;
    bytes[checksum] ^= 1;
    sandbox.write("damaged.mps.gz", &bytes);
    sandbox
        .run("cover count damaged.mps.gz")
        .ended(2, "cannot read damaged.mps.gz");
    sandbox.pipe("cover count", &bytes).ended(2, "unpack it");
}

#[test]
fn formats_that_are_not_read_are_named() {
    let sandbox = Sandbox::new();
    for (text, name) in [
        (
            "\\* plan *\\\nMinimize\nOBJ: x + 2 y\nSubject To\nc: x + y >= 1\nEnd\n",
            "the LP format",
        ),
        (
            "/* plan */\nmax: 3x + 2y;\nc: x + y <= 1;\n",
            "the LP format",
        ),
        (
            "* #variable= 2 #constraint= 1\nmin: +1 x1 ;\n+1 x1 +1 x2 >= 1 ;\n",
            "OPB",
        ),
        ("c a note\np hs 3 2\n1 2\n2 3\n", "PACE's format"),
        ("9 3\n2 3 4\n1 3 5\n1 2 6\n", "Steiner triple"),
    ] {
        for flags in ["", "--input orlib", "--input mps"] {
            sandbox
                .pipe(&format!("cover solve {flags}"), text)
                .ended(2, name);
        }
    }
    assert_eq!(
        sandbox.pipe("cover count", "min max\nmin\nmax\n").ok(),
        "1\n"
    );
}

#[test]
fn text_with_bounds_is_no_matrix_though_its_options_look_like_comments() {
    let text = "1:2|00 1:2|01 2|#\n# 00\n# 01\n# 00 01\n";
    assert_eq!(Sandbox::new().pipe("cover count", text).ok(), "3\n");
}

#[test]
fn text_that_is_a_matrix_too_is_refused() {
    let sandbox = Sandbox::new();
    for text in [
        "1 x\n1 x\nx 1\n",
        "0 1\n0 1\n",
        "1\n1\n1\n",
        "true false\nfalse true\n",
    ] {
        sandbox.pipe("cover count", text).ended(2, "--input dlx if");
    }
    let count = |syntax| {
        sandbox
            .pipe(&format!("cover count --input {syntax}"), "1 x\n1 x\nx 1\n")
            .ok()
    };
    assert_eq!([count("dlx"), count("csv")], ["2\n", "3\n"]);
}

#[test]
fn opb_has_the_header_of_the_competition() {
    let opb = Sandbox::new()
        .pipe("cover export --format opb", "a 1:9|b\na 7|b |3\na |2\n")
        .ok();
    // The widest line is `-7 x1 >= -9`, whose numbers add up to 16.
    assert_eq!(
        opb.lines().next(),
        Some("* #variable= 2 #constraint= 3 #equal= 1 intsize= 5")
    );
}
