//! Options whose colours leave some item with no option: arc consistency.
//!
//! If every option of an item colours `x`, then an option that gives `x` a colour needs one of those with the same colour,
//! and has to agree with it on every other item. So it is compared with a few options, however many the item has.

use foldhash::HashMap;

use super::presolve::RuleContext;
use crate::propagate::{Constraints, Literal};
use crate::tuning::reduce::FEW_OPTIONS;

/// The work for each option of the row: of counting its colours, and of filing it under one.
const WORK_OF_COUNTING: u64 = 4;
const WORK_OF_FILING: u64 = 60;
/// The work of taking up an option that needs support, and of comparing it with one that might give it.
const WORK_PER_OPTION: u64 = 20;
const WORK_PER_COMPARISON: u64 = 40;

/// Options, by the variable of the colour that they give to one item.
type ByColour = HashMap<u32, Vec<u32>>;

/// Rules out the options that agree with no option of this row.
pub(super) fn find(context: &mut RuleContext<'_>, row: u32) {
    let constraints = context.constraints;
    let members = constraints.members.get(row);
    if members.is_empty() || constraints.rows[row as usize].lo == 0 {
        return;
    }
    context.work += WORK_OF_COUNTING * members.len() as u64;
    if !members
        .iter()
        .all(|&member| has_few_colours(constraints, member))
    {
        return;
    }

    // An item that they all colour is one that the first colours.
    for &colour in constraints.colours.get(members[0]) {
        if let Some(coloured) = row_of(constraints, colour)
            && let Some(supports) = by_colour(context, members, coloured)
        {
            rule_out_unsupported(context, coloured, &supports);
        }
    }
}

/// The live options among these, by the colour that they give to a row. `None` if one gives it none.
fn by_colour(context: &mut RuleContext<'_>, options: &[u32], coloured: u32) -> Option<ByColour> {
    let mut by_colour = ByColour::default();
    for &option in options {
        if context.state.value(option) != Some(false) {
            context.work += WORK_OF_FILING;
            let colour = colour_of(context.constraints, option, coloured)?;
            by_colour.entry(colour).or_default().push(option);
        }
    }
    Some(by_colour)
}

/// Rules out each option that colours a row, and agrees with none of the `supports` of that colour.
fn rule_out_unsupported(context: &mut RuleContext<'_>, coloured: u32, supports: &ByColour) {
    let constraints = context.constraints;
    for &variable in constraints.members.get(coloured) {
        let is_colour = variable as usize >= constraints.colours.len();
        if !is_colour {
            continue;
        }
        let partners = supports.get(&variable).map_or(&[][..], Vec::as_slice);
        for &option in constraints.users.get(variable) {
            if context.state.value(option).is_some() || !has_few_colours(constraints, option) {
                continue;
            }
            context.work += WORK_PER_OPTION;
            if partners.len() <= FEW_OPTIONS && !agrees_with_any(context, option, partners) {
                reached!("unsupported colour");
                context.found.push(Literal::new(option, false));
            }
        }
    }
}

fn agrees_with_any(context: &mut RuleContext<'_>, option: u32, partners: &[u32]) -> bool {
    for &partner in partners {
        context.work += WORK_PER_COMPARISON;
        if agree(context.constraints, option, partner) {
            return true;
        }
    }
    false
}

/// Whether two options give the same colour to each row that they both colour.
fn agree(constraints: &Constraints, a: u32, b: u32) -> bool {
    constraints.colours.get(a).iter().all(|&colour_of_a| {
        let row = row_of(constraints, colour_of_a);
        let colour_of_b = row.and_then(|row| colour_of(constraints, b, row));
        colour_of_b.is_none_or(|colour| colour == colour_of_a)
    })
}

fn has_few_colours(constraints: &Constraints, option: u32) -> bool {
    constraints.colours.span(option).len() <= FEW_OPTIONS
}

/// The row of a colour's item, if that has one.
fn row_of(constraints: &Constraints, colour: u32) -> Option<u32> {
    constraints.columns.get(colour).first().copied()
}

/// The colour that an option gives to a row.
fn colour_of(constraints: &Constraints, option: u32, row: u32) -> Option<u32> {
    let mut colours = constraints.colours.get(option).iter().copied();
    colours.find(|&colour| row_of(constraints, colour) == Some(row))
}
