//! Nurse rosters, with rules like those of Curtois and Qu's benchmark. Only the demand, which is soft, joins the nurses.

use itertools::iproduct;

use crate::random::Random;
use crate::text::Text;

/// The length of each shift.
const MINUTES: [usize; 3] = [480, 480, 600];
/// The most minutes in a week. A nurse's contract is drawn from these.
const CONTRACTS: [usize; 3] = [2160, 2160, 1440];
/// A nurse may work so many minutes a week less than the contract.
const LEEWAY: usize = 270;
/// No nurse has these runs of days, where `W` is a day of work and `-` one of rest.
const BARRED: [&str; 3] = ["WWWWWW", "-W-", "W-W"];

pub fn roster(nurses: usize, weeks: usize, seed: usize) -> Text {
    let mut random = Random::new(seed);
    let days = 7 * weeks;
    let mut text = Text::default();
    for (day, shift) in iproduct!(0..days, 0..MINUTES.len()) {
        let percent = 15 + random.below(10);
        let need = (nurses * percent + 50) / 100;
        text.primary
            .push(format!("{need}|cover{day}.{shift}|100:1"));
    }

    for nurse in 0..nurses {
        let most = weeks * random.choice(&CONTRACTS);
        let least = most - LEEWAY * weeks;
        text.primary.push(format!("{least}:{most}|minutes{nurse}"));
        // All but one of the days of a window may match its pattern.
        for (pattern, first) in windows(days) {
            text.primary
                .push(format!(":{}|{pattern}{nurse}.{first}", pattern.len() - 1));
        }
        add_weekends(&mut text, nurse, weeks);
        for day in 0..days {
            add_day(&mut text, nurse, day, days, &mut random);
        }
    }
    text
}

/// Each barred pattern, with each day on which it could begin.
fn windows(days: usize) -> impl Iterator<Item = (&'static str, usize)> {
    iproduct!(BARRED, 0..days).filter(move |(pattern, first)| first + pattern.len() <= days)
}

/// A nurse works at most half the weekends.
fn add_weekends(text: &mut Text, nurse: usize, weeks: usize) {
    text.primary
        .push(format!(":{}|weekends{nurse}", weeks.div_ceil(2)));
    for week in 0..weeks {
        text.primary.push(format!("week{nurse}.{week}"));
        text.secondary.push(format!("open{nurse}.{week}"));
        text.line(format!(
            "week{nurse}.{week} open{nurse}.{week}:y weekends{nurse}"
        ));
        text.line(format!("week{nurse}.{week} open{nurse}.{week}:n"));
    }
}

/// The items of those windows whose pattern has `mark` on this day.
fn matching_windows(nurse: usize, day: usize, days: usize, mark: u8) -> String {
    let mut items = Vec::new();
    for (pattern, first) in windows(days) {
        if first <= day && pattern.as_bytes().get(day - first) == Some(&mark) {
            items.push(format!("{pattern}{nurse}.{first}"));
        }
    }
    items.join(" ")
}

/// Adds an option for rest, and one for each shift unless the nurse is away.
fn add_day(text: &mut Text, nurse: usize, day: usize, days: usize, random: &mut Random) {
    text.primary.push(format!("day{nurse}.{day}"));
    let resting = matching_windows(nurse, day, days, b'-');
    text.line(format!("day{nurse}.{day} {resting}"));

    let is_away = random.below(14) == 0;
    if is_away {
        return;
    }

    let working = matching_windows(nurse, day, days, b'W');
    let weekend = if day % 7 >= 5 {
        format!("open{nurse}.{}:y", day / 7)
    } else {
        String::new()
    };
    for (shift, minutes) in MINUTES.into_iter().enumerate() {
        let own = format!("day{nurse}.{day} {minutes}|minutes{nurse} {working} {weekend}");
        let cost = random.below(8).saturating_sub(4);
        text.line(format!("{own} cover{day}.{shift} |{cost}"));
    }
}
