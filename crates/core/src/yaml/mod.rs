//! Reads YAML and JSON the way kubectl and Helm do, and remembers where each value was written.

mod decode;
mod embedded;
mod events;
mod node;
mod parse;
mod pieces;
mod position;
mod read;
mod scalar;
mod write;

pub use decode::{Mismatch, decode};
pub use node::{Entry, FieldSpan, Node, Value};
pub use parse::{Document, Error, documents, documents_of, single};
pub use pieces::{Piece, pieces, smallest_pieces};
pub use position::{Cursor, Position};
pub use read::{ensure_size, read_text};
pub use scalar::Scalar;
pub use write::from_json;
