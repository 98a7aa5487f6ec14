//! The measurements of `benches/race` that a scene file cannot express. Each prints rows of `name,seconds`.

mod calls;
mod idle;

use scruff::{D2, D3};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    match std::env::args().nth(1).as_deref() {
        Some("calls") => Ok(calls::measure::<D2>().and_then(|()| calls::measure::<D3>())?),
        Some("idle") => Ok(idle::measure::<D2>().and_then(|()| idle::measure::<D3>())?),
        _ => Err("usage: probe calls|idle".into()),
    }
}
