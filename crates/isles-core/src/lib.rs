//! The engine behind `isles`.
