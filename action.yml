name: rendercheck
description: Checks a rendercheck suite on a software adapter, and uploads its report.
inputs:
  path:
    description: The folder or file of cases.
    default: cases
  images:
    description: A folder of frames to check instead. It needs `goldens`.
    default: ""
  goldens:
    description: The folder of their goldens.
    default: ""
  variant:
    description: The back end or platform whose goldens to prefer.
    default: ""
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
        IMAGES: ${{ inputs.images }}
        GOLDENS: ${{ inputs.goldens }}
        RENDERCHECK_VARIANT: ${{ inputs.variant || env.RENDERCHECK_VARIANT }}
        SHARD: ${{ inputs.shard }}
        RENDERCHECK_ADAPTER: ${{ inputs.adapter }}
      run: |
        what=(-- "$CASES")
        [ -z "$IMAGES" ] || what=(--images="$IMAGES" --goldens="$GOLDENS")
        rendercheck run ${SHARD:+--shard "$SHARD"} "${what[@]}"
    - if: always()
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.reports }}
