//! Who sent the request, and how we answer their PVC without a StorageClass while there is no default class.

use super::Review;
use crate::model::Version;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Caller {
    /// A person, who should read the message now.
    Kubectl,
    /// One of Kubernetes' own controllers.
    Controller,
    /// A GitOps controller. A denial can block the apply that creates the class, or stall a release forever.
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

/// The Kubernetes controllers that create or update the kinds that we check.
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

/// Whether the authenticated user is one of Kubernetes' own controllers.
pub fn is_controller(review: &Review<'_>) -> bool {
    review.username() == "system:kube-controller-manager"
        || review
            .service_account()
            .is_some_and(|(namespace, name)| namespace == "kube-system" && CONTROLLERS.contains(&name))
}

impl Caller {
    /// A caller can name any field manager, so use the result only for [`Self::without_default`].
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
