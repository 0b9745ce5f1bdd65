//! Each file of tests/cases, as a whole cluster.

use std::fs;

use crate::support::{check, repository};

fn holds(name: &str) {
    let text = fs::read_to_string(repository(&format!("tests/cases/{}.yaml", name.replace('_', "-")))).unwrap();
    let header = |key: &str| text.lines().find_map(|line| line.strip_prefix(key)).unwrap_or_default().trim();
    let last_starts = text.rfind("\n---\n").map_or(0, |at| text[..at].lines().count());
    let mut findings = check(&["--whole-cluster"], &text).findings;
    findings.retain(|finding| finding.line > last_starts);

    let verdict = findings.iter().map(|finding| finding.severity.as_str()).min().unwrap_or("allow");
    assert_eq!(verdict, header("# expect:"), "{findings:#?}");
    let mentions = findings.iter().any(|finding| finding.severity == verdict && finding.says(header("# mention:")));
    assert!(mentions || verdict == "allow", "{:?} is missing from {findings:#?}", header("# mention:"));
}

macro_rules! cases {
    ($($name:ident)*) => {
        $(#[test]
        fn $name() {
            holds(stringify!($name));
        })*

        #[test]
        fn every_file_is_listed() {
            for file in fs::read_dir(repository("tests/cases")).unwrap() {
                let name = file.unwrap().file_name().into_string().unwrap().replace('-', "_");
                let listed = [$(stringify!($name)),*];
                assert!(name.strip_suffix(".yaml").is_none_or(|name| listed.contains(&name)), "{name} has no test");
            }
        }
    };
}

cases! {
    azuredisk_premiumv2_host_cache
    ceph_expansion_without_expand_secret
    ceph_secret_in_other_namespace
    cephfs_debug_mount_option
    cinder_expansion_under_parameters
    claim_asks_for_class_called_default
    claim_pinned_to_released_pv
    class_uses_removed_glusterfs_provisioner
    default_annotation_capitalised
    ebs_io1_without_iops
    ebs_reclaimpolicy_under_parameters
    ebs_rwx_filesystem
    efs_missing_directoryperms
    eks_auto_mode_wrong_provisioner
    empty_class_name_skips_default
    gce_aws_only_parameter
    helmrelease_class_from_other_cloud
    helmrelease_dash_storage_class
    helmrelease_dependency_cycle
    helmrelease_dependency_name_with_slash
    helmrelease_depends_on_itself
    helmrelease_env_value_is_number
    helmrelease_grows_unexpandable_claim
    helmrelease_servicemonitor_without_crd
    helmrelease_source_name_typo
    helmrelease_target_namespace_missing
    helmrelease_valuesfrom_key_missing
    hyperdisk_below_minimum
    intree_ebs_without_csi_driver
    local_path_immediate_binding
    local_path_rwx
    longhorn_strict_local_rwx
    no_default_class
    ok_class_in_beta_annotation
    ok_classless_static_pv_no_default
    ok_efs_static_class_no_parameters
    ok_empty_class_with_volumename
    ok_helmrelease_remote_cluster
    ok_manual_class_without_object
    ok_story_reclaim_policy_mended
    ok_velero_data_mover_selector
    ok_volsync_populator
    pv_uses_removed_glusterfs_plugin
    second_default_class
    selector_on_dynamic_class
    size_decimal_pv_binary_claim
    size_in_millibytes
    smb_without_node_stage_secret
    snapshot_restore_too_small
    snapshot_source_without_apigroup
    statefulset_no_default_class
    static_claim_gets_default_class
    story_block_claim_mounted_as_directory
    story_reclaim_policy_indented
    topology_key_driver_does_not_report
    vsphere_nfs4_class_rwo_claim
}
