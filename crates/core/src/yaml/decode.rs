//! Decodes a tree into the model. A field of the wrong type reads as empty, so that other fields can still be checked.

use std::cell::Cell;

use serde::de::value::{Error, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, IntoDeserializer, Visitor};

use super::node::{Entry, Node, Span, Value};
use super::scalar::Scalar;
use crate::model::{Kind, Object};

/// The first value that had the wrong type.
#[derive(Clone, Copy, Debug)]
pub struct Mismatch {
    pub span: Span,
    pub expected: &'static str,
}

pub fn decode(kind: Kind, node: &Node<'_>) -> Option<(Object, Option<Mismatch>)> {
    let mismatch = Cell::new(None);
    let object = Object::decode(kind, Lenient { node, mismatch: &mismatch }).ok()?;
    Some((object, mismatch.get()))
}

#[derive(Clone, Copy)]
struct Lenient<'n, 'a> {
    node: &'n Node<'a>,
    mismatch: &'n Cell<Option<Mismatch>>,
}

impl<'n, 'a> Lenient<'n, 'a> {
    fn expect(self, expected: &'static str) {
        if !self.node.is_null() && self.node.type_name() != expected && self.mismatch.get().is_none() {
            self.mismatch.set(Some(Mismatch { span: self.node.span, expected }));
        }
    }

    fn visit_entries<'de, V: Visitor<'de>>(self, keep: fn(&&Entry<'a>) -> bool, visitor: V) -> Result<V::Value, Error> {
        self.expect("a map");
        let entries = self.node.entries().iter().filter(keep);
        visitor.visit_map(MapDeserializer::new(entries.map(|entry| (&*entry.key, Self { node: &entry.node, ..self }))))
    }
}

impl<'de> Deserializer<'de> for Lenient<'_, '_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self.node.value {
            Value::Scalar(Scalar::Null, _) => visitor.visit_unit(),
            Value::Scalar(Scalar::Bool(value), _) => visitor.visit_bool(*value),
            Value::Scalar(Scalar::Integer(value), _) => visitor.visit_i64(*value),
            Value::Scalar(Scalar::Float(value), _) => visitor.visit_f64(*value),
            Value::Scalar(Scalar::Text, text) => visitor.visit_str(text),
            Value::List(_) => self.deserialize_seq(visitor),
            Value::Map(_) => self.deserialize_map(visitor),
        }
    }

    /// Anything reads as text, so that rules see a top-level field that slipped under `parameters`.
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self.node.value {
            Value::Scalar(Scalar::Null, _) => visitor.visit_str(""),
            Value::Scalar(Scalar::Bool(value), _) => visitor.visit_string(value.to_string()),
            Value::Scalar(_, text) => visitor.visit_str(text),
            _ => visitor.visit_string(self.node.to_json().to_string()),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.expect("a boolean");
        visitor.visit_bool(matches!(self.node.value, Value::Scalar(Scalar::Bool(true), _)))
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.expect("a number");
        visitor.visit_i64(if let Value::Scalar(Scalar::Integer(value), _) = self.node.value { value } else { 0 })
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.node.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.expect("a list");
        visitor.visit_seq(SeqDeserializer::new(self.node.items().iter().map(|node| Self { node, ..self })))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.visit_entries(|_| true, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        self.visit_entries(|entry| !entry.node.is_null(), visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit unit_struct newtype_struct tuple tuple_struct
        enum identifier
    }
}

impl IntoDeserializer<'_, Error> for Lenient<'_, '_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
