//! Who is asking, and what a class-less claim of theirs meets while there is no default class.

use super::Review;
use crate::model::Version;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Caller {
    /// A person, who should read the message now.
    Kubectl,
    /// One of Kubernetes' own controllers.
    Controller,
    /// A GitOps controller. A denial can block the very apply that brings the class, or stall a release for good.
    Reconciler {
        /// Flux's appliers try again by themselves, and dry-run a whole stage before they apply any of it.
        retries: bool,
    },
    /// Helm, Terraform, operators.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Treatment {
    Admit,
    Hold,
    Deny,
}

/// Those that create or update the kinds that we judge.
const CONTROLLERS: [&str; 9] = [
    "statefulset-controller",
    "ephemeral-volume-controller",
    "persistent-volume-binder",
    "pvc-protection-controller",
    "cronjob-controller",
    "job-controller",
    "deployment-controller",
    "daemon-set-controller",
    "generic-garbage-collector",
];

/// Whether the API server vouches that one of Kubernetes' own controllers asks.
pub fn is_controller(review: &Review<'_>) -> bool {
    review.username() == "system:kube-controller-manager"
        || review
            .service_account()
            .is_some_and(|(namespace, name)| namespace == "kube-system" && CONTROLLERS.contains(&name))
}

impl Caller {
    /// Anyone can give any field manager, so this must decide no more than [`Self::without_default`].
    pub fn of(review: &Review<'_>, reconcilers: &[String]) -> Self {
        match &*review.field_manager() {
            manager if manager == "kube-controller-manager" || is_controller(review) => Self::Controller,
            manager if reconcilers.iter().any(|known| known == manager) => {
                Self::Reconciler { retries: ["kustomize-controller", "flux-operator"].contains(&manager) }
            }
            manager if manager.starts_with("kubectl") => Self::Kubectl,
            _ => Self::Other,
        }
    }

    pub fn without_default(self, version: Version, dry_run: bool) -> Treatment {
        match self {
            Self::Controller | Self::Reconciler { .. } if version.assigns_default_later() => Treatment::Admit,
            Self::Reconciler { retries: true } if dry_run => Treatment::Admit,
            Self::Kubectl | Self::Controller | Self::Reconciler { retries: true } => Treatment::Deny,
            _ if dry_run => Treatment::Deny,
            Self::Reconciler { retries: false } | Self::Other => Treatment::Hold,
        }
    }
}
