//! `--fix` keeps the comments and the layout around an edit.

use super::{becomes, fixed, stays};
use crate::support::{CLASS, INDENTED};

#[test]
fn comments_move_with_their_line() {
    becomes(
        CLASS,
        "parameters:\n    # The auditors ask for it.\n    reclaimPolicy: 'Retain'  # keep\n    type: gp3 # fast\n    \
        # iops: 1\n\n# Options\nmountOptions: [noatime]\n",
        "parameters:\n    type: gp3 # fast\n    # iops: 1\n# The auditors ask for it.\nreclaimPolicy: 'Retain'  # keep\n\n\
        # Options\nmountOptions: [noatime]\n",
    );
}

#[test]
fn the_comments_of_a_line_that_goes_stay() {
    becomes(
        CLASS,
        "parameters: # one\n  # two\n  reclaimPolicy: Retain # three\nreclaimPolicy: Retain\n",
        "# one\n  # two\n  # three\nreclaimPolicy: Retain\n",
    );
}

#[test]
fn several_fields_and_their_blocks_keep_their_order() {
    let fields = "reclaimPolicy: Retain\nmountOptions:\n- noatime # one\n\n# two\n- discard\nallowVolumeExpansion: true\n\
        allowedTopologies:\n  - matchLabelExpressions:\n      - key: topology.kubernetes.io/zone\n        values: [a]\n\
        volumeBindingMode: WaitForFirstConsumer\n";
    let indented: String = fields.lines().map(|line| format!("  {line}").trim_end().to_owned() + "\n").collect();
    becomes(&format!("{CLASS}parameters:\n  type: gp3\n"), &indented, fields);
    becomes(CLASS, &format!("parameters:\n{indented}"), fields);
}

#[test]
fn a_file_may_start_or_end_with_the_field() {
    becomes(CLASS, INDENTED.trim_end(), "parameters:\n  type: gp3\nreclaimPolicy: Retain");
    becomes("", &format!("parameters:\n  reclaimPolicy: Retain\n{CLASS}"), &format!("reclaimPolicy: Retain\n{CLASS}"));
}

#[test]
fn flow_style_stays() {
    for parameters in ["{type: gp3, reclaimPolicy: Retain}", "{reclaimPolicy: Retain, type: gp3}"] {
        becomes(
            CLASS,
            &format!("parameters: {parameters} # a\n"),
            "parameters: {type: gp3} # a\nreclaimPolicy: Retain\n",
        );
    }
    let head =
        "{\n  apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: a}, provisioner: ebs.csi.aws.com,\n";
    becomes(
        head,
        "  parameters: {\n    type: \"gp3\",\n    # one\n    reclaimPolicy: \"Retain\", # two\n  },\n}\n",
        "  # one\n  reclaimPolicy: \"Retain\", # two\n  parameters: {\n    type: \"gp3\",\n  },\n}\n",
    );
}

#[test]
fn json_stays_json() {
    let head = r#"{"apiVersion":"storage.k8s.io/v1","kind":"StorageClass","metadata":{"name":"a"},"provisioner":"ebs.csi.aws.com","#;
    becomes(head, r#""parameters":{"reclaimPolicy":"Retain"}}"#, r#""reclaimPolicy":"Retain"}"#);
    becomes(
        head,
        "\n\t\"parameters\": {\n\t\t\"iops\": 3000,\n\t\t\"mountOptions\": \"noatime\"\n\t}\n}\n",
        "\n\t\"mountOptions\": [\"noatime\"],\n\t\"parameters\": {\n\t\t\"iops\": \"3000\"\n\t}\n}\n",
    );
}

#[test]
fn a_file_that_would_read_differently_is_left_alone() {
    // A line after the tag would cut off the blank lines that belong to it.
    let text = format!("{CLASS}{INDENTED}  tagSpecification_1: |+\n    a=b\n\n");
    stays(&text, "misplaced-field")
        .notes(&["Not fixed: input.yaml: the edited text would not parse to the intended objects"]);
}

#[test]
fn thousands_of_objects_in_documents_and_lists_are_fixed() {
    let many = |fields: &str| {
        let class = |index: usize| CLASS.replace("gp3", &format!("c{index}")) + fields;
        let documents = (0..1000).map(|index| format!("---\n{}", class(index)));
        let items = (1000..2000).map(|index| format!("- {}\n", class(index).trim_end().replace('\n', "\n  ")));
        documents.chain(["---\napiVersion: v1\nkind: List\nitems:\n".into()]).chain(items).collect::<String>()
    };
    let (text, checked) = fixed(&many(INDENTED), &[]);
    assert!(text == many("parameters:\n  type: gp3\nreclaimPolicy: Retain\n"));
    checked.is_clean().notes(&["Fixed 2000 findings in 1 file."]);
}
