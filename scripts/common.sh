# What the scripts share. Sourcing it moves to the root of the repository.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# With paths relative to the checkout, the packaging tests reuse the objects of the main build.
export CCACHE_BASEDIR=$PWD

announce() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

# Installs those of the named Debian packages, and of the build's own, that are missing.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local package missing=() as_root=()
  for package in $(cat cmake/debian-packages.txt) "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  announce "Installing Debian packages: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Installs the Python tools into .venv, and puts them on the path.
use_python_tools() {
  [[ -x .venv/bin/pip ]] || python3 -m venv --system-site-packages .venv
  export PATH=$PWD/.venv/bin:$PATH
  if ! cmp -s tests/requirements.txt .venv/requirements.txt; then
    announce "Installing Python packages into .venv"
    python -m pip install -q -r tests/requirements.txt
    cp tests/requirements.txt .venv/
  fi
}

# configure PRESET [CMAKE OPTIONS]
configure() {
  if ! command -v cmake >/dev/null || ! command -v ninja >/dev/null; then
    echo "Install CMake 3.24 or later, Ninja, git and a C++20 compiler, and run this again." >&2
    return 1
  fi
  cmake --log-level=WARNING -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache)" --preset "$@" \
    >/dev/null
}

configure_for_development() {
  configure develop -DPython_EXECUTABLE="$PWD/.venv/bin/python" "$@"
}

cores=$(getconf _NPROCESSORS_ONLN)
command -v nproc >/dev/null && cores=$(nproc)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$cores}
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$cores}
