# Checks a suite in two shards and joins their reports. Set RENDERCHECK_GIT to rendercheck's repository.
default:
  image: rust:1-bookworm
  before_script:
    - apt-get update -q && apt-get install -qy mesa-vulkan-drivers libvulkan1
    - cargo install --locked --git "$RENDERCHECK_GIT" rendercheck

render:
  parallel: 2
  script:
    - rendercheck run cases/ --adapter lavapipe --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL"
  after_script:
    - mv reports "shard-$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [shard-*]

report:
  needs: [render]
  when: always
  script:
    - rendercheck merge shard-* --out reports --junit junit.xml
  artifacts:
    when: always
    paths: [reports]
    reports:
      junit: junit.xml
