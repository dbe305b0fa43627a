#!/usr/bin/env bash
# Installs Mesa's software adapters, unless they are there. Root and sudo are used if they can be had.
set -euo pipefail

DEBIAN_PACKAGES=(mesa-vulkan-drivers libvulkan1 libegl1 libegl-mesa0 libgl1-mesa-dri)

# Further arguments go before apt-get.
install_for_system() {
  "$@" apt-get update -q
  "$@" env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "${DEBIAN_PACKAGES[@]}"
}

# Puts a folder at the front of a list in the environment of later steps.
prepend() {
  local name=$1 folder=$2 usual=${3:-}
  local rest=${!name:-$usual}
  echo "$name=$folder${rest:+:$rest}" >> "$GITHUB_ENV"
}

# Unpacks the packages that the system lacks into a folder of the job's.
install_for_job() {
  local work=$RUNNER_TEMP/rendercheck-mesa
  local root=$work/root
  local options=(-o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o Debug::NoLocking=true)
  mkdir -p "$work/lists/partial" "$work/cache/archives/partial" "$root"
  apt-get "${options[@]}" update -q
  apt-get "${options[@]}" install -qy --download-only --no-install-recommends "${DEBIAN_PACKAGES[@]}"
  find "$work/cache/archives" -name '*.deb' -exec dpkg --extract {} "$root" \;

  # Some manifests name their driver by its place in the system.
  find "$root/usr/share" -name '*.json' -exec sed -i "s|\"/usr/lib/|\"$root/usr/lib/|" {} +
  local libraries
  libraries=usr/lib/$(uname -m)-linux-gnu
  prepend LD_LIBRARY_PATH "$root/$libraries"
  prepend LIBGL_DRIVERS_PATH "$root/$libraries/dri" "/$libraries/dri"
  prepend XDG_DATA_DIRS "$root/usr/share" /usr/local/share:/usr/share
  prepend __EGL_VENDOR_LIBRARY_DIRS "$root/usr/share/glvnd/egl_vendor.d" /usr/share/glvnd/egl_vendor.d
}

is_installed() {
  [ "$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2> /dev/null | grep -cx installed)" = $# ]
}

install_on_linux() {
  if ! command -v apt-get > /dev/null; then
    echo "This system has no apt-get, so nothing is installed; \`rendercheck adapters\` says what it needs."
  elif is_installed "${DEBIAN_PACKAGES[@]}"; then
    echo "Mesa is installed already."
  elif [ "$(id -u)" = 0 ]; then
    install_for_system
  elif sudo -n true 2> /dev/null; then
    install_for_system sudo -E
  else
    install_for_job
  fi
}

case $RUNNER_OS in
  Linux) install_on_linux ;;
  macOS) brew install --quiet mesa vulkan-loader ;;
  Windows) echo "WARP is part of Windows." ;;
esac
