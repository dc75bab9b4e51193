//! `PROGRAM n` prints what the guest's function `work(n)` returns.

mod work;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let n = std::env::args().nth(1).ok_or("usage: PROGRAM n")?.parse()?;
    println!("{}", work::work(n));
    Ok(())
}
