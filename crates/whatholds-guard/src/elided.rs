//! Keeps texts out of `Debug`, since they may be a user's and a log is no place for them.

use std::fmt;

/// Prints only the length of a text.
pub(crate) struct Elided<'a>(pub &'a str);

impl fmt::Debug for Elided<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{} bytes>", self.0.len())
    }
}

/// Implements `Debug` with only the fields that are named.
macro_rules! debug_only {
    ($name:ident $(<$lifetime:lifetime>)?: $($field:ident),*) => {
        impl $(<$lifetime>)? std::fmt::Debug for $name $(<$lifetime>)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name))
                    $(.field(stringify!($field), &self.$field))*
                    .finish_non_exhaustive()
            }
        }
    };
}

pub(crate) use debug_only;
