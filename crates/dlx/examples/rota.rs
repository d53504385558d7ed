//! A shift rota, with multiplicities: each shift needs two people, and each person works three or four.

use dlx_solver::Model;

#[derive(Debug, PartialEq, Eq, Hash)]
enum Item {
    /// A day and a time, which need two people.
    Shift(&'static str, &'static str),
    /// A person, who works three or four shifts.
    Load(&'static str),
    /// A person and a day. Nobody works both shifts of a day.
    Day(&'static str, &'static str),
}

const DAYS: [&str; 4] = ["Mon", "Tue", "Wed", "Thu"];
const TIMES: [&str; 2] = ["early", "late"];
/// Each person, with their day off.
const STAFF: [(&str, &str); 5] = [
    ("Ann", "Mon"),
    ("Bob", "Tue"),
    ("Cy", "Wed"),
    ("Di", "Thu"),
    ("Ed", "Fri"),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut model = Model::new();
    for day in DAYS {
        for time in TIMES {
            model.primary_between(Item::Shift(day, time), 2..=2)?;
        }
    }
    for (person, day_off) in STAFF {
        model.primary_between(Item::Load(person), 3..=4)?;
        for day in DAYS.into_iter().filter(|&day| day != day_off) {
            model.secondary(Item::Day(person, day))?;
            for time in TIMES {
                let items = [
                    Item::Shift(day, time),
                    Item::Load(person),
                    Item::Day(person, day),
                ];
                model.option((person, day, time), items)?;
            }
        }
    }
    println!("{} rotas, such as:", model.count());
    for (person, day, time) in model.first().ok_or("there is no rota")? {
        println!("{person}: {day} {time}");
    }
    Ok(())
}
