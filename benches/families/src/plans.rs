//! Planning problems, with costs.

use itertools::{Itertools, iproduct};

use crate::random::Random;
use crate::text::Text;

/// Early, late and night.
const SHIFTS: [char; 3] = ['e', 'l', 'n'];

/// Nobody works twice on a day (the `d` items), or early after a night (the `r` items, for rest).
fn day_items(people: usize, days: usize) -> impl Iterator<Item = String> {
    iproduct!(['d', 'r'], 0..people, 0..=days)
        .map(|(kind, person, day)| format!("{kind}{person}.{day}"))
}

/// Which of the [`day_items`] a shift takes.
fn day_entries(person: usize, day: usize, shift: char) -> String {
    match shift {
        'e' => format!("d{person}.{day} r{person}.{day}"),
        'n' => format!("d{person}.{day} r{person}.{}", day + 1),
        _ => format!("d{person}.{day}"),
    }
}

/// Three shifts a day, shared fairly. If it `is_short`, the first week lacks one shift.
pub fn rota(people: usize, days: usize, seed: usize, is_short: bool) -> Text {
    const ABSENCE: f64 = 0.12;
    const SHIFTS_A_WEEK: usize = 5;

    let mut random = Random::new(seed);
    let needs = [people / 4, people / 4, people / 7];
    let daily: usize = needs.iter().sum();
    let fair = days * daily / people;

    let mut text = Text::new(
        iproduct!(0..days, 0..3).map(|(day, at)| format!("{}|{}{day}", needs[at], SHIFTS[at])),
    );
    text.primary
        .extend((0..people).map(|person| format!("{fair}:{}|p{person}", fair + 1)));
    for (week, person) in iproduct!(0..days.div_ceil(7), 0..people) {
        let most = if is_short && week == 0 {
            (7 * daily - 1 + person) / people
        } else {
            SHIFTS_A_WEEK
        };
        text.primary.push(format!("0:{most}|w{week}.{person}"));
    }
    text.secondary.extend(day_items(people, days));

    for (person, day) in iproduct!(0..people, 0..days) {
        if random.fraction() <= ABSENCE {
            continue;
        }
        for shift in SHIFTS {
            let own = day_entries(person, day, shift);
            let week = day / 7;
            let cost = 1 + random.below(9);
            text.line(format!(
                "{shift}{day} p{person} w{week}.{person} {own} |{cost}"
            ));
        }
    }
    text
}

/// A full school week, in which a teacher can come in this share of the periods.
pub fn timetable(classes: usize, percent: usize, seed: usize) -> Text {
    const DAYS: usize = 5;
    const PERIODS_A_DAY: usize = 6;
    const PERIODS: usize = DAYS * PERIODS_A_DAY;
    /// The lessons of each subject in a week.
    const HOURS: [usize; 9] = [5, 5, 4, 4, 3, 3, 2, 2, 2];

    let mut random = Random::new(seed);
    let teachers = classes * 8 / 5;
    let mut loads = vec![0; teachers];
    let mut free = Vec::new();
    for _ in 0..teachers {
        let mut periods = random.sample(0..PERIODS, PERIODS * percent / 100);
        periods.sort_unstable();
        free.push(periods);
    }

    let mut text = Text::default();
    text.secondary.extend(
        iproduct!(0..teachers, 0..PERIODS).map(|(teacher, period)| format!("t{teacher}.{period}")),
    );

    for (class, (subject, hours)) in iproduct!(0..classes, HOURS.into_iter().enumerate()) {
        // The teacher with the least load takes the subject. The shuffle breaks ties.
        let teacher = random
            .shuffled(0..teachers)
            .into_iter()
            .min_by_key(|&teacher| loads[teacher])
            .unwrap_or(0);
        loads[teacher] += hours;

        text.primary.push(format!("{hours}|s{class}.{subject}"));
        text.secondary
            .extend((0..DAYS).map(|day| format!("d{class}.{subject}.{day}")));
        for period in &free[teacher] {
            let lesson = format!("s{class}.{subject} c{class}.{period} t{teacher}.{period}");
            let day = period / PERIODS_A_DAY;
            let cost = random.below(6);
            text.line(format!("{lesson} d{class}.{subject}.{day} |{cost}"));
        }
    }
    text.primary.extend(
        iproduct!(0..classes, 0..PERIODS).map(|(class, period)| format!("c{class}.{period}")),
    );
    text
}

/// Four weeks of contracted hours. The demand is this share of them, and may be left short.
pub fn ward(nurses: usize, percent: usize, seed: usize) -> Text {
    const DAYS: usize = 28;
    /// The length of each shift.
    const HOURS: [usize; 3] = [8, 6, 10];
    /// The share of each shift in the hours of a day.
    const SHARES: [f64; 3] = [0.43, 0.27, 0.3];
    /// Nobody works more than so many days in a row.
    const RUN: usize = 5;
    const ABSENCE: f64 = 0.15;

    let mut random = Random::new(seed);
    let contracts = (0..nurses)
        .map(|_| random.choice(&[150, 150, 150, 120, 120, 90]))
        .collect_vec();
    let daily = (contracts.iter().sum::<usize>() * percent) as f64 / 100.0 / DAYS as f64;
    let need = |at: usize| (daily * SHARES[at] / HOURS[at] as f64).round_ties_even();

    let mut text = Text::new(
        iproduct!(0..DAYS, 0..3).map(|(day, at)| format!("{}|{}{day}|1000:", need(at), SHIFTS[at])),
    );
    for (nurse, hours) in contracts.iter().enumerate() {
        text.primary
            .push(format!("{}:{}|hours{nurse}|5:", hours - 6, hours + 6));
    }
    text.primary.extend(
        iproduct!(0..nurses, 0..DAYS - RUN).map(|(nurse, day)| format!(":{RUN}|run{nurse}.{day}")),
    );
    text.secondary.extend(day_items(nurses, DAYS));

    for (nurse, day) in iproduct!(0..nurses, 0..DAYS) {
        if random.fraction() <= ABSENCE {
            continue;
        }
        let firsts = day.saturating_sub(RUN)..=day.min(DAYS - RUN - 1);
        let runs = firsts.map(|first| format!("run{nurse}.{first}")).join(" ");
        for (shift, hours) in SHIFTS.into_iter().zip(HOURS) {
            let own = day_entries(nurse, day, shift);
            let cost = random.below(6);
            text.line(format!(
                "{shift}{day} {hours}|hours{nurse} {own} {runs} |{cost}"
            ));
        }
    }
    text
}

/// A project has four to six students, or is closed. It is to be maximised.
pub fn projects(students: usize, seed: usize) -> Text {
    /// A student ranks so many projects.
    const CHOICES: usize = 8;

    let mut random = Random::new(seed);
    let appeals = (0..students * 3 / 10)
        .map(|_| random.fraction() + 6.0)
        .collect_vec();

    let mut text = Text::new((0..students).map(|student| format!("s{student}")));
    text.primary
        .extend((0..appeals.len()).map(|project| format!("4:6|p{project}")));

    for student in 0..students {
        let likings = appeals
            .iter()
            .map(|appeal| appeal * random.fraction())
            .collect_vec();
        let ranked = (0..appeals.len()).sorted_by(|&a, &b| likings[b].total_cmp(&likings[a]));
        for (rank, project) in ranked.take(CHOICES).enumerate() {
            text.line(format!("s{student} p{project} |{}", 10 - rank));
        }
    }

    // A project is closed by an option that takes all its places.
    for project in 0..appeals.len() {
        text.line(format!("6|p{project}"));
    }
    text
}

/// Each customer is served from an open depot, where being open is a colour.
pub fn depots(customers: usize, sites: usize, seed: usize) -> Text {
    let mut random = Random::new(seed);
    let mut places = |count| {
        (0..count)
            .map(|_| [random.fraction(), random.fraction()])
            .collect_vec()
    };
    let homes = places(customers);
    let yards = places(sites);

    let mut text = Text::new((0..customers).map(|customer| format!("c{customer}")));
    text.primary
        .extend((0..sites).map(|site| format!("d{site}")));
    text.secondary
        .extend((0..sites).map(|site| format!("o{site}")));

    for (customer, site) in iproduct!(0..customers, 0..sites) {
        let [home_x, home_y] = homes[customer];
        let [yard_x, yard_y] = yards[site];
        let distance = (home_x - yard_x).hypot(home_y - yard_y);
        let cost = (100.0 * distance).round_ties_even();
        text.line(format!("c{customer} o{site}:1 |{cost}"));
    }
    for (site, open) in iproduct!(0..sites, 0..2) {
        // A rent is drawn for the closed depot too, though it is not paid.
        let rent = 100 + random.below(100);
        let cost = if open == 1 { rent } else { 0 };
        text.line(format!("d{site} o{site}:{open} |{cost}"));
    }
    text
}

/// Each job goes to a machine of limited capacity: generalised assignment.
pub fn machines(jobs: usize, machines: usize, seed: usize) -> Text {
    let mut random = Random::new(seed);
    let sizes = (0..machines)
        .map(|_| (0..jobs).map(|_| 5 + random.below(21)).collect_vec())
        .collect_vec();

    let mut text = Text::new((0..jobs).map(|job| format!("j{job}")));
    for (machine, sizes) in sizes.iter().enumerate() {
        let capacity = sizes.iter().sum::<usize>() * 8 / 10 / machines;
        text.primary.push(format!(":{capacity}|m{machine}"));
    }

    for (job, machine) in iproduct!(0..jobs, 0..machines) {
        let size = sizes[machine][job];
        let cost = 10 + random.below(41);
        text.line(format!("j{job} {size}|m{machine} |{cost}"));
    }
    text
}

/// Each good is sold at most once. It is to be maximised.
pub fn auction(goods: usize, bids: usize, seed: usize) -> Text {
    let mut random = Random::new(seed);
    let worths = (0..goods).map(|_| 10 + random.below(91)).collect_vec();

    let mut text = Text::new((0..goods).map(|good| format!(":1|g{good}")));
    for _ in 0..bids {
        // A bundle has two goods, and more by an exponential distribution with a mean of 4.
        let more = -4.0 * (1.0 - random.fraction()).ln();
        let size = 2 + more as usize;
        let bundle = random.sample(0..goods, size.min(goods));
        let worth: usize = bundle.iter().map(|&good| worths[good]).sum();
        let markup = 0.7 + (1.3 - 0.7) * random.fraction();
        let price = (worth as f64 * markup) as usize;
        let entries = bundle.iter().map(|good| format!("g{good}")).join(" ");
        text.line(format!("{entries} |{price}"));
    }
    text
}

/// A double round robin, with never three games in a row at home or away.
pub fn season(teams: usize, seed: usize) -> Text {
    let mut random = Random::new(seed);
    let half = teams - 1;
    let mut text = Text::default();
    let mut items = Vec::new();
    for (home, away, round) in iproduct!(0..teams, 0..teams, 0..2 * half) {
        if home == away {
            continue;
        }
        // Each game is played once, a team plays once in a round, and two teams meet once in each half.
        let mut entries = vec![
            format!("g{home}.{away}"),
            format!("t{home}.{round}"),
            format!("t{away}.{round}"),
            format!("m{}.{}.{}", home.min(away), home.max(away), round / half),
        ];
        // Each window of three rounds has one or two of a team's home games.
        for first in round.saturating_sub(2)..=round.min(2 * half - 3) {
            entries.push(format!("w{home}.{first}"));
        }
        let cost = random.below(10);
        text.line(format!("{} |{cost}", entries.join(" ")));
        items.extend(entries);
    }

    let bounded = |item: String| {
        if item.starts_with('w') {
            format!("1:2|{item}")
        } else {
            item
        }
    };
    text.primary.extend(items.into_iter().unique().map(bounded));
    text
}

/// So many three-way assignments, which share nothing.
pub fn districts(count: usize, size: usize, seed: usize) -> Text {
    let mut random = Random::new(seed);

    let mut text = Text::new(
        iproduct!(0..count, ['a', 'b', 'c'], 0..size)
            .map(|(k, side, at)| format!("{side}{k}.{at}")),
    );

    let mut options = Vec::new();
    for (k, a, b, c) in iproduct!(0..count, 0..size, 0..size, 0..size) {
        let cost = random.below(1000);
        options.push(format!("a{k}.{a} b{k}.{b} c{k}.{c} |{cost}"));
    }
    for option in random.shuffled(options) {
        text.line(option);
    }
    text
}
