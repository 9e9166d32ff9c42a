mod common;
use common::*;

fn main() {
    let (mut random, mut sum) = (Random::new(), 0);
    for size in [50, 700, 9000, 120_000, 1_000_000] {
        let mut uses = std::collections::HashMap::<u64, u64>::new();
        for i in 0..500_000 {
            let page = (random.next() % size) as u64;
            if i % 8 == 0 {
                sum += uses.remove(&page).unwrap_or(0);
            } else if let Some(count) = uses.get_mut(&page) {
                *count += 1;
            } else {
                uses.insert(page, 1);
            }
        }
        sum = mix(sum, uses.len() as u64) >> 1;
    }
    println!("{sum}");
}
