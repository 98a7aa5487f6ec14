//! Sets of layers, and what converts to them.

bitflags::bitflags! {
    /// A set of 64 layers, one to a bit.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Layers: u64 {
        /// Every layer.
        const ALL = !0;
    }
}

impl Layers {
    /// No layer.
    pub const NONE: Self = Self::empty();

    /// Layer `index` alone, from 0 to 63. Past that the set is empty.
    pub const fn layer(index: u32) -> Self {
        if index < u64::BITS { Self::from_bits_retain(1 << index) } else { Self::NONE }
    }
}

/// What a filter takes as a group or a mask: an integer of up to 64 bits, [`Layers`], or any type made by
/// `bitflags!`.
///
/// A negative integer is sign-extended, so `!0` and `-1` are all 64 layers. A literal without a suffix is an
/// `i32`: from layer 31 up, write `1u64 << 31` or [`Layers::layer`].
///
/// `Marker` keeps the implementations apart, and is always inferred.
pub trait IntoLayers<Marker> {
    /// The layers.
    fn into_layers(self) -> Layers;
}

/// The values of [`IntoLayers`]'s parameter.
pub mod marker {
    /// For the primitive integers.
    #[derive(Debug)]
    pub enum Integer {}

    /// For types made by `bitflags!`.
    #[derive(Debug)]
    pub enum Flags {}
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl IntoLayers<marker::Integer> for $integer {
            #[inline]
            fn into_layers(self) -> Layers {
                Layers::from_bits_retain(self as u64)
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

impl<F: bitflags::Flags<Bits: IntoLayers<marker::Integer>>> IntoLayers<marker::Flags> for F {
    #[inline]
    fn into_layers(self) -> Layers {
        self.bits().into_layers()
    }
}
