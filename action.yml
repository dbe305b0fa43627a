name: rendercheck
description: Checks a rendercheck suite on a software adapter, and uploads its report.
inputs:
  path:
    description: The folder or file of cases.
    default: cases
  adapter:
    description: The adapter to draw with.
    default: lavapipe
  shard:
    description: The part of the suite to run, as I/N.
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
    - if: runner.os == 'Linux'
      shell: bash
      run: sudo apt-get update -q && sudo apt-get install -qy mesa-vulkan-drivers libvulkan1 libegl1 libegl-mesa0 libgl1-mesa-dri
    - shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH"
    - shell: bash
      env:
        CASES: ${{ inputs.path }}
        SHARD: ${{ inputs.shard }}
        RENDERCHECK_ADAPTER: ${{ inputs.adapter }}
      run: rendercheck run ${SHARD:+--shard "$SHARD"} -- "$CASES"
    - if: always()
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.reports }}
