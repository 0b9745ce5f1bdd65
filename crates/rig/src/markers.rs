//! Markers in the values of a rule's example, to find out which of them get printed.

use serde_json::{Value, json};

/// Valid as a name, so that objects with it are still stored.
pub const MARKER: &str = "canary";
/// The end of a key that goes into its marker.
const KEY_LETTERS: usize = 12;

/// The example with one more parameter in each class and one more value in each map of a release's values, and with
/// the data of its Secrets replaced. Its rule still applies. None of these markers may ever be printed.
pub fn beside_the_values(example: &str) -> Vec<Value> {
    let mut objects = objects(example);
    for object in &mut objects {
        match object["kind"].as_str().unwrap() {
            "StorageClass" => object["parameters"]["connection"] = MARKER.into(),
            "HelmRelease" => add_to_each_map(&mut object["spec"]["values"]),
            "PersistentVolume" if object["spec"]["csi"].is_object() => {
                object["spec"]["csi"]["volumeAttributes"]["connection"] = MARKER.into();
            }
            "Secret" | "ConfigMap" => {
                let field = if object["kind"] == "Secret" { "stringData" } else { "data" };
                object[field]["connection"] = MARKER.into();
                let data = object[field].as_object_mut().unwrap();
                data.values_mut().for_each(|value| *value = format!("connection: {MARKER}").into());
            }
            _ => {}
        }
    }
    objects
}

/// The same, and each parameter and value that the example has is replaced too. The marker of a parameter or of a
/// storage setting names its key, as a finding about that field may show it.
pub fn in_every_value(example: &str) -> Vec<Value> {
    let mut objects = beside_the_values(example);
    for object in &mut objects {
        for (pointer, are_parameters) in [("/parameters", true), ("/spec/values", false)] {
            object.pointer_mut(pointer).into_iter().for_each(|values| replace("", values, are_parameters));
        }
    }
    objects
}

/// `finding` is the text of one finding, or one line of it.
#[track_caller]
pub fn assert_none_leaks(finding: &str) {
    let text = finding.to_lowercase();
    for (at, _) in text.match_indices(MARKER) {
        let code: String = text[at + MARKER.len()..].chars().take_while(char::is_ascii_digit).collect();
        let letters = code.as_bytes().chunks(3).map(|digits| str::from_utf8(digits).unwrap().parse::<u8>().unwrap());
        let key: String = letters.map(char::from).collect();
        assert!(!key.is_empty() && text.contains(&key), "a value leaks in:\n{finding}");
    }
}

fn objects(example: &str) -> Vec<Value> {
    let documents: Vec<Value> = serde_saphyr::from_multiple(example).unwrap();
    documents.into_iter().filter(Value::is_object).collect()
}

fn add_to_each_map(value: &mut Value) {
    match value {
        Value::Null => *value = json!({"connection": MARKER}),
        Value::Array(items) => items.iter_mut().for_each(add_to_each_map),
        Value::Object(map) => {
            map.values_mut().for_each(add_to_each_map);
            map.insert("connection".into(), MARKER.into());
        }
        _ => {}
    }
}

fn replace(key: &str, value: &mut Value, is_parameter: bool) {
    let lower = key.to_lowercase();
    let may_show = match is_parameter {
        true => !["connection", "mountoptions"].contains(&lower.as_str()),
        false => lower.contains("storageclass") || ["size", "existingclaim", "reclaimpolicy"].contains(&lower.as_str()),
    };
    match value {
        Value::Object(map) => map.iter_mut().for_each(|(key, value)| replace(key, value, is_parameter)),
        Value::Array(items) => items.iter_mut().for_each(|item| replace(key, item, is_parameter)),
        // Switches stay, so that the rest is still read.
        Value::Bool(_) | Value::Null => {}
        _ if may_show => {
            // A Secret's name and namespace are one reference.
            let lower = lower.replace("secret-namespace", "secret-name");
            let end = &lower.as_bytes()[lower.len().saturating_sub(KEY_LETTERS)..];
            *value = format!("{MARKER}{}x", end.iter().map(|byte| format!("{byte:03}")).collect::<String>()).into();
        }
        _ => *value = MARKER.into(),
    }
}

/// The objects in block style, and all on one line.
pub fn in_both_styles(objects: &[Value]) -> [String; 2] {
    let documents: Vec<_> = objects.iter().map(|object| serde_saphyr::to_string(object).unwrap()).collect();
    [documents.join("---\n"), json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string()]
}

/// `check` gives what one run prints in this format.
#[track_caller]
pub fn assert_none_in_any_format(check: impl Fn(&str) -> String) {
    for (format, separator) in [("text", "\n\n"), ("json", "\n    },"), ("sarif", "\n"), ("github", "\n")] {
        check(format).split(separator).for_each(assert_none_leaks);
    }
}
