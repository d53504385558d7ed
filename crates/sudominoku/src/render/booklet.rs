//! A booklet to print: one HTML file that needs no other.

use std::io::{self, Write};

use super::{Picture, escaped};

const PUZZLES_A_PAGE: usize = 4;
const ANSWERS_A_PAGE: usize = 9;

/// The sizes fit both A4 and US Letter.
const STYLE: &str = "
@page { margin: 14mm }
body { font-family: Helvetica, Arial, sans-serif; color: #111; background: #fff; max-width: 180mm; margin: 0 auto }
section { display: grid; grid-template-columns: repeat(2, 1fr); gap: 5mm 8mm }
section.answers { grid-template-columns: repeat(3, 1fr) }
section + section { break-before: page }
header { grid-column: 1 / -1; border-bottom: 2px solid #111; padding-bottom: 2mm; min-width: 0 }
h1 { font: bold 20pt Georgia, serif; margin: 0; overflow-wrap: anywhere }
header p { font: 9.5pt/1.3 Georgia, serif; margin: 1.5mm 0 0 }
figure { margin: 0; break-inside: avoid; min-width: 0 }
figcaption { font-weight: bold; font-size: 11pt; margin: 0 0 1mm 5.5% }
.answers figcaption { font-size: 9pt }
svg { width: 100%; height: auto; display: block }
ul { display: grid; grid-template-columns: repeat(12, 1fr); gap: 1mm; margin: 1.5mm 1% 0 5.5%; padding: 0; list-style: none }
li { font-size: 6.5pt; text-align: center; border: .5pt solid #777; border-radius: 1mm; padding: .3mm 0; white-space: nowrap }
@media screen { section { padding: 8mm 4mm } }
";

const RULES: &str = "Cover the empty cells with the dominoes listed under the grid, each once, across or down and \
    either way round, so that every row, column and box holds the digits 1 to 9. Dominoes may cross the lines of the boxes.";

/// Writes a booklet with four puzzles to a page, and at the back the answers of those pictures that
/// are [`solved`](Picture::solved). A picture's title is its caption.
///
/// # Errors
/// If writing fails.
pub fn booklet(mut out: impl Write, title: &str, pictures: &[Picture<'_>]) -> io::Result<()> {
    let title = escaped(title);
    writeln!(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">"
    )?;
    writeln!(
        out,
        "<meta name=\"viewport\" content=\"width=device-width\">\n<title>{title}</title>\n<style>{STYLE}</style>\n</head>\n<body>"
    )?;

    for page in pictures.chunks(PUZZLES_A_PAGE) {
        writeln!(
            out,
            "<section>\n<header><h1>{title}</h1><p>{RULES}</p></header>"
        )?;
        for picture in page {
            let unused = picture.puzzle.unused_pairs();
            let list: String = unused.map(|pair| format!("<li>{pair}</li>")).collect();
            let unsolved = Picture {
                solution: None,
                ..*picture
            };
            figure(&mut out, unsolved, &format!("<ul>{list}</ul>"))?;
        }
        writeln!(out, "</section>")?;
    }

    let solved: Vec<_> = pictures
        .iter()
        .filter(|picture| picture.solution.is_some())
        .collect();
    for page in solved.chunks(ANSWERS_A_PAGE) {
        writeln!(
            out,
            "<section class=\"answers\">\n<header><h1>Answers</h1></header>"
        )?;
        for &&picture in page {
            figure(&mut out, picture, "")?;
        }
        writeln!(out, "</section>")?;
    }
    writeln!(out, "</body>\n</html>")
}

/// Writes a picture with its title as a caption, and some HTML below it.
fn figure(out: &mut impl Write, picture: Picture<'_>, below: &str) -> io::Result<()> {
    let caption = escaped(picture.title.unwrap_or(""));
    let untitled = Picture {
        title: None,
        ..picture
    };
    let drawing = untitled.svg();
    writeln!(
        out,
        "<figure><figcaption>{caption}</figcaption>\n{drawing}{below}</figure>"
    )
}
