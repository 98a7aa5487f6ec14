//! The binary encoding of a recording, in which every number is a LEB128 varint. `viewer/reader.js` reads it.

use crate::framing::View;
use integer_encoding::VarInt;

#[derive(Clone, Debug, Default)]
pub(crate) struct Bytes(pub Vec<u8>);

impl Bytes {
    pub fn number(&mut self, number: u64) {
        let mut buffer = [0; 10];
        let length = number.encode_var(&mut buffer);
        self.0.extend_from_slice(&buffer[..length]);
    }

    pub fn float(&mut self, number: f32) {
        self.number(number.to_bits().into());
    }

    /// The low half and then the high one, since JavaScript's numbers do not hold 64 bits.
    pub fn wide(&mut self, bits: u64) {
        self.number(bits & 0xFFFF_FFFF);
        self.number(bits >> 32);
    }

    pub fn block(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.0.extend_from_slice(bytes);
    }

    pub fn block_of(&mut self, write: impl FnOnce(&mut Self)) {
        let mut inner = Self::default();
        write(&mut inner);
        self.block(&inner.0);
    }

    pub fn view(&mut self, view: Option<View>) {
        self.list(view.into_iter(), |out, View { bounds, subject }| {
            [bounds.min, bounds.max, subject.min, subject.max]
                .iter()
                .flat_map(|corner| corner.0)
                .for_each(|end| out.float(end));
        });
    }

    pub fn list<T>(&mut self, items: impl ExactSizeIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        self.number(items.len() as u64);
        items.for_each(|item| write(self, item));
    }
}

/// Takes a number off the front of `bytes`.
pub(crate) fn take_number(bytes: &mut &[u8]) -> u64 {
    let (number, length) = u64::decode_var(bytes).unwrap_or_default();
    *bytes = &bytes[length..];
    number
}

/// Makes small numbers of either sign small. A signed varint does so too, but leaves no room for a table's flag bit.
pub(crate) fn zigzag(number: i64) -> u64 {
    (number << 1 ^ number >> 63) as u64
}

pub(crate) fn unzigzag(number: u64) -> i64 {
    (number >> 1) as i64 ^ -((number & 1) as i64)
}
