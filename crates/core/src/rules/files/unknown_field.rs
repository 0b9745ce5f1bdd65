use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "unknown-field",
    summary: "A StorageClass, PVC, pod volume or HelmRelease has a field that does not exist there",
    severities: Severities::DenyOrWarn,
    effect: Effect::ApplyFails,
    traits: &[Trait::AboutKey, Trait::Fixable("a misspelt key, and a field that is indented too far or not at all")],
    explanation: "kubectl and server-side apply reject the object. Other clients drop the field, so the setting is \
        lost. Workloads and HelmReleases often gain new fields, so in them only a misspelt or misplaced field is \
        reported. `fsGroup` in a container is only a warning, because many working setups have this mistake and their \
        tools drop the field.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        CLAIM,
        "  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
    storageClassName: gp3 # bad
  storageClassName: gp3 # good
",
    ]),
};
