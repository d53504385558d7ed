//! Small plans whose plain relaxation is far from their optimum.

use itertools::{Itertools, iproduct};

use crate::random::Random;
use crate::text::Text;

/// Each pair of teams should meet, and a team plays once in a round. With an odd number of teams, one is always out.
pub fn league(teams: usize, rounds: usize) -> Text {
    let pairs = (0..teams).tuple_combinations::<(_, _)>().collect_vec();
    let mut text = Text::new(
        pairs
            .iter()
            .map(|(home, away)| format!("1|m{home}.{away}|10:")),
    );
    text.secondary
        .extend(iproduct!(0..teams, 0..rounds).map(|(team, round)| format!("t{team}.{round}")));

    for (&(home, away), round) in iproduct!(&pairs, 0..rounds) {
        text.line(format!("m{home}.{away} t{home}.{round} t{away}.{round}"));
    }
    text
}

/// Shifts of 6 and 8 hours, for people whose contracts are for an odd number of hours.
pub fn odd_hours(people: usize, days: usize, seed: usize) -> Text {
    let mut random = Random::new(seed);
    let mut text = Text::default();
    for person in 0..people {
        let contract = 2 * (days + random.below(days)) + 1;
        text.primary.push(format!("{contract}|h{person}|3:5"));
    }
    let need = (people / 4).max(1);
    text.primary.extend(
        iproduct!(0..days, [6, 8]).map(|(day, hours)| format!("{need}|s{day}.{hours}|1000:3")),
    );

    for (person, day) in iproduct!(0..people, 0..days) {
        text.secondary.push(format!("d{person}.{day}"));
        for hours in [6, 8] {
            let cost = random.below(5);
            text.line(format!(
                "{hours}|h{person} s{day}.{hours} d{person}.{day} |{cost}"
            ));
        }
    }
    text
}

/// Jobs for equal machines, whose overtime is paid for.
pub fn overtime(jobs: usize, machines: usize, seed: usize) -> Text {
    let mut random = Random::new(seed);
    let lengths = (0..jobs).map(|_| 20 + random.below(30)).collect_vec();
    let day = lengths.iter().sum::<usize>() / machines - 1;

    let mut text = Text::new((0..jobs).map(|job| format!("j{job}")));
    text.primary
        .extend((0..machines).map(|machine| format!(":{day}|m{machine}|:3")));

    for ((job, length), machine) in iproduct!(lengths.iter().enumerate(), 0..machines) {
        text.line(format!("j{job} {length}|m{machine}"));
    }
    text
}
