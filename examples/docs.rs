//! The manual, so that its code blocks are compiled and run as tests.
