//! A problem as MPS, for integer solvers. The constraints are the rows `r1`, `r2` and so on, and the variables are `x1`, `x2` and so on.

use std::io::{self, Write};

use super::Export;
use crate::linear::{Constraint, Linear, Variable};

pub(super) fn write(out: &mut dyn Write, export: &Export<'_>) -> io::Result<()> {
    let is_binary = false;
    let linear = Linear::new(
        export.problem,
        &export.assumptions,
        export.is_maximised,
        is_binary,
    );

    let of_items = &linear.constraints[..export.names.len()];
    for (constraint, row) in of_items.iter().zip(1_usize..) {
        writeln!(out, "* r{row}: {}", export.comment_on(constraint))?;
    }
    writeln!(out, "NAME          cover")?;
    if export.is_maximised {
        writeln!(out, "OBJSENSE\n    MAX")?;
    }
    write_rows(out, &linear.constraints)?;
    write_columns(out, export, &linear)?;
    write_right_hand_sides(out, export, &linear.constraints)?;
    write_ranges(out, &linear.constraints)?;
    write_bounds(out, &linear.variables)?;
    writeln!(out, "ENDATA")
}

fn write_rows(out: &mut dyn Write, constraints: &[Constraint]) -> io::Result<()> {
    writeln!(out, "ROWS\n N  cost")?;
    for (constraint, row) in constraints.iter().zip(1_usize..) {
        let kind = match constraint.hi {
            None => 'G',
            Some(hi) if hi == constraint.lo => 'E',
            Some(_) => 'L',
        };
        writeln!(out, " {kind}  r{row}")?;
    }
    Ok(())
}

/// MPS lists the coefficients by variable, so this transposes the constraints.
fn write_columns(out: &mut dyn Write, export: &Export<'_>, linear: &Linear) -> io::Result<()> {
    let mut columns = vec![Vec::new(); linear.variables.len()];
    for (constraint, row) in linear.constraints.iter().zip(1_usize..) {
        for &(variable, coefficient) in &constraint.terms {
            columns[variable].push((row, coefficient));
        }
    }

    writeln!(out, "COLUMNS")?;
    writeln!(out, "    marker    'MARKER'                 'INTORG'")?;
    for ((variable, column), x) in linear.variables.iter().zip(columns).zip(1..) {
        let cost = export.decimals().show(variable.cost);
        writeln!(out, "    x{x:<7}  cost      {cost}")?;
        for (row, coefficient) in column {
            writeln!(out, "    x{x:<7}  r{row:<7}  {coefficient}")?;
        }
    }
    writeln!(out, "    marker    'MARKER'                 'INTEND'")
}

fn write_right_hand_sides(
    out: &mut dyn Write,
    export: &Export<'_>,
    constraints: &[Constraint],
) -> io::Result<()> {
    writeln!(out, "RHS")?;
    // The right-hand side of the objective is its constant, negated.
    if export.problem.constant != 0 {
        let side = export.decimals().show(-export.problem.constant);
        writeln!(out, "    rhs       cost      {side}")?;
    }
    for (constraint, row) in constraints.iter().zip(1_usize..) {
        let side = constraint.hi.unwrap_or(constraint.lo);
        writeln!(out, "    rhs       r{row:<7}  {side}")?;
    }
    Ok(())
}

/// A row with an upper bound has no lower one unless it has a range. For a lower bound of 0, that matters only where the sum can be
/// negative, so no range is written.
fn write_ranges(out: &mut dyn Write, constraints: &[Constraint]) -> io::Result<()> {
    let mut has_heading = false;
    for (&Constraint { lo, hi, .. }, row) in constraints.iter().zip(1_usize..) {
        if let Some(hi) = hi
            && 0 < lo
            && lo < hi
        {
            if !has_heading {
                writeln!(out, "RANGES")?;
                has_heading = true;
            }
            writeln!(out, "    range     r{row:<7}  {}", hi - lo)?;
        }
    }
    Ok(())
}

fn write_bounds(out: &mut dyn Write, variables: &[Variable]) -> io::Result<()> {
    writeln!(out, "BOUNDS")?;
    for (Variable { lo, hi, .. }, x) in variables.iter().zip(1..) {
        let kind = if lo == hi { "FX" } else { "UP" };
        writeln!(out, " {kind} bound     x{x:<7}  {hi}")?;
    }
    Ok(())
}
