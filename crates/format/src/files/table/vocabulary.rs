//! The words that people head columns and label rows with.
//!
//! A word here never changes a number. It marks a column of words as one of labels, or it raises a doubt that the user settles.
//! No list can be whole, so `suspects` also looks at the shape of the numbers.

/// A list of lower-case words, with spaces between them.
#[derive(Clone, Copy)]
pub(in crate::files) struct Words(&'static str);

/// What a row or a column that sums up the others is called.
pub(in crate::files) const TOTALS: Words = Words(
    "total totals subtotal sum sums average averages avg mean median overall count tally votes margin lowest highest \
     summe gesamt insgesamt durchschnitt mittelwert schnitt anzahl somme moyenne totale totali totales suma somma soma totaal summa \
     razem итого 合計",
);

/// What a row of upper bounds is called.
pub(in crate::files) const CAPACITIES: Words = Words(
    "capacity capacities cap places seats spaces spots slots limit limits quota quotas vacancies openings available \
     availability supply stock size maximum most upper kapazität plätze platz capacité capacidad plazas cupo cupos posti \
     vagas plaatsen capaciteit headcount positions many teilnehmer miejsca platser мест 定員 人数",
);

/// What a row of lower bounds is called.
pub(in crate::files) const NEEDS: Words = Words(
    "need needs needed required requirement requirements demand target minimum least fewest lower bedarf mindestens mínimo minimo minimal minimaal",
);

/// Words for bounds that are also given names.
pub(in crate::files) const NAMESAKES: Words = Words("max min");

/// What a column that numbers the rows is called.
pub(in crate::files) const IDENTIFIERS: Words = Words(
    "id ids uid uuid index idx no nr num number numero número numéro nummer code ref reference roll upn matrikelnummer matricule \
     unnamed",
);

/// What other columns that describe a person are called.
pub(in crate::files) const DETAILS: Words = Words(
    "year yr age grade class form group level house homeroom section semester term cohort born birth dob date time timestamp \
     phone tel mobile zip postcode gender sex email mail note notes comment comments remark remarks reason gpa \
     jahr jahrgang alter klasse stufe année âge classe año edad curso clase anno età ano idade jaar leeftijd klas wiek возраст",
);

/// What a column of costs is called.
pub(in crate::files) const COSTS: Words = Words(
    "cost costs price score weight value rank rating points profit benefit utility penalty pay wage distance minutes hours \
     duration preference kosten preis coût prix coste costo precio",
);

/// What the column of the people is called, or that of the things in a list of pairs.
pub(in crate::files) const PARTIES: Words = Words(
    "name names surname who person people pupil pupils student students child worker workers employee staff agent member nurse \
     doctor teacher driver player volunteer applicant candidate reviewer mentor mentee guest customer user team row from source left \
     thing task tasks job jobs club clubs activity project course class shift slot room machine route role position post paper \
     topic table seat item option column col to target right nom nombre nome naam schüler élève alumno",
);

/// What a choice is called.
const CHOICES: Words = Words(
    "choice choices preference preferences pref pick wish priority rank option favourite favorite wahl wunsch choix vœu voeu \
     opción opcion preferencia scelta opção keuze",
);

/// What a last resort is called.
const RESERVES: Words = Words("backup reserve alternative alternate fallback spare else ersatz");

/// What a column that explains a choice is called.
const REMARKS: Words = Words("why reason reasons comment comments note notes");

/// What people write in place of a tick or a score.
const HEDGES: Words = Words("maybe perhaps possibly ok okay ja nein oui non sí si vielleicht");

/// What someone writes who has no choice to make, or what a form writes for them.
const NO_CHOICE: Words = Words(
    "any anything whatever either same nothing nil blank select choose mind care keine egal aucun aucune ninguno ninguna",
);

const ORDINALS: Words = Words("first second third fourth fifth sixth seventh eighth ninth tenth");
const GERMAN_ORDINALS: Words = Words("erst zweit dritt viert fünft");
const ORDINAL_ENDINGS: Words = Words("st nd rd th er ère re e ème º ª");

impl Words {
    pub fn has(self, word: &str) -> bool {
        self.0.split(' ').any(|known| known == word)
    }

    /// The place in the list, from 1, of the first word that `is_meant`.
    fn place(self, is_meant: impl Fn(&str) -> bool) -> Option<u32> {
        let index = self.0.split(' ').position(is_meant)?;
        Some(index as u32 + 1)
    }

    /// Whether one of them is a word of this text.
    pub fn are_in(self, text: &str) -> bool {
        words(text).iter().any(|word| self.has(word))
    }
}

/// The runs of letters and of digits in a text, in lower case. `StudentID` is two words.
pub(in crate::files) fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut before = ' ';
    for c in text.chars() {
        if c.is_alphanumeric() {
            let goes_on = before.is_alphanumeric()
                && before.is_numeric() == c.is_numeric()
                && !(before.is_lowercase() && c.is_uppercase());
            match words.last_mut() {
                Some(word) if goes_on => word.extend(c.to_lowercase()),
                _ => words.push(c.to_lowercase().collect()),
            }
        }
        before = c;
    }
    words
}

/// Whether a heading says that its column is about the person, and is no thing to be had.
pub(in crate::files) fn describes_a_person(heading: &str) -> bool {
    heading == "#" || IDENTIFIERS.are_in(heading) || DETAILS.are_in(heading)
}

/// Whether a heading speaks of a choice, though it may not say which.
pub(in crate::files) fn speaks_of_a_choice(heading: &str) -> bool {
    (CHOICES.are_in(heading) || RESERVES.are_in(heading))
        && !REMARKS.are_in(heading)
        && !heading.ends_with('?')
}

/// Whether a cell is such as `(x)`, `maybe` or `last choice`: meant as a tick or a score, though it is none.
pub(in crate::files) fn is_hedge(text: &str) -> bool {
    match &words(text)[..] {
        [] => text == "?",
        [only] => HEDGES.has(only) || ["x", "yes"].contains(&&**only),
        [_, last] => CHOICES.has(last),
        _ => false,
    }
}

/// Whether a cell is such as `anything`, `(blank)` or `no second choice`.
pub(in crate::files) fn is_no_choice(text: &str) -> bool {
    match &words(text)[..] {
        [] => text == "?",
        [only] => NO_CHOICE.has(only),
        [n, a] if n == "n" => a == "a",
        [first, .., last] if first == "no" => CHOICES.has(last),
        [first, .., last] => first.starts_with("don") && NO_CHOICE.has(last),
    }
}

/// The place that a heading gives to its column of choices: 2 for `2nd`, `Preference 2` or `What is your second choice?`.
pub fn place_in_heading(text: &str) -> Option<u32> {
    if REMARKS.are_in(text) {
        return None;
    }
    let words = words(text);
    let number = |at: usize| words.get(at)?.parse().ok();
    let has_ending = |at: usize| {
        words
            .get(at + 1)
            .is_some_and(|next| ORDINAL_ENDINGS.has(next))
    };
    // An ordinal is spelt out, as `second` is, or has an ending, as `2nd` has.
    let ordinal_at = |at: usize| match ORDINALS.place(|ordinal| ordinal == words[at]) {
        None if has_ending(at) => number(at),
        spelt => spelt,
    };
    let ordinal = (0..words.len()).find_map(ordinal_at);

    if let Some(at) = words.iter().position(|word| CHOICES.has(word)) {
        return ordinal
            .or_else(|| number(at + 1))
            .or_else(|| number(at.checked_sub(1)?))
            .or_else(|| number(words.len() - 1));
    }
    // An ordinal alone is a choice, but `1st shift` and `First name` are not.
    let is_one_word = words.len() == 1 || (words.len() == 2 && has_ending(0));
    if is_one_word {
        ordinal.or_else(|| place_in_german(&words[0]))
    } else {
        None
    }
}

/// The place in a German compound such as `zweitwunsch`.
fn place_in_german(word: &str) -> Option<u32> {
    GERMAN_ORDINALS.place(|stem| {
        word.strip_prefix(stem)
            .is_some_and(|rest| CHOICES.has(rest))
    })
}

/// The place that a cell gives, as in `2nd` or `2nd choice`. A sentence gives none.
pub(in crate::files) fn place_in_cell(text: &str) -> Option<u32> {
    let is_known = |word: &String| {
        word.parse::<u32>().is_ok()
            || [ORDINALS, ORDINAL_ENDINGS, CHOICES]
                .iter()
                .any(|list| list.has(word))
    };
    let words = words(text);
    let numbers = words
        .iter()
        .filter(|word| word.parse::<u32>().is_ok() || ORDINALS.has(word))
        .count();
    // `6e` is a class, in French.
    let is_class = words.len() == 2 && words[1] == "e";
    if numbers == 1 && !is_class && words.iter().all(is_known) {
        place_in_heading(text)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_told_from_other_numbers() {
        for heading in [
            "2nd",
            "Second",
            "2nd choice",
            "choice_2",
            "Preference #2",
            "2. Wunsch",
            "Term 1 choice 2",
        ] {
            assert_eq!(place_in_heading(heading), Some(2), "{heading}");
        }
        for heading in ["2", "2nd shift", "Second name", "Room 2", "Choices [Chess]"] {
            assert_eq!(place_in_heading(heading), None, "{heading}");
        }
        assert_eq!(
            ["3rd Choice", "not my first choice", "1st or 2nd", "6e"].map(place_in_cell),
            [Some(3), None, None, None]
        );
    }
}
