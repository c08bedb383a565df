//! A cache in which each key has one fixed place, so that a look-up is a few instructions.

/// A key's place among so many. Only a product's top bits feel every bit of the key.
#[inline(always)]
pub fn stirred<const WORDS: usize>(key: [u64; WORDS], places: usize) -> usize {
    let stirred =
        key.into_iter().fold(0, |bits: u64, word| bits.wrapping_add(word).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    ((u128::from(stirred) * places as u128) >> u64::BITS) as usize
}

#[inline(always)]
pub fn same<const WORDS: usize>(one: [u64; WORDS], other: [u64; WORDS]) -> bool {
    (0..WORDS).fold(0, |differs, nth| differs | one[nth] ^ other[nth]) == 0
}

const MOST_PLACES: usize = 1 << 14;

/// It starts empty and grows while keys crowd each other out, so that a short run pays little for it.
pub struct Memo<T, const WORDS: usize> {
    places: Vec<([u64; WORDS], T)>,
    kept: usize,
}

impl<T, const WORDS: usize> Default for Memo<T, WORDS> {
    fn default() -> Self {
        Self { places: Vec::new(), kept: 0 }
    }
}

impl<T: Copy, const WORDS: usize> Memo<T, WORDS> {
    #[inline(always)]
    pub fn get(&self, key: [u64; WORDS]) -> Option<&T> {
        let place = self.places.get(stirred(key, self.places.len()));
        place.filter(|(known, _)| same(*known, key)).map(|(_, value)| value)
    }

    pub fn keep(&mut self, key: [u64; WORDS], value: T) {
        self.kept = self.kept.saturating_add(1);
        let places = self.places.len();
        if self.kept > places / 2 && places < MOST_PLACES {
            // A copy in the wrong place is never found, so one entry serves to fill them all.
            let old = std::mem::replace(&mut self.places, vec![(key, value); (4 * places).max(16)]);
            old.into_iter().for_each(|entry| self.put(entry));
        }
        self.put((key, value));
    }

    fn put(&mut self, entry: ([u64; WORDS], T)) {
        let at = stirred(entry.0, self.places.len());
        self.places[at] = entry;
    }
}
