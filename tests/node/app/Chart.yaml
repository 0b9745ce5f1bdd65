apiVersion: v2
name: app
description: One pod with one PVC, both named after the release.
version: 1.0.0
