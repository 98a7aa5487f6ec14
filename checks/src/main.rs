//! Prints this build's digests, in the form of `golden.txt`.

fn main() -> Result<(), scruff::Error> {
    print!("{}", scruff_checks::digests(2, false)?);
    Ok(())
}
