//! Why a Kustomization does not build: kustomize, SOPS or its variables.

use super::failure::{Cause, Failed};
use super::wordings;
use crate::doctor::diagnosis::stages::prelude::*;
use crate::rules::repository::{build_failed, undefined_variable};

pub fn cause(failed: &Failed<'_>) -> Option<Cause> {
    if failed.failure.reason != "BuildFailed" && !failed.says("is SOPS encrypted") {
        return None;
    }
    let named = [variable, variables_source, absent_file].iter().find_map(|cause| cause(failed));
    named.or_else(|| wordings::cause(wordings::BUILD, failed))
}

fn variable(failed: &Failed<'_>) -> Option<Cause> {
    let name = failed.between("variable not set (strict mode): \"", "\"")?;
    let defined = failed.object.spec.post_build.iter().flat_map(|post_build| post_build.substitute.keys());
    let similar = text::near_miss(name, defined.map(String::as_str));
    let hint = similar.map(|other| format!(" postBuild.substitute has {}.", text::quoted(other))).unwrap_or_default();
    let message = format!("The variable {} has no value and no default.{hint}", text::quoted(name));
    let advice = "Define the variable under exactly that name in postBuild, or correct the name in the file that uses \
        it. In that file, ${NAME:=DEFAULT} gives it a default and $${NAME} keeps the text.";
    Some(failed.mistake(&undefined_variable::RULE, path!["spec", "postBuild"], &message, advice))
}

fn variables_source(failed: &Failed<'_>) -> Option<Cause> {
    let (kind, name) =
        failed.between("substitute from '", "'").filter(|_| failed.says("not found"))?.split_once('/')?;
    let source = text::object(&text::printable(kind), &failed.id.namespace, name);
    let message = format!("It takes variables from the {source}, which does not exist.");
    let advice = "Create it in that namespace from outside this Kustomization, correct the name, \
        or mark the entry optional: true.";
    Some(failed.mistake(&build_failed::RULE, path!["spec", "postBuild", "substituteFrom"], &message, advice))
}

fn absent_file(failed: &Failed<'_>) -> Option<Cause> {
    let (before, _) = failed.failure.message.rsplit_once(": no such file or directory")?;
    // The controller unpacks the source into a folder `kustomization-NUMBER`.
    let (_, in_scratch) = before.rsplit_once(" /")?.1.split_once("kustomization-")?;
    let file = text::quoted(in_scratch.split_once('/')?.1);
    let message = format!("A kustomization.yaml lists {file}, which is not in {}.", failed.source_in_words());
    let advice = "Commit that file, or correct or remove the entry. If it is committed, .sourceignore or the source's \
        spec.ignore leaves it out.";
    Some(failed.error(&build_failed::RULE, message).with_fix(failed.in_content(advice)).into())
}
