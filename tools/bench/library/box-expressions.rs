mod common;
use common::*;

enum Term {
    Number(u32),
    Negation(Box<Term>),
    Sum(Box<Term>, Box<Term>),
}

fn build(size: u32, random: &mut Random) -> Box<Term> {
    if size == 1 {
        return Box::new(Term::Number(random.next()));
    }
    if size % 7 == 0 {
        return Box::new(Term::Negation(build(size - 1, random)));
    }
    let left = 1 + random.next() % (size - 1);
    Box::new(Term::Sum(build(left, random), build(size - left, random)))
}

fn value_of(term: &Term) -> u32 {
    match term {
        Term::Number(number) => *number,
        Term::Negation(inner) => value_of(inner).wrapping_neg(),
        Term::Sum(left, right) => value_of(left).wrapping_add(value_of(right)),
    }
}

fn main() {
    let (mut random, mut sum) = (Random::new(), 0);
    for _ in 0..60 {
        sum = mix(sum, value_of(&build(20_000, &mut random)) as u64);
    }
    println!("{sum}");
}
