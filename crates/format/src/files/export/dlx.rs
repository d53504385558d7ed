//! A problem as DLX text, with what is forced and forbidden built in.
//!
//! A forced option gets a primary item of its own. One that is forbidden or empty gets just a secondary item, and so is never chosen.

use std::io::{self, Write};

use foldhash::HashSet;

use super::Export;
use crate::files::write::write_in;
use dlx_links::{BuildError, Builder, Entry};

pub(super) fn write(out: &mut dyn Write, export: &Export<'_>) -> io::Result<()> {
    let refusal = |cause: String| io::Error::new(io::ErrorKind::InvalidInput, cause);
    if export.is_maximised {
        return Err(refusal("the greatest value is wanted".to_owned()));
    }
    // A file that opens with two slashes has comments that start so.
    if let Some(name) = export.names.iter().find(|name| name.starts_with("//")) {
        return Err(refusal(format!("the name {name:?} could start a comment")));
    }

    let mut names = export.names.clone();
    let builder = with_assumptions(export, &mut names).map_err(io::Error::other)?;
    write_in(out, builder.problem(), &names, export.decimals())
}

/// A copy of the problem in which further items enforce the assumptions. Their names are added to `names`.
fn with_assumptions(export: &Export<'_>, names: &mut Vec<String>) -> Result<Builder, BuildError> {
    let problem = export.problem;
    let assumptions = &export.assumptions;
    let taken = HashSet::from_iter(&export.names);
    let unused_name = |mut name: String| {
        while taken.contains(&name) {
            name.push('+');
        }
        name
    };

    let mut builder = Builder::new();
    for item in problem.items() {
        match problem.bounds(item) {
            Some(bounds) => builder.primary_with(bounds)?,
            None => builder.secondary(),
        };
    }

    let mut never = None;
    for option in problem.options() {
        let mut entries = Vec::from_iter(problem.entries(option));
        if entries.is_empty() || assumptions.forbidden().binary_search(&option).is_ok() {
            let item = match never {
                Some(item) => item,
                None => {
                    names.push(unused_name("never".to_owned()));
                    builder.secondary()
                }
            };
            never = Some(item);
            entries = vec![Entry::from(item)];
        } else if assumptions.forced().binary_search(&option).is_ok() {
            names.push(unused_name(format!("f{option}")));
            entries.push(builder.primary().into());
        }
        let copy = builder.option(entries)?;
        builder.set_signed_cost(copy, problem.signed_cost(option))?;
    }
    builder.set_constant_cost(problem.constant)?;
    Ok(builder)
}
