# Known only as the target of kubernetes.io/portworx-volume. The Portworx server judges the parameters.
name: pxd.portworx.com
version: any
