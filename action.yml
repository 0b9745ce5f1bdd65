name: storage-gate
description: Check Kubernetes manifests for storage that would hang, and mark the lines in the pull request
branding: {icon: hard-drive, color: blue}
inputs:
  paths:
    description: Files and folders, one on each line. The default is ".", or none if `flags` has -k, -f or --set
    default: ""
  flags:
    description: More flags for `check` or `plan`. Quotes group words, and nothing is expanded
    default: ""
  base:
    description: A git revision, such as origin/main. If set, runs `plan` instead of `check` and writes the job summary
    default: ""
  version:
    description: The storage-gate release to install. The default is the release that this action belongs to
    default: ""
  repository-url:
    description: The URL to download from, as URL/releases/download/vVERSION. The default is this action's repository
    default: ""
  sha256:
    description: The checksum that the archive must have. The default is the checksum in the release's SHA256SUMS
    default: ""
runs:
  using: composite
  steps:
    - name: storage-gate
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/release/action.sh"
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FLAGS: ${{ inputs.flags }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_REPOSITORY_URL: ${{ inputs.repository-url }}
        INPUT_SHA256: ${{ inputs.sha256 }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
