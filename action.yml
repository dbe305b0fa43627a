name: rendercheck
description: Checks a rendercheck suite or a folder of frames, and uploads the report.
inputs:
  path:
    description: The folder or file of cases. By default, the suite at the top of the workspace.
    default: ""
  images:
    description: A folder of frames to check instead. It needs `goldens`, and no adapter.
    default: ""
  goldens:
    description: The folder of their goldens.
    default: ""
  variant:
    description: The back end or platform whose goldens to prefer.
    default: ""
  adapter:
    description: The adapter to draw with. By default, the one that the suite pins, or else `auto`.
    default: ""
  install-adapter:
    description: Whether to install Mesa's software adapters where they are missing.
    default: "true"
  shard:
    description: The part of the suite to run, as I/N.
    default: ""
  args:
    description: Further flags of `rendercheck run`, parted by spaces or lines.
    default: ""
  reports:
    description: The suite's reports folder.
    default: reports
  artifact:
    description: The name of the uploaded report.
    default: rendercheck-report
runs:
  using: composite
  steps:
    - id: binary
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/locate.sh"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.binary.outputs.folder }}
        key: ${{ steps.binary.outputs.key }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        FOLDER: ${{ steps.binary.outputs.folder }}
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/action/install-binary.sh"
    # At once: `actions/cache` would save it only if the job ends green.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.binary.outputs.folder }}
        key: ${{ steps.binary.outputs.key }}
    - if: inputs.images == '' && inputs.install-adapter == 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install-adapter.sh"
    - shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_IMAGES: ${{ inputs.images }}
        INPUT_GOLDENS: ${{ inputs.goldens }}
        INPUT_VARIANT: ${{ inputs.variant }}
        INPUT_ADAPTER: ${{ inputs.adapter }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.reports }}
