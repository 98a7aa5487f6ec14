//! Filters, group trees and decisions, as a user meets them.

mod arena;
mod decisions;
mod groups;
