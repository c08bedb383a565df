//! A small cache in which each key has one fixed place, so that a look-up is a few instructions.

/// A key's place among so many, which must be a power of 2. Only a product's top bits feel every
/// bit of the key.
#[inline(always)]
pub fn stirred<const WORDS: usize>(key: [u64; WORDS], places: usize) -> usize {
    const ODD: [u64; 4] = [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb, 0xd6e8_feb8_6659_fd93];
    let product = |nth: usize| key[nth].wrapping_mul(ODD[nth % ODD.len()].rotate_left(nth as u32 / 4) | 1);
    ((0..WORDS).map(product).fold(0, u64::wrapping_add) >> (u64::BITS - places.ilog2())) as usize
}

#[inline(always)]
pub fn same<const WORDS: usize>(one: [u64; WORDS], other: [u64; WORDS]) -> bool {
    (0..WORDS).fold(0, |differs, nth| differs | one[nth] ^ other[nth]) == 0
}

/// It takes no memory until something is kept in it.
pub struct Memo<T, const WORDS: usize, const PLACES: usize>(Vec<([u64; WORDS], T)>);

impl<T, const WORDS: usize, const PLACES: usize> Default for Memo<T, WORDS, PLACES> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy, const WORDS: usize, const PLACES: usize> Memo<T, WORDS, PLACES> {
    #[inline(always)]
    pub fn get(&self, key: [u64; WORDS]) -> Option<&T> {
        self.reader()(key)
    }

    /// For many look-ups in a row.
    #[inline(always)]
    pub fn reader<'a>(&'a self) -> impl Fn([u64; WORDS]) -> Option<&'a T> {
        let all = &self.0[..];
        move |key| all.get(stirred(key, PLACES)).filter(|(known, _)| same(*known, key)).map(|(_, value)| value)
    }

    pub fn keep(&mut self, key: [u64; WORDS], value: T) {
        // A copy in the wrong place is never found, so the first entry serves to fill them all.
        self.0.resize(PLACES, (key, value));
        self.0[stirred(key, PLACES)] = (key, value);
    }
}
