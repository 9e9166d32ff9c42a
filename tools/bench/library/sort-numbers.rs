mod common;
use common::*;

fn main() {
    let (mut random, mut sum, mut blocks) = (Random::new(), 0, Vec::new());
    for batch in 0..200u32 {
        blocks.clear();
        for _ in 0..100u32 << batch % 11 {
            blocks.push(random.next() >> batch % 2 * 24);
        }
        blocks.sort_unstable();
        sum = mix(sum, blocks[blocks.len() / 3] as u64);
    }
    println!("{sum}");
}
