mod common;
use common::*;

struct Request {
    deadline: u32,
    arrival: u32,
}

fn main() {
    let (mut random, mut sum, mut queue) = (Random::new(), 0, Vec::new());
    for _ in 0..60 {
        queue.clear();
        for arrival in 0..20_000 {
            queue.push(Request { deadline: random.next() >> 16, arrival });
        }
        queue.sort_by_key(|request| request.deadline);
        sum = mix(sum, queue[777].arrival as u64);
    }
    println!("{sum}");
}
