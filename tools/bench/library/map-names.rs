mod common;
use common::*;

fn main() {
    let (mut random, mut names, mut inodes) = (Random::new(), Vec::new(), std::collections::HashMap::new());
    for i in 0..20_000u64 {
        let name = format!("{}{}", if i % 3 == 0 { "lib" } else { "snapshot-of-" }, i * i);
        if i % 2 == 0 {
            inodes.insert(name.clone(), i);
        }
        names.push(name);
    }
    let mut sum = 0;
    for _ in 0..2_000_000 {
        if let Some(inode) = inodes.get(&names[random.next() as usize % 20_000]) {
            sum = mix(sum, *inode);
        }
    }
    println!("{sum}");
}
