//! A set of small numbers from which one can be drawn at random.

const ABSENT: u32 = u32::MAX;

pub(super) struct Set {
    pub list: Vec<u32>,
    places: Vec<u32>,
}

impl Set {
    /// For the numbers below this.
    pub fn new(bound: usize) -> Self {
        Self {
            list: Vec::new(),
            places: vec![ABSENT; bound],
        }
    }

    #[inline]
    pub fn has(&self, number: u32) -> bool {
        self.places[number as usize] != ABSENT
    }

    #[inline]
    pub fn put(&mut self, number: u32, is_in: bool) {
        let place = self.places[number as usize];
        if is_in && place == ABSENT {
            self.places[number as usize] = self.list.len() as u32;
            self.list.push(number);
        } else if !is_in && place != ABSENT {
            self.list.swap_remove(place as usize);
            self.list
                .get(place as usize)
                .inspect(|&&last| self.places[last as usize] = place);
            self.places[number as usize] = ABSENT;
        }
    }
}
