//! Prints the public items of the crate whose rustdoc JSON is named, one to a line.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let json = std::env::args_os().nth(1).ok_or("usage: scruff-api CRATE.json")?;
    // Auto traits are listed with bounds on private types, so tests assert `Send` and `Sync` instead.
    let listing = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).omit_auto_trait_impls(true);
    listing.build()?.items().for_each(|item| println!("{item}"));
    Ok(())
}
