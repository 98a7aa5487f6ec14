/// Declares a struct whose `clone_from` goes field by field, so that a snapshot reuses its buffers.
/// `derive(Clone)` would allocate them anew.
#[doc(hidden)]
#[macro_export]
macro_rules! clone_in_place {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident $(<$parameter:ident: $bound:path>)? {
            $($(#[$field_attribute:meta])* $field_visibility:vis $field:ident: $type:ty,)*
        }
    ) => {
        $(#[$attribute])*
        $visibility struct $name $(<$parameter: $bound>)? {
            $($(#[$field_attribute])* $field_visibility $field: $type,)*
        }

        impl $(<$parameter: $bound>)? Clone for $name $(<$parameter>)? {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field),)* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}
