//! The DLX text format and matrices.

use dlx_solver::format::{self, Document, Fault};
use dlx_solver::text::{ReadError, TextError};
use dlx_solver::{BuildError, OptionId, Solve};

fn fault(result: Result<Document, ReadError<Fault>>) -> (usize, usize, Fault) {
    match result {
        Err(ReadError::Fault(span, fault)) => (span.line, span.column, fault),
        other => panic!("not a fault: {other:?}"),
    }
}

#[test]
fn text_gives_the_right_counts() {
    let cases = [
        ("a b\nb\na", 1),
        ("a\na\na\n", 2),
        ("a b\na\na\n", 0),
        ("a b |x\na x\nb x\nb\na\n", 3),
        ("a | x\na\nx\n", 1),
        ("a b | x\na x:r\nb x\nb x:r\n", 1),
        ("2|a\na\na\na\n", 3),
        ("1:2|a\na\na\na\n", 6),
        ("0:1|a\na\n", 2),
        ("a 0:2|b\na\n", 1),
        (
            "\u{FEFF}  | a comment\r\n\r\nпн\u{A0}火 | x\r\nпн x:a:b |1 |2\r\n火\tx:a:b",
            1,
        ),
    ];
    for (text, count) in cases {
        assert_eq!(
            format::read(text.as_bytes()).unwrap().problem().count(),
            count,
            "{text:?}"
        );
    }
}

#[test]
fn faults_have_their_line_and_column() {
    let long = format!("{}\n", "n".repeat(4097));
    let cases = [
        ("| nothing\n", 1, 1, Fault::Empty),
        ("é b é\n", 1, 5, Fault::DuplicateItem("é".into())),
        ("a | x | y\n", 1, 7, Fault::SecondSeparator),
        ("a b| x\n", 1, 3, Fault::Multiplicity),
        ("a | 2|x\n", 1, 5, Fault::SecondaryMultiplicity),
        (
            "3:2|a\n",
            1,
            1,
            Fault::Build(BuildError::Multiplicity { lo: 3, hi: 2 }),
        ),
        ("a:b\n", 1, 1, Fault::Name),
        (&long, 1, 1, Fault::Name),
        ("a b\n\nb a a\n", 3, 5, Fault::RepeatedItem("a".into())),
        ("# my file\na b\n", 2, 1, Fault::HashComment("a".into())),
        (
            "a b\n#first\na\n",
            2,
            1,
            Fault::HashComment("#first".into()),
        ),
        ("a b\nb a:r\n", 2, 3, Fault::ColouredPrimary("a".into())),
        ("a | x\na x:\n", 2, 3, Fault::Colour),
        ("a\na |1-\n", 2, 3, Fault::Cost),
        ("a\na |1.5e\n", 2, 3, Fault::Cost),
        ("a\na\na |2e19\n", 3, 1, Fault::Digits),
        ("a 1|b|-5\n", 1, 3, Fault::Penalty),
        ("a 1|b|:\n", 1, 3, Fault::Penalty),
        ("a 1|b|1:2:3\n", 1, 3, Fault::Penalty),
        ("a b|50\n", 1, 3, Fault::Multiplicity),
        (
            "a :0|b|5:\n",
            1,
            3,
            Fault::Build(BuildError::Multiplicity { lo: 0, hi: 0 }),
        ),
        ("a b\nb 0|a\n", 2, 3, Fault::Times),
        ("a b\nb 4294967296|a\n", 2, 3, Fault::Times),
        ("a b\nb 1.5|a\n", 2, 3, Fault::Times),
        ("a b\na 2|a\n", 2, 3, Fault::RepeatedItem("a".into())),
        ("a | x\na 2|x\n", 2, 3, Fault::SecondaryAmount("x".into())),
        ("a\na |18446744073709551615 |1\n", 2, 25, Fault::Cost),
    ];
    for (text, line, column, expected) in cases {
        assert_eq!(
            fault(format::read(text.as_bytes())),
            (line, column, expected),
            "{text:.40?}"
        );
    }
    assert_eq!(
        fault(format::read(&b"monday tuesday\nMondya\n"[..]))
            .2
            .to_string(),
        "unknown item `Mondya`; did you mean `monday`?"
    );
}

#[test]
fn what_is_not_text_is_refused_without_reading_it_all() {
    assert!(matches!(
        format::read(std::io::BufReader::new(std::io::repeat(0))),
        Err(ReadError::Text(TextError::Binary(1)))
    ));
    assert!(matches!(
        format::read(&b"a\n\xFF\n"[..]),
        Err(ReadError::Text(TextError::NotUtf8(2)))
    ));
}

#[test]
fn what_is_written_reads_back_the_same() {
    let text = "a 2|b 0:3|c | x y\na x:0 y |7\nb c x:1\nb\n";
    let document = format::read(text.as_bytes()).unwrap();
    let mut written = Vec::new();
    format::write(&mut written, document.problem(), |item| {
        document.item_name(item).to_owned()
    })
    .unwrap();
    assert_eq!(String::from_utf8(written).unwrap(), text);
    assert_eq!(
        (
            document.problem().cost(OptionId::new(0)),
            document.option_line(OptionId::new(2))
        ),
        (7, 4)
    );
    assert!(format::write(Vec::new(), document.problem(), |_| "same".to_owned()).is_err());
}

#[test]
fn matrices_as_people_save_them() {
    let cases = [
        ("1,1,0\n0,0,1\n1,0,0\n", "c1"),
        ("a,b,c\n1,1,0\n0,0,1\n1,0,0\n", "a"),
        ("x,y,z\n1,1,0\n0,0,1\n1,0,0\n", "x"),
        ("one,1,1,0\ntwo,0,0,1\nsix,1,0,0\n", "c1"),
        (
            "name;\"a;a\";b;c;;\nr;x;x;;;\n;;;;;\ns;;;x;;\nt;x;;;;\n",
            "a;a",
        ),
        ("name,a,b,c\n#1,1,1,0\n# a note\n#2,0,0,1\nz,1,0,0\n", "a"),
        ("name,2021,2022,2023\nw,1,1,0\nx,0,0,1\ny,1,0,0\n", "2021"),
        ("a,b,c\n1,1,1,0\n2,0,0,1\n3,1,0,0\n", "a"),
        (",0,1,2\n0,1,1,0\n1,0,0,1\n2,1,0,0\n", "0"),
        ("0,1,2\n1,1,0\n0,0,1\n1,0,0\n", "0"),
        (
            "A title,,\n\na,b,c\nTRUE,TRUE,FALSE\nFALSE,FALSE,TRUE\nTRUE,FALSE,FALSE\n",
            "a",
        ),
        (
            "# numpy\n1.0e+00 1.0e+00 0.0e+00\n0.0e+00 0.0e+00 1.0e+00\n1.0e+00 0.0e+00 0.0e+00\n",
            "c1",
        ),
        (
            "\"V1\" \"V2\" \"V3\"\n\"1\" 1 1 0\n\"2\" 0 0 1\n\"3\" 1 0 0\n",
            "V1",
        ),
    ];
    for (text, first_name) in cases {
        let document = format::read_matrix(text.as_bytes()).unwrap();
        let problem = document.problem();
        let rows: Vec<Vec<usize>> = problem
            .options()
            .map(|option| {
                problem
                    .entries(option)
                    .map(|entry| entry.item.index())
                    .collect()
            })
            .collect();
        assert_eq!(
            (problem.item_count(), rows),
            (3, vec![vec![0, 1], vec![2], vec![0]]),
            "{text:?}"
        );
        assert_eq!(
            document.item_name(problem.items().next().unwrap()),
            first_name
        );
    }
    let two_rows = format::read_matrix(&b"id,a,b\n0,1,1\n1,0,1\n"[..]).unwrap();
    assert_eq!(
        (two_rows.problem().item_count(), two_rows.problem().count()),
        (2, 1.into())
    );
}

#[test]
fn a_slip_in_a_matrix_is_not_taken_for_a_header_or_a_label() {
    for (text, line, column) in [
        ("1,0,2\n0,1,0\n", 1, 5),
        ("1,0,O\n0,1,0\n", 1, 5),
        ("1,0\nl,1\n0,1\n", 2, 1),
        ("a,b\n1,yes\n", 2, 3),
        ("1,0\n#N/A,1\n0,1\n", 2, 1),
        ("a,b\n0,1\n1,0\n2,1\n", 4, 1),
    ] {
        assert_eq!(
            fault(format::read_matrix(text.as_bytes())),
            (line, column, Fault::Cell),
            "{text:?}"
        );
    }
    assert!(matches!(
        fault(format::read_matrix(&b"1,0,1\n0,1\n"[..])),
        (
            2,
            1,
            Fault::RowLength {
                found: 2,
                expected: 3,
                ..
            }
        )
    ));
}
