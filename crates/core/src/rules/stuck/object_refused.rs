use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "object-refused",
    summary: "The API server or another webhook refuses an object of Flux's or Argo CD's",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "The cause can be an unknown field, a wrong type or value, a quota, a policy, a webhook that is down, or a \
        missing right. For Argo CD it is reported only where the object or the field is about storage.",
    example: Example::NONE,
};
