mod common;
use common::*;

struct Extent {
    device: u64,
    start: u64,
    length: u64,
}

fn main() {
    let (mut random, mut sum, mut extents) = (Random::new(), 0, Vec::new());
    for _ in 0..30 {
        extents.clear();
        for _ in 0..50_000 {
            extents.push(Extent { device: random.next() as u64 % 8, start: random.next() as u64, length: 8 });
        }
        extents.sort_unstable_by_key(|extent| (extent.device, extent.start));
        sum = mix(sum, extents[777].start + extents[777].length);
    }
    println!("{sum}");
}
