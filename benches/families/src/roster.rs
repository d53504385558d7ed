//! Nurse rosters, with rules like those of Curtois and Qu's benchmark. Only the demand, which is soft, joins the nurses.

use itertools::{Itertools, iproduct};

use crate::random::Random;
use crate::text::Text;

const MINUTES: [usize; 3] = [480, 480, 600];
/// No nurse has these runs of days, where `W` is a day of work and `-` one of rest.
const BARRED: [&str; 3] = ["WWWWWW", "-W-", "W-W"];

pub fn roster(nurses: usize, weeks: usize, seed: usize) -> Text {
    let mut random = Random::new(seed);
    let days = 7 * weeks;
    let mut text = Text::default();
    for (day, shift) in iproduct!(0..days, 0..MINUTES.len()) {
        let need = (nurses * (15 + random.below(10)) + 50) / 100;
        text.primary
            .push(format!("{need}|cover{day}.{shift}|100:1"));
    }
    for nurse in 0..nurses {
        let most = weeks * random.choice(&[2160, 2160, 1440]);
        text.primary
            .push(format!("{}:{most}|minutes{nurse}", most - 270 * weeks));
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

fn add_day(text: &mut Text, nurse: usize, day: usize, days: usize, random: &mut Random) {
    let matching = |mark: &str| {
        let has_mark = |(pattern, first): &(&str, usize)| {
            day.checked_sub(*first).and_then(|at| pattern.get(at..=at)) == Some(mark)
        };
        windows(days)
            .filter(has_mark)
            .map(|(pattern, first)| format!("{pattern}{nurse}.{first}"))
            .join(" ")
    };
    text.primary.push(format!("day{nurse}.{day}"));
    text.line(format!("day{nurse}.{day} {}", matching("-")));
    if random.below(14) == 0 {
        return;
    }
    let weekend = if day % 7 >= 5 {
        format!("open{nurse}.{}:y", day / 7)
    } else {
        String::new()
    };
    for (shift, minutes) in MINUTES.into_iter().enumerate() {
        let own = format!(
            "day{nurse}.{day} {minutes}|minutes{nurse} {} {weekend}",
            matching("W")
        );
        text.line(format!(
            "{own} cover{day}.{shift} |{}",
            random.below(8).saturating_sub(4)
        ));
    }
}
