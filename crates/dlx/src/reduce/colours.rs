//! Options whose colours leave some item with no option: arc consistency.
//!
//! If every option of an item colours `x`, then an option that gives `x` a colour needs one of those with the same colour,
//! and has to agree with it on every other item. So it is compared with a few options, however many the item has.

use foldhash::HashMap;

use super::presolve::Pass;
use crate::propagate::{Constraints, Literal};
use crate::tuning::reduce::FEW_OPTIONS;

pub(super) fn find(
    Pass {
        constraints,
        state,
        found,
        work,
        ..
    }: &mut Pass<'_>,
    row: u32,
) {
    let Constraints {
        rows,
        columns,
        members,
        colours,
        users,
        ..
    } = constraints;
    let Some(&first) = members
        .get(row)
        .first()
        .filter(|_| rows[row as usize].lo > 0)
    else {
        return;
    };
    let item = |colour: u32| columns.get(colour).first().copied();
    let colour_of = |option: u32, coloured| {
        colours
            .get(option)
            .iter()
            .copied()
            .find(|&it| item(it) == Some(coloured))
    };
    let agree = |a: u32, b: u32| {
        colours.get(a).iter().all(|&own| {
            item(own)
                .and_then(|it| colour_of(b, it))
                .is_none_or(|its| its == own)
        })
    };
    let is_short = |option: &u32| colours.span(*option).len() <= FEW_OPTIONS;
    *work += 4 * members.span(row).len() as u64;
    if !members.get(row).iter().all(is_short) {
        return;
    }
    'items: for coloured in colours.get(first).iter().filter_map(|&colour| item(colour)) {
        let mut by_colour = HashMap::<u32, Vec<u32>>::default();
        for &member in members
            .get(row)
            .iter()
            .filter(|&&member| state.value(member) != Some(false))
        {
            *work += 60;
            let Some(colour) = colour_of(member, coloured) else {
                continue 'items;
            };
            by_colour.entry(colour).or_default().push(member);
        }
        for &colour in members
            .get(coloured)
            .iter()
            .filter(|&&it| it as usize >= colours.len())
        {
            let partners = by_colour.get(&colour).map_or(&[][..], Vec::as_slice);
            for &option in users
                .get(colour)
                .iter()
                .filter(|&it| state.value(*it).is_none() && is_short(it))
            {
                *work += 20;
                if partners.len() <= FEW_OPTIONS
                    && !partners
                        .iter()
                        .inspect(|_| *work += 40)
                        .any(|&it| agree(option, it))
                {
                    reached!("unsupported colour");
                    found.push(Literal::new(option, false));
                }
            }
        }
    }
}
