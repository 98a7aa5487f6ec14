//! A macro for plain values, which are made by chains of setters and read by field.

/// For each `field: Type`, a method of that name which sets it. An optional field takes its plain value.
macro_rules! setters {
    ($($field:ident: $type:ty),* $(,)?) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        pub fn $field(self, $field: $type) -> Self {
            Self { $field: $field.into(), ..self }
        }
    )*};
}
pub(crate) use setters;
