//! The products of two arms' outcomes, from which the interval of a paired difference is made.

use rustc_hash::FxHashMap;

/// Columns that are multiplied at once.
const WIDTH: usize = 8;

/// By outcome: its numbers in some of the columns.
type Block = Vec<[u32; WIDTH]>;

pub type Sums = Vec<[u64; WIDTH]>;

/// Most counters never vary, or vary as another does, so only the different pairs of columns are kept.
pub struct Pairs {
    blocks: Vec<[Block; 2]>,
    /// Each counter whose product can be more than 0, and its column.
    columns: Vec<(usize, usize)>,
}

impl Pairs {
    /// Each arm gives, for each counter, the number that every one of its outcomes has there.
    pub fn new(counters: impl Iterator<Item = [Vec<u32>; 2]>) -> Self {
        let (mut pairs, mut known) = (Self { blocks: Vec::new(), columns: Vec::new() }, FxHashMap::default());
        for (counter, both) in
            counters.enumerate().filter(|(_, both)| both.iter().all(|own| own.iter().any(|&number| number > 0)))
        {
            let next = known.len();
            let column = *known.entry(both).or_insert_with_key(|both| {
                if next % WIDTH == 0 {
                    pairs.blocks.push(both.each_ref().map(|own| vec![[0; WIDTH]; own.len()]));
                }
                for (block, numbers) in pairs.blocks[next / WIDTH].iter_mut().zip(both) {
                    block.iter_mut().zip(numbers).for_each(|(row, &number)| row[next % WIDTH] = number);
                }
                next
            });
            pairs.columns.push((counter, column));
        }
        pairs
    }

    pub fn no_sums(&self) -> Sums {
        vec![[0; WIDTH]; self.blocks.len()]
    }

    /// Adds some trials, given by their outcomes in each arm.
    #[inline(always)]
    pub fn add(&self, sums: &mut Sums, outcomes: [&[u32]; 2]) {
        for ([one, other], total) in self.blocks.iter().zip(sums) {
            let mut sums = *total;
            for (&own, &first) in outcomes[0].iter().zip(outcomes[1]) {
                let (own, first) = (&one[own as usize], &other[first as usize]);
                for column in 0..WIDTH {
                    sums[column] += u64::from(own[column]) * u64::from(first[column]);
                }
            }
            *total = sums;
        }
    }

    pub fn by_counter(&self, sums: &Sums) -> impl Iterator<Item = (usize, u64)> {
        self.columns.iter().map(|&(counter, column)| (counter, sums[column / WIDTH][column % WIDTH]))
    }
}
