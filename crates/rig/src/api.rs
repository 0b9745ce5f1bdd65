//! Raw requests to the API server: much faster than kubectl, and with no retries to hide a 429.

use serde_json::{Value, json};

use super::{Http, Reply};

#[derive(Clone)]
pub struct Api {
    http: Http,
    url: String,
    authorization: String,
    impersonate: Option<String>,
    field_manager: String,
    dry_run: bool,
}

impl Api {
    pub(super) fn new(url: &str, ca: &str, token: &str) -> Self {
        Self {
            http: Http::trusting(ca),
            url: url.to_owned(),
            authorization: format!("Bearer {token}"),
            impersonate: None,
            field_manager: "rig".to_owned(),
            dry_run: false,
        }
    }

    pub fn with_token(&self, token: &str) -> Self {
        Self { authorization: format!("Bearer {token}"), ..self.clone() }
    }

    /// Acts under another user name, with the administrator's permissions.
    pub fn as_user(&self, name: &str) -> Self {
        Self { impersonate: Some(name.to_owned()), ..self.clone() }
    }

    pub fn as_manager(&self, field_manager: &str) -> Self {
        Self { field_manager: field_manager.to_owned(), ..self.clone() }
    }

    pub fn dry_run(&self) -> Self {
        Self { dry_run: true, ..self.clone() }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "application/json", None)
    }

    /// The items of a collection.
    #[track_caller]
    pub fn list(&self, path: &str) -> Vec<Value> {
        serde_json::from_value(self.get(path).succeeds()["items"].take()).unwrap_or_default()
    }

    /// The stored object that has the kind, namespace and name of `object`.
    pub fn read(&self, object: &Value) -> Reply {
        self.get(&Self::path(object))
    }

    /// A namespaced object must carry its namespace.
    pub fn create(&self, object: &Value) -> Reply {
        self.send("POST", &Self::collection(object), "application/json", Some(object))
    }

    /// Creates as a Go client does: a 429 is repeated up to ten times, after its Retry-After. `on_retry` sees each.
    pub fn create_with_retries(&self, object: &Value, mut on_retry: impl FnMut(&Reply)) -> Reply {
        for _ in 0..10 {
            let reply = self.create(object);
            let (429, Some(seconds)) = (reply.status, reply.retry_after) else { return reply };
            on_retry(&reply);
            std::thread::sleep(std::time::Duration::from_secs(seconds));
        }
        self.create(object)
    }

    pub fn replace(&self, object: &Value) -> Reply {
        self.send("PUT", &Self::path(object), "application/json", Some(object))
    }

    /// Server-side apply, forcing conflicts as Flux does.
    pub fn apply(&self, object: &Value) -> Reply {
        let path = format!("{}?force=true", Self::path(object));
        self.send("PATCH", &path, "application/apply-patch+yaml", Some(object))
    }

    /// A JSON merge patch.
    pub fn patch(&self, object: &Value, patch: &Value) -> Reply {
        self.send("PATCH", &Self::path(object), "application/merge-patch+json", Some(patch))
    }

    /// Merges `status` into the object's status subresource.
    pub fn set_status(&self, object: &Value, status: &Value) -> Reply {
        let path = format!("{}/status", Self::path(object));
        self.send("PATCH", &path, "application/merge-patch+json", Some(&json!({"status": status})))
    }

    pub fn delete(&self, object: &Value) -> Reply {
        self.send("DELETE", &Self::path(object), "application/json", None)
    }

    /// A token, good for a day, for a ServiceAccount that exists.
    #[track_caller]
    pub fn token(&self, namespace: &str, account: &str) -> String {
        let path = format!("/api/v1/namespaces/{namespace}/serviceaccounts/{account}/token");
        let request = json!({"spec": {"expirationSeconds": 86400}});
        let granted = self.send("POST", &path, "application/json", Some(&request)).succeeds();
        granted["status"]["token"].as_str().unwrap().to_owned()
    }

    pub fn send(&self, method: &str, path: &str, content_type: &str, body: Option<&Value>) -> Reply {
        let mut url = format!("{}{path}", self.url);
        if method != "GET" {
            url.push(if path.contains('?') { '&' } else { '?' });
            url.push_str(&format!("fieldManager={}", self.field_manager));
            if self.dry_run {
                url.push_str("&dryRun=All");
            }
        }
        let mut headers = vec![("Authorization", self.authorization.as_str()), ("Content-Type", content_type)];
        if let Some(user) = &self.impersonate {
            headers.extend([("Impersonate-User", user.as_str()), ("Impersonate-Group", "system:masters")]);
        }
        let body = body.map(Value::to_string).unwrap_or_default();
        self.http.send(method, &url, &headers, body.as_bytes())
    }

    pub fn path(object: &Value) -> String {
        let name = object["metadata"]["name"].as_str().expect("the object has no name");
        format!("{}/{name}", Self::collection(object))
    }

    pub fn collection(object: &Value) -> String {
        let version = object["apiVersion"].as_str().expect("the object has no apiVersion");
        let kind = object["kind"].as_str().expect("the object has no kind").to_lowercase();
        let root = if version.contains('/') { "apis" } else { "api" };
        let plural = match kind.strip_suffix('y') {
            Some(stem) => format!("{stem}ies"),
            None if kind.ends_with('s') => format!("{kind}es"),
            None => format!("{kind}s"),
        };
        match object["metadata"]["namespace"].as_str() {
            Some(namespace) => format!("/{root}/{version}/namespaces/{namespace}/{plural}"),
            None => format!("/{root}/{version}/{plural}"),
        }
    }
}
