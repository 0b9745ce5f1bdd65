//! The format of an image file. docs/images.md describes it for users.

use serde::Deserialize;

/// In a path, it stands for the first number of the tag.
const MAJOR: &str = "{major}";

/// A container image that keeps data, or several that behave alike.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Image {
    pub name: String,
    /// How a message names the program.
    pub app: String,
    /// The repositories that were read, each with its commit.
    #[serde(default)]
    pub source: Vec<String>,
    /// Paths without the registry. `library/x` is an official image of Docker Hub.
    pub repositories: Vec<String>,
    pub holds: Holds,
    /// The programs that start the server, as the first word of `command` or `args`.
    #[serde(default)]
    pub commands: Vec<String>,
    /// The variables with a password that the first start stores with the data.
    #[serde(default)]
    pub password_env: Vec<String>,
    pub retention: Option<RetentionFlags>,
    user: Option<i64>,
    data: Option<DataSettings>,
    image_volumes: Option<Vec<String>>,
    refuses_lost_and_found: Option<bool>,
    chowns_unless_user: Option<i64>,
    chowns: Option<Vec<String>>,
    #[serde(default)]
    versions: Vec<Versions>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Holds {
    /// Losing the folder loses the user's data.
    Database,
    /// Settings, dashboards, metrics or jobs.
    State,
    /// It often runs without a volume on purpose.
    Cache,
}

/// Where the data folder is, and what moves it.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct DataSettings {
    path: Option<String>,
    env: Vec<String>,
    flags: Vec<String>,
    moved_by: Vec<String>,
}

/// The arguments that limit how much the app keeps.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RetentionFlags {
    pub time: String,
    pub size: String,
    /// How long it keeps data if no argument limits it.
    pub default_days: u64,
}

/// What differs in a range of tags.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct Versions {
    since: Option<String>,
    before: Option<String>,
    user: Option<i64>,
    data: Option<DataSettings>,
    image_volumes: Option<Vec<String>>,
    refuses_lost_and_found: Option<bool>,
    chowns_unless_user: Option<i64>,
    chowns: Option<Vec<String>>,
}

/// What is known of an image at one tag.
#[derive(Clone, Debug)]
pub struct TaggedImage<'a> {
    pub image: &'a Image,
    pub user: Option<i64>,
    /// The data folder, unless a setting moves it.
    pub data_path: Option<String>,
    /// False if the tag leaves open which folder under `data_path` it is.
    pub is_data_path_exact: bool,
    /// The variables that replace the data folder. The first that is set wins.
    pub data_env: &'a [String],
    /// The arguments that replace it. They win over the variables.
    pub data_flags: &'a [String],
    /// Arguments, variables and mounted paths by which a configuration can move the data folder to a place that we
    /// cannot see.
    pub data_moved_by: Vec<&'a str>,
    /// The `VOLUME` lines. The runtime puts a scratch folder at each, which hides a mount above it.
    pub volumes: Vec<&'a str>,
    pub refuses_lost_and_found: bool,
    /// As any other user, the entrypoint runs `chown` on the data, and exits if that fails.
    pub chowns_unless_user: Option<i64>,
    /// Other folders that the entrypoint must be able to change.
    pub chowns: Vec<&'a str>,
}

impl Image {
    /// With a tag that has no number, only what all versions agree on is known.
    pub fn at(&self, tag: &str) -> TaggedImage<'_> {
        let number = numbers(tag);
        let possible = self.versions.iter().filter(|versions| versions.includes(&number) != Some(false));
        let mut known: Option<TaggedImage<'_>> = None;
        for versions in possible.map(Some).chain([None]) {
            let one = self.with(versions, number.first().copied());
            let all = known.take().map_or(one.clone(), |known| known.agreeing_with(&one));
            if versions.is_none_or(|versions| versions.includes(&number) == Some(true)) {
                return all;
            }
            known = Some(all);
        }
        self.with(None, None)
    }

    fn with<'a>(&'a self, versions: Option<&'a Versions>, major: Option<u64>) -> TaggedImage<'a> {
        macro_rules! field {
            ($name:ident) => {
                versions.and_then(|versions| versions.$name.as_ref()).or(self.$name.as_ref())
            };
        }
        let texts = |list: Option<&'a Vec<String>>| list.into_iter().flatten().map(String::as_str).collect();
        let data = field!(data);
        let path = data.and_then(|data| data.path.as_deref());
        let filled = |path: &str| match major {
            Some(major) => path.replace(MAJOR, &major.to_string()),
            None => common_parent(path, &path.replace(MAJOR, "")),
        };
        TaggedImage {
            image: self,
            user: field!(user).copied(),
            data_path: path.map(filled),
            is_data_path_exact: major.is_some() || !path.is_some_and(|path| path.contains(MAJOR)),
            data_env: data.map_or(&[], |data| &data.env),
            data_flags: data.map_or(&[], |data| &data.flags),
            data_moved_by: texts(data.map(|data| &data.moved_by)),
            volumes: texts(field!(image_volumes)),
            refuses_lost_and_found: field!(refuses_lost_and_found) == Some(&true),
            chowns_unless_user: field!(chowns_unless_user).copied(),
            chowns: texts(field!(chowns)),
        }
    }

    /// Catches the typos that would make an entry never match.
    pub fn validate(&self) -> Result<(), String> {
        if self.repositories.is_empty() {
            return Err("`repositories` is empty".into());
        }
        let is_path =
            |name: &str| !name.contains([':', '@']) && name.split('/').next().is_some_and(|first| !first.contains('.'));
        if let Some(name) = self.repositories.iter().find(|name| !is_path(name)) {
            return Err(format!("write the repository {name:?} without a registry, tag or digest"));
        }
        let bounds = self.versions.iter().flat_map(|versions| versions.since.iter().chain(&versions.before));
        if let Some(bound) = bounds.into_iter().find(|bound| numbers(bound).is_empty()) {
            return Err(format!("the version {bound:?} does not start with a number"));
        }
        for tagged in self.versions.iter().map(Some).chain([None]).map(|versions| self.with(versions, Some(1))) {
            let mut folders = tagged.data_path.as_deref().into_iter().chain(tagged.volumes).chain(tagged.chowns);
            if let Some(folder) = folders.find(|folder| !folder.starts_with('/')) {
                return Err(format!("the folder {folder:?} does not start with a slash"));
            }
        }
        Ok(())
    }
}

impl Versions {
    /// `None` if the tag is too short to tell, as `8` is beside `8.4`.
    fn includes(&self, tag: &[u64]) -> Option<bool> {
        let is_at_least = |bound: &String| {
            let bound = numbers(bound);
            (tag.len() >= bound.len() || !bound.starts_with(tag)).then(|| tag >= bound.as_slice())
        };
        let has_begun = self.since.as_ref().map_or(Some(true), is_at_least);
        let has_ended = self.before.as_ref().map_or(Some(false), is_at_least);
        match (has_begun, has_ended) {
            (Some(false), _) | (_, Some(true)) => Some(false),
            (Some(true), Some(false)) => Some(true),
            _ => None,
        }
    }
}

impl TaggedImage<'_> {
    fn agreeing_with(mut self, other: &Self) -> Self {
        self.user = self.user.filter(|_| self.user == other.user);
        self.chowns_unless_user = self.chowns_unless_user.filter(|user| other.chowns_unless_user == Some(*user));
        self.refuses_lost_and_found &= other.refuses_lost_and_found;
        self.is_data_path_exact &= other.is_data_path_exact && self.data_path == other.data_path;
        self.data_path = self.data_path.zip(other.data_path.as_ref()).map(|(own, other)| common_parent(&own, other));
        if (self.data_env, self.data_flags) != (other.data_env, other.data_flags) {
            let settings = [self.data_env, self.data_flags, other.data_env, other.data_flags];
            self.data_moved_by.extend(settings.into_iter().flatten().map(String::as_str));
            (self.data_env, self.data_flags) = (&[], &[]);
        }
        self.data_moved_by.extend(&other.data_moved_by);
        self.volumes.retain(|folder| other.volumes.contains(folder));
        self.chowns.retain(|folder| other.chowns.contains(folder));
        self
    }
}

fn common_parent(one: &str, other: &str) -> String {
    let shared = one.split('/').zip(other.split('/')).take_while(|(own, other)| own == other);
    Vec::from_iter(shared.map(|(part, _)| part)).join("/")
}

/// The version that a tag starts with: `[16, 4]` for `16.4-alpine`, and nothing for `latest` or a commit's hash.
fn numbers(tag: &str) -> Vec<u64> {
    let version = tag.strip_prefix('v').unwrap_or(tag).split(['-', '_']).next().unwrap_or_default();
    version.split('.').map_while(|part| part.parse().ok()).collect()
}
