# expect: deny
# rule: misplaced-field
# mention: conflicts with the top-level reclaimPolicy: Retain, which stays
# why: Moving the stray value would turn Retain into Delete.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: keep}
provisioner: ebs.csi.aws.com
reclaimPolicy: Retain
mountOptions: [noatime]
parameters:
  type: gp3
  reclaimPolicy: Delete
