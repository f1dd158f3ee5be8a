//! The three readers and the layering, on small files.
