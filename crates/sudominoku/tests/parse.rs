//! The puzzle file: what is tolerated, what is reported, and where reading recovers.

use dlx_solver::text::ReadError;
use sudominoku::render::{Picture, booklet};
use sudominoku::{Puzzle, parse};

const GOOD: &str = "2\n3 A1 7 A2\n5 I1 2 H1\nH5 A9 E5 F5 A7 H7 C7 G4 B3\n";

/// Each puzzle, or its fault as `line:column message`.
fn read(text: &str) -> Vec<Result<Puzzle, String>> {
    let worded = |error| match error {
        ReadError::Fault(span, fault) => format!("{}:{} {fault}", span.line, span.column),
        other => panic!("{other}"),
    };
    parse(text.as_bytes())
        .map(|puzzle| puzzle.map_err(worded))
        .collect()
}

#[test]
fn untidy_files_read_as_clean_ones() {
    let clean = format!("{GOOD}{GOOD}0\n");
    let variants = [
        clean.to_lowercase(),
        clean.replace('\n', " \r\n"),
        clean.replace(' ', "\t"),
        clean.replace(' ', ";").replace('\n', ";;;\n"),
        clean.replace(' ', "\u{A0}"),
        clean.replace('\n', " "),
        clean.replace(' ', "\n"),
        clean.replace('\n', "\n\n# a note\n"),
        format!(
            "\u{FEFF}My puzzles, 2024\n{GOOD}Puzzle 2\n{}",
            GOOD.trim_end()
        ),
        format!("{GOOD}0\n\u{FEFF}{GOOD}0\n"),
    ];
    let expected = read(&clean);
    assert_eq!(
        expected
            .iter()
            .flatten()
            .map(Puzzle::to_string)
            .collect::<String>(),
        GOOD.repeat(2).replace("5 I1 2 H1", "2 H1 5 I1")
    );
    for variant in &variants {
        assert_eq!(read(variant), expected, "{variant:?}");
    }
}

/// A space at the end of each line keeps a file from the reader's shortcut.
#[test]
fn the_shortcut_for_clean_puzzles_changes_nothing() {
    let clean = GOOD.repeat(3);
    let mut faults = 0;
    for at in GOOD.len()..clean.len() {
        for slip in ["", "0", "1", "3", ":", "A", "J", "a", " ", "\n", "#"] {
            let text = format!("{}{slip}{}", &clean[..at], &clean[at + 1..]);
            assert_eq!(read(&text), read(&text.replace('\n', " \n")), "{text:?}");
            faults += usize::from(read(&text).iter().any(Result::is_err));
        }
    }
    assert!(faults > 500, "{faults}");
}

#[test]
fn zero_before_places_is_a_puzzle_with_no_dominoes() {
    let puzzles = read("0\n0\nH5 A9 E5 F5 A7 H7 C7 G4 B3\n0\n");
    assert_eq!(
        puzzles
            .iter()
            .map(|puzzle| puzzle.as_ref().unwrap().dominoes().len())
            .collect::<Vec<_>>(),
        [0]
    );
}

#[test]
fn each_fault_is_placed_and_costs_no_other_puzzle() {
    let cases = [
        ("A2", "J2", "2:8 expected a place"),
        ("A2", "A10", "2:8 expected a place"),
        ("7 A2", "0 A2", "2:6 expected a digit"),
        ("7 A2", "3 A2", "2:6 there is no 3-3"),
        ("7 A2", "A2", "2:6 expected a digit"),
        (" A2", "", "2:6 the line ends here"),
        (" 7 A2", "", "2:3 the line ends here"),
        (" H1", "", "3:6 the line ends here"),
        ("I1 2 H1", "I5 2", "3:6 the line ends here"),
        (" 2 H1", "", "3:3 the line ends here"),
        ("A2", "B2", "2:8 A1 and B2 do not touch"),
        ("B3", "A1", "4:25 two pieces overlap at A1"),
        ("5 I1 2", "7 I1 3", "3:1 the 3-7 domino is used twice"),
        (
            "E5",
            "A5",
            "4:7 the givens clash: 3 is at both A1 and A5, in row A",
        ),
        (
            "2\n3",
            "3\n3",
            "1:1 this announces 3 dominoes, but 2 follow",
        ),
        (
            "2\n3",
            "1\n3",
            "1:1 this announces 1 dominoes, but 2 follow",
        ),
        ("2\n3", "two\n3", "2:1 expected the number of dominoes"),
        (
            " B3",
            "",
            "4:22 expected the places of the nine singles, but found 8",
        ),
        (
            " B3",
            " B3 B4",
            "4:28 expected the places of the nine singles, but found 10",
        ),
        (" B3", " 3", "4:25 expected a place"),
        (
            "5 I1 2 H1\nH5 A9 E5 F5 A7 H7 C7 G4 B3\n",
            "",
            "1:1 this announces 2 dominoes, but 1 follow",
        ),
        (GOOD, "0\nH5A9E5F5A7H7C7G4B3\n", "2:1 expected the number"),
        ("A7", "77", "4:13 expected a place"),
        ("H5 A9", "55 A9", "4:1 expected a place"),
        (
            "H5 A9 E5 F5 A7 H7 C7 G4 B3\n",
            "",
            "3:8 expected the places of the nine singles, but found 0",
        ),
    ];
    let good = read(GOOD).remove(0);
    for (from, to, message) in cases {
        let puzzles = read(&format!("{}{GOOD}0\n", GOOD.replacen(from, to, 1)));
        assert!(
            puzzles[0]
                .as_ref()
                .is_err_and(|fault| fault.starts_with(message)),
            "{to:?}: {:?}",
            puzzles[0]
        );
        assert_eq!(puzzles[1..], *std::slice::from_ref(&good), "{to:?}");
    }
}

#[test]
fn a_file_that_is_cut_off_or_empty_is_an_error() {
    for end in 1..GOOD.len() - 1 {
        let puzzles = read(&GOOD[..end]);
        assert!(
            puzzles.len() == 1 && puzzles[0].is_err(),
            "{:?}",
            &GOOD[..end]
        );
    }
    assert!(
        read(&GOOD[..14])[0]
            .as_ref()
            .unwrap_err()
            .contains("the file ends inside this puzzle")
    );
    assert!(["", "\n# nothing\n"].iter().all(|text| {
        read(text)[0]
            .as_ref()
            .unwrap_err()
            .contains("there is no puzzle")
    }));
}

#[test]
fn a_title_stays_text_in_every_picture() {
    let puzzle = read(GOOD).remove(0).unwrap();
    let title = "</title><script>&\"\u{1b}[2J";
    let picture = Picture::new(&puzzle).titled(title);
    let mut page = Vec::new();
    booklet(&mut page, title, &[picture]).unwrap();
    for markup in [picture.svg(), String::from_utf8(page).unwrap()] {
        assert!(
            markup.contains("&lt;/title&gt;&lt;script&gt;&amp;&quot; [2J")
                && !markup.contains("<script")
        );
    }
    assert!(picture.text(false).starts_with("</title><script>&\" [2J\n"));
}
