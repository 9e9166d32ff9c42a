mod common;
use common::*;

fn main() {
    let (mut random, mut ascii, mut mixed, mut sum) = (Random::new(), String::new(), String::new(), 0);
    for _ in 0..5000 {
        ascii += "a plain line\n";
        mixed += ["disk ", "größe ", "файл ", "文件", "💾"][random.next() as usize % 5];
    }
    for _ in 0..200_000 {
        let start = random.next() as usize % 20_000;
        sum = mix(sum, std::str::from_utf8(&ascii.as_bytes()[start..start + 4096]).is_ok() as u64);
        sum = mix(sum, std::str::from_utf8(&mixed.as_bytes()[start..start + start % 400]).is_ok() as u64);
    }
    println!("{sum}");
}
