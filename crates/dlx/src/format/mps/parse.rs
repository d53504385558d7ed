//! The sections of an MPS file, in free form: white space parts the fields, so names have none.

use std::io::BufRead;

use foldhash::HashSet;
use indexmap::IndexMap;

use crate::format::decimal::Decimal;
use crate::format::fault::Fault;
use crate::text::{Lines, ReadError};

type Named<T> = IndexMap<Box<str>, T, foldhash::fast::RandomState>;
/// What is wrong, and the field that it is wrong with.
type Found<'a> = (&'a str, String);

#[derive(Default)]
pub(super) struct Program {
    pub rows: Named<Row>,
    pub columns: Named<Column>,
    pub constant: Option<Decimal>,
    pub is_maximising: bool,
    /// PuLP gives the sense in a comment.
    pub hints_at_maximum: bool,
}

pub(super) struct Row {
    pub line: usize,
    /// `E`, `L` or `G`.
    kind: u8,
    side: Option<f64>,
    width: Option<f64>,
    /// Columns, with coefficients that are not 0.
    pub terms: Vec<(usize, f64)>,
}

impl Row {
    pub fn range(&self) -> [f64; 2] {
        let side = self.side.unwrap_or(0.0);
        let width = self.width.unwrap_or(if self.kind == b'E' { 0.0 } else { f64::INFINITY });
        if self.kind == b'L' || self.kind == b'E' && width < 0.0 {
            [side - width.abs(), side]
        } else {
            [side, side + width.abs()]
        }
    }
}

pub(super) struct Column {
    /// That of its latest bound, or else of its first entry.
    pub line: usize,
    pub is_integer: bool,
    pub lo: f64,
    /// An integer is binary until it is given a bound.
    pub hi: Option<f64>,
    pub cost: Option<Decimal>,
}

impl Column {
    /// The least and the greatest whole number that it can be.
    pub fn values(&self) -> [f64; 2] {
        [self.lo.ceil(), self.hi.unwrap_or(if self.is_integer { 1.0 } else { f64::INFINITY }).floor()]
    }

    pub fn is_binary(&self) -> bool {
        let [lo, hi] = self.values();
        (self.is_integer || self.hi == Some(self.lo)) && 0.0 <= lo && lo <= hi && hi <= 1.0
    }
}

#[derive(Default)]
struct Parser {
    program: Program,
    section: String,
    /// The rows of kind `N`, and the one of them that is the objective.
    free: HashSet<Box<str>>,
    objective: Option<Box<str>>,
    is_integer: bool,
    entries: HashSet<(usize, usize)>,
}

pub(super) fn parse(reader: impl BufRead) -> Result<Program, ReadError<Fault>> {
    let (mut lines, mut parser) = (Lines::new(reader), Parser::default());
    while parser.section != "ENDATA" {
        if !lines.advance()? {
            return Err(lines.fault("", Fault::Mps("the file ends before its ENDATA".to_owned())));
        }
        let (text, fields) = (lines.text(), Vec::from_iter(lines.text().split_whitespace()));
        parser.program.hints_at_maximum |= text.starts_with("*SENSE:Max");
        if !text.starts_with('*') && !fields.is_empty() {
            let parsed = parser.line(text, &fields, lines.number());
            parsed.map_err(|(field, cause)| lines.fault(field, Fault::Mps(cause)))?;
        }
    }
    Ok(parser.program)
}

fn number<T: std::str::FromStr>(field: &str) -> Result<T, Found<'_>> {
    field
        .parse()
        .ok()
        .filter(|_| !field.to_lowercase().contains("nan"))
        .ok_or((field, "expected a number".to_owned()))
}

fn once<'a, T>(place: &mut Option<T>, value: T, field: &'a str) -> Result<(), Found<'a>> {
    place.replace(value).map_or(Ok(()), |_| Err((field, format!("`{field}` has a value here already"))))
}

impl Parser {
    fn line<'a>(&mut self, text: &'a str, mut fields: &[&'a str], line: usize) -> Result<(), Found<'a>> {
        const SECTIONS: [&str; 9] =
            ["NAME", "OBJSENSE", "OBJNAME", "ROWS", "COLUMNS", "RHS", "RANGES", "BOUNDS", "ENDATA"];
        let word = fields[0].to_uppercase();
        let is_section =
            !text.starts_with(char::is_whitespace) && (fields.len() == 1 || SECTIONS[..3].contains(&&*word));
        if is_section && SECTIONS.contains(&&*word) {
            (self.section, fields) = (word, &fields[1..]);
        } else if is_section && self.section != "OBJSENSE" || self.section.is_empty() {
            return Err((
                fields[0],
                format!("expected a section of a linear program in MPS: {}", SECTIONS.join(", ")),
            ));
        }
        match (&*self.section, fields) {
            (_, []) | ("NAME", _) => {}
            ("OBJSENSE", [sense]) if ["MIN", "MAX"].iter().any(|it| sense.to_uppercase().starts_with(it)) => {
                self.program.is_maximising = sense.to_uppercase().starts_with("MAX");
            }
            ("OBJSENSE", _) => return Err((fields[0], "expected MIN or MAX".to_owned())),
            ("OBJNAME", &[name]) => self.objective = Some(name.into()),
            ("ROWS", &[kind, name]) => self.row(kind, name, line)?,
            ("COLUMNS", [_, "'MARKER'", kind]) => self.is_integer = *kind == "'INTORG'",
            ("COLUMNS", [column, pairs @ ..]) if matches!(pairs.len(), 2 | 4) => {
                pairs.chunks(2).try_for_each(|pair| self.entry(column, pair[0], pair[1], line))?;
            }
            // The name of the set may be left out.
            ("RHS" | "RANGES", _) if (2..=5).contains(&fields.len()) => {
                fields[fields.len() % 2..].chunks(2).try_for_each(|pair| self.side(pair[0], pair[1]))?;
            }
            ("BOUNDS", [kind, rest @ ..]) if (1..=3).contains(&rest.len()) => self.bound(kind, rest, line)?,
            (section, _) => {
                return Err((
                    text.trim(),
                    format!(
                        "{} fields do not make a line of {section}, and a name cannot have a space",
                        fields.len()
                    ),
                ));
            }
        }
        Ok(())
    }

    fn row<'a>(&mut self, kind: &'a str, name: &'a str, line: usize) -> Result<(), Found<'a>> {
        if self.free.contains(name) || self.program.rows.contains_key(name) {
            return Err((name, format!("the row `{name}` is named twice")));
        }
        match *kind.to_uppercase().as_bytes() {
            [b'N'] => {
                self.free.insert(name.into());
                self.objective.get_or_insert(name.into());
            }
            [kind @ (b'E' | b'L' | b'G')] => {
                self.program
                    .rows
                    .insert(name.into(), Row { line, kind, side: None, width: None, terms: Vec::new() });
            }
            _ => return Err((kind, "expected a kind of row: N, E, L or G".to_owned())),
        }
        Ok(())
    }

    /// Its place, unless it is of kind `N`.
    fn find_row<'a>(&self, name: &'a str) -> Result<Option<usize>, Found<'a>> {
        let at = self.program.rows.get_index_of(name);
        if at.is_some() || self.free.contains(name) {
            Ok(at)
        } else {
            Err((name, format!("there is no row `{name}`")))
        }
    }

    fn entry<'a>(
        &mut self,
        column: &str,
        row: &'a str,
        value: &'a str,
        line: usize,
    ) -> Result<(), Found<'a>> {
        let (place, Program { rows, columns, .. }) = (self.find_row(row)?, &mut self.program);
        let fresh = Column { line, is_integer: self.is_integer, lo: 0.0, hi: None, cost: None };
        let at = columns.get_index_of(column).unwrap_or_else(|| columns.insert_full(column.into(), fresh).0);
        match (place, number::<f64>(value)?) {
            (None, _) if self.objective.as_deref() == Some(row) => {
                once(&mut columns[at].cost, number(value)?, row)?
            }
            (Some(place), _) if !self.entries.insert((place, at)) => {
                return Err((row, format!("`{column}` is in `{row}` twice")));
            }
            (Some(place), coefficient) if coefficient != 0.0 => rows[place].terms.push((at, coefficient)),
            _ => {}
        }
        Ok(())
    }

    fn side<'a>(&mut self, row: &'a str, value: &'a str) -> Result<(), Found<'a>> {
        match (self.find_row(row)?, self.section == "RHS") {
            (Some(at), true) => once(&mut self.program.rows[at].side, number(value)?, row),
            (Some(at), false) => once(&mut self.program.rows[at].width, number(value)?, row),
            (None, true) if self.objective.as_deref() == Some(row) => {
                once(&mut self.program.constant, number::<Decimal>(value)?.negated(), row)
            }
            (None, _) => Ok(()),
        }
    }

    fn bound<'a>(&mut self, kind: &'a str, rest: &[&'a str], line: usize) -> Result<(), Found<'a>> {
        let (upper, columns) = (kind.to_uppercase(), &mut self.program.columns);
        let has_value = ["UP", "LO", "FX", "UI", "LI"].contains(&&*upper);
        let (name, value) = match *rest {
            [.., name, value] if has_value => (name, number(value)?),
            _ if has_value => return Err((kind, "expected a variable and its bound after this".to_owned())),
            [_, name, ..] if columns.contains_key(name) || !columns.contains_key(rest[0]) => (name, 0.0),
            _ => (rest[0], 0.0),
        };
        let column = columns.get_mut(name).ok_or((name, format!("there is no variable `{name}`")))?;
        let (lo, hi, open) = (column.lo, column.hi.unwrap_or(f64::INFINITY), f64::INFINITY);
        let (lo, hi) = match &*upper {
            "UP" | "UI" => (lo, value),
            "LO" | "LI" => (value, hi),
            "FX" => (value, value),
            "BV" => (0.0, 1.0),
            "MI" => (-open, hi),
            "PL" => (lo, open),
            "FR" => (-open, open),
            _ => {
                return Err((
                    kind,
                    format!("the variable `{name}` has a bound of this kind: expected only binary ones"),
                ));
            }
        };
        (column.line, column.lo, column.hi) = (line, lo, Some(hi));
        column.is_integer |= ["BV", "UI", "LI"].contains(&&*upper);
        Ok(())
    }
}
