mod common;
use common::*;

fn main() {
    let (mut random, mut log, mut sum) = (Random::new(), String::new(), 0);
    for i in 0..20_000 {
        log += ["usb 1-1: new high-speed device", "eth0: link is up", "nvme0: I/O timeout, resetting"][i % 3];
        log += &format!(" after:{}\n", random.next() >> random.next() % 32);
    }
    for _ in 0..60 {
        for line in log.split('\n') {
            sum = mix(sum, line.find("timeout").unwrap_or(0) as u64);
            if let Some(at) = line.rfind(':') {
                sum = mix(sum, line[at + 1..].parse().unwrap());
            }
        }
    }
    println!("{sum}");
}
