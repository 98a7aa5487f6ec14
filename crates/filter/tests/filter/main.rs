//! Filters, group trees and decisions, as a user meets them.

mod decisions;
mod groups;
