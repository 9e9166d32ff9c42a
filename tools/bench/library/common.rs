// What common.cee is to the other half of each pair.
#![allow(dead_code)]

pub struct Random(u64);

impl Random {
    pub fn new() -> Random {
        Random(std::env::args().count() as u64)
    }

    pub fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 32) as u32
    }
}

pub fn mix(sum: u64, value: u64) -> u64 {
    (sum.rotate_left(5) ^ value).wrapping_mul(0x100000001B3)
}
