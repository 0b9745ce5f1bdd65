//! From an entry of `containers` to a [`Container`].

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::container::{Container, Variable, VariableValue, VolumeMount};

/// Linux's `PATH_MAX`.
const MAX_PATH_LENGTH: usize = 4096;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct RawContainer {
    pub name: String,
    image: String,
    command: Vec<String>,
    args: Vec<String>,
    env: Vec<RawVariable>,
    env_from: Vec<IgnoredAny>,
    pub security_context: SecurityContext,
    pub volume_mounts: Vec<RawMount>,
    pub volume_devices: Vec<RawMount>,
}

/// The security context of a pod or a container. Numbers are JSON values, because a file may have variables there.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct SecurityContext {
    run_as_user: Value,
    pub fs_group: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct RawMount {
    pub name: String,
    mount_path: String,
    sub_path: String,
    sub_path_expr: String,
    read_only: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RawVariable {
    name: String,
    value: Value,
    value_from: Option<ValueSource>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ValueSource {
    secret_key_ref: Option<SecretName>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SecretName {
    name: String,
}

impl SecurityContext {
    pub fn has_unknown_id(&self) -> bool {
        [&self.run_as_user, &self.fs_group].iter().any(|id| !id.is_null() && !id.is_i64())
    }
}

impl RawContainer {
    pub fn reduced(self, index: usize, is_init: bool, pod: &SecurityContext) -> Container {
        let own_user = Some(&self.security_context.run_as_user).filter(|user| !user.is_null());
        let mounts = self.volume_mounts.into_iter().enumerate().map(|(index, mount)| VolumeMount {
            volume: mount.name,
            path: mount.mount_path,
            sub_path: mount.sub_path,
            sub_path_expr: mount.sub_path_expr,
            read_only: mount.read_only == true,
            starts_empty: false,
            index,
        });
        Container {
            name: self.name,
            is_init,
            image: self.image,
            user: own_user.unwrap_or(&pod.run_as_user).as_i64(),
            mounts: exact(mounts),
            command: exact(self.command.into_iter()),
            args: exact(self.args.into_iter()),
            env: exact(self.env.into_iter().map(RawVariable::reduced)),
            has_env_from: !self.env_from.is_empty(),
            index,
        }
    }
}

/// `collect` would keep the larger allocation of the raw list.
fn exact<T>(items: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let mut list = Vec::with_capacity(items.len());
    list.extend(items);
    list
}

impl RawVariable {
    fn reduced(self) -> Variable {
        let value = match (self.value_from, self.value) {
            (Some(ValueSource { secret_key_ref: Some(secret) }), _) => VariableValue::FromSecret(secret.name.into()),
            (Some(_), _) => VariableValue::Other,
            (None, Value::Null) => VariableValue::Empty,
            (None, Value::String(text)) if text.is_empty() => VariableValue::Empty,
            (None, Value::String(text)) if text.starts_with('/') && text.len() <= MAX_PATH_LENGTH => {
                VariableValue::Path(text.into())
            }
            (None, _) => VariableValue::Other,
        };
        Variable { name: self.name.into(), value }
    }
}
