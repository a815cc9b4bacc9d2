# shellcheck shell=bash disable=SC2034  # the lists are for the scripts that source this one
# The Debian packages that the project needs, how to get them, and how to build with them.

# Paths in the cache are then relative, so other build folders and other clones reuse it.
CCACHE_BASEDIR=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export CCACHE_BASEDIR CCACHE_NOHASHDIR=1

build_packages=(
  ca-certificates ccache cmake g++ ninja-build python3-pip
  libcli11-dev libdeflate-dev libfmt-dev libtbb-dev libutf8proc-dev libyaml-cpp-dev rapidjson-dev
  libpng-dev libzstd-dev zlib1g-dev
  qt6-base-dev qt6-qpa-plugins qt6-svg-dev qt6-wayland libgl-dev libqcustomplot-dev
  fonts-dejavu-core fonts-inter
)
# From Qt 6.7 on, the plugin that draws our icons is a package of its own.
if ! grep -qsxE 'VERSION_ID="(12|22.04|24.04)"' /etc/os-release; then
  build_packages+=(qt6-svg-plugins)
fi
test_packages=(librapidcheck-dev python3-dev python3-venv)
browser_packages=(chromium)
bench_packages=(libbenchmark-dev time)
slurm_packages=(munge slurm-client slurmctld slurmd)
packaging_packages=(dpkg-dev file python3-dev python3-venv xz-utils)
package_test_packages=(appstream debootstrap desktop-file-utils git lintian zsh)
fuzz_packages=(clang-19 libclang-rt-19-dev llvm-19)
# Earlier versions of clang-tidy also search the system's headers, which takes four times as long.
lint_packages=(clang-format-19 clang-tidy-22 git shellcheck)

# A compile job can take over a gigabyte.
job_count() {
  local cores by_memory
  cores=$(nproc)
  by_memory=$(awk '/MemTotal/ { print int($2 / 1500000) + 1 }' /proc/meminfo)
  echo $((cores < by_memory ? cores : by_memory))
}

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

install_packages() {
  local package missing=() offered=() as_root=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  if ((${#missing[@]} == 0)); then
    return
  fi

  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here, so nothing is installed. The build needs a C++20 compiler, Qt 6.4" >&2
    echo "or later, and your distribution's counterparts of: ${missing[*]}" >&2
    return
  fi
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      exit 2
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  for package in "${missing[@]}"; do
    if [[ $(LC_ALL=C apt-cache policy "$package") == *"Candidate: "[0-9]* ]]; then
      offered+=("$package")
    else
      echo "Your distribution has no package $package, so the build may lack it." >&2
    fi
  done
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends "${offered[@]}" >&2
}
