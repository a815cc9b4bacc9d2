#!/usr/bin/env bash
# packages_test.sh PACKAGES [PART...]: tries what a stranger gets. The parts are lint, tarball, deb,
# wheels, pip, fetch, clone and trixie. All but lint and fetch run in a minimal Debian, and so need root.
#
# The clone is of the last commit. Set SHARE_CCACHE=1 to lend it this machine's compiler cache.
set -euo pipefail

repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
packages=$(realpath "$1")
parts=("${@:2}")
((${#parts[@]} > 0)) || parts=(lint tarball deb wheels pip fetch clone trixie)
scratch=$(mktemp -d)
trap 'rm -rf --one-file-system "$scratch"' EXIT
root=$scratch/root

# Takes a pattern, then a command whose output must match it.
expect_output() {
  local output
  output=$("${@:2}" 2>&1) || true
  if ! grep -q -- "$1" <<<"$output"; then
    printf 'FAIL: %s did not print "%s", but:\n%s\n' "${*:2}" "$1" "$output" >&2
    exit 1
  fi
}

# It may take the name of a release of Debian.
make_fresh_root() {
  local release=${1-bookworm}
  local minimal=$scratch/$release
  if [[ ! -d $minimal ]]; then
    debootstrap --variant=minbase "$release" "$minimal" >/dev/null
    # apt and pip reach their packages as they do outside.
    apt-config dump | grep -i '^Acquire::http' >"$minimal/etc/apt/apt.conf.d/99outside" || true
    for setting in /etc/hosts /etc/pip.conf /usr/local/share/ca-certificates; do
      if [[ -e $setting ]]; then cp -rL --parents "$setting" "$minimal"; fi
    done
  fi
  rm -rf --one-file-system "$root"
  cp -a "$minimal" "$root"
}

# Takes a user and a line of shell. Its mounts are its own, and go when it ends.
inside() {
  # shellcheck disable=SC2016  # the inner shell expands them
  unshare --mount bash -c 'mount -t proc proc "$1/proc" && mount -t tmpfs shm "$1/dev/shm" && exec chroot --userspec="$2" "$1" "${@:3}"' \
    inside "$root" "$1" env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/tmp LANG=C.UTF-8 \
    bash -ec "cd /tmp; $2"
}

# Takes the CLI, as the root's shell spells it.
expect_parquet_is_read() {
  cp "$repository/tests/data/datasets/rows.parquet" "$root/tmp"
  expect_output "row 4, index 5" inside nobody "$1 check rows.parquet"
}

try_lint() {
  local share=$scratch/unpacked/usr/share
  lintian --fail-on error,warning "$packages"/*.deb
  dpkg-deb --extract "$packages"/*.deb "$scratch/unpacked"
  desktop-file-validate "$share"/applications/*.desktop
  appstreamcli validate --no-net "$share"/metainfo/*.xml
  for completion in "$share"/zsh/vendor-completions/*; do
    zsh -n "$completion"
  done
}

try_tarball() {
  make_fresh_root
  mkdir "$root/opt/any where"
  tar --extract --file "$packages"/*.tar.gz --strip-components=1 -C "$root/opt/any where"
  local cli="'/opt/any where/bin/batchscope-cli'"
  expect_output "packing.label-leak" inside nobody "$cli sample label-leak -o a.npz; $cli check a.npz"
  expect_parquet_is_read "$cli"
  expect_output " 0 different" inside nobody "$cli selftest"
  # These are the versions of RHEL 9, on which the manual says that it runs.
  expect_output "needs glibc 2.34" cat "$root/opt/any where/README"
  expect_output "GLIBCXX_3.4.29" cat "$root/opt/any where/README"
  # The root has a zlib of its own, which a node may lack.
  expect_output "libz.* => /opt/any where/" inside nobody "ldd $cli"
  expect_output "^0$" inside nobody "ldd $cli | grep '=> /lib' | grep -cvE 'lib(c|m|stdc..|gcc_s)\.so'"
}

try_deb() {
  make_fresh_root
  cp "$packages"/*.deb "$root/tmp/batchscope.deb"
  install_inside ./batchscope.deb shared-mime-info
  expect_output "CPU only" inside nobody "batchscope --version"
  expect_output "packing.label-leak" inside nobody \
    "batchscope-cli sample label-leak -o a.npz; batchscope-cli check a.npz"
  expect_parquet_is_read batchscope-cli
  expect_output "row 4, index 5" inside nobody "batchscope rows.parquet --screenshot rows.png"
  expect_output "PNG" inside nobody "batchscope a.npz --screenshot a.png; head -c4 a.png"
  expect_output "x-safetensors" cat "$root/usr/share/mime/globs2"
  cp "$root/tmp/a.png" "$repository/build/installed.png"
  inside root "dpkg --purge batchscope; test ! -e /usr/share/doc/batchscope" >/dev/null
}

try_fetch() {
  cmake -S "$repository/tests/consumer" -B "$scratch/consumer" -G Ninja \
    -DBATCHSCOPE_GIT="file://$repository" -DBATCHSCOPE_TAG="$(git -C "$repository" rev-parse HEAD)" >/dev/null
  cmake --build "$scratch/consumer" --parallel "$(nproc)" >/dev/null
  expect_output "^cu_seqlens 0 3 5$" "$scratch/consumer/pack_a_batch"
}

# Takes the names of packages.
install_inside() {
  inside root "apt-get update -qq; DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends $*" >/dev/null
}

# Takes what pip is to install into a fresh environment.
pip_install_inside() {
  inside root "python3 -m venv /opt/env; PIP_CERT=/etc/ssl/certs/ca-certificates.crt /opt/env/bin/pip install --quiet $*"
}

expect_package_works() {
  expect_output "packing.label-leak" inside nobody "/opt/env/bin/batchscope-cli sample label-leak -o a.npz
    /opt/env/bin/python -c 'import batchscope, numpy; print(batchscope.check(dict(numpy.load(\"a.npz\"))))'"
}

clone_into_root() {
  git clone --quiet "$repository" "$root/tmp/batchscope"
  if [[ -n ${SHARE_CCACHE-} ]]; then
    cp -a "$(ccache --get-config cache_dir)" "$root/tmp/.ccache"
  fi
}

# Debian 13 has another Python and other libraries than those that the wheels are built with.
try_wheels() {
  make_fresh_root trixie
  cp "$packages"/*.whl "$root/tmp"
  install_inside ca-certificates python3-venv
  pip_install_inside "batchscope-*.whl"
  expect_package_works
  expect_output " 0 different" inside nobody "/opt/env/bin/batchscope-cli selftest"
  cp "$repository/tests/data/datasets/rows.parquet" "$root/tmp"
  expect_output "pip install 'pyarrow" inside nobody "/opt/env/bin/batchscope-cli check rows.parquet"
  pip_install_inside pyarrow pytest
  expect_parquet_is_read /opt/env/bin/batchscope-cli
  cp -r "$repository/tests/python" "$root/tmp/tests"
  inside nobody "/opt/env/bin/python -m pytest --quiet -p no:cacheprovider tests" | tail -n20
  expect_output "Usage" inside nobody "/opt/env/bin/batchscope-audit-slurm --help"
  expect_output "libtbb" inside nobody "ls /opt/env/lib/*/site-packages/batchscope-*/licenses/bundled"

  # Any desktop has these.
  install_inside fonts-dejavu-core fontconfig-config libglib2.0-0t64 libgl1 libice6 libsm6 libx11-6 xauth xvfb
  pip_install_inside "batchscope_window-*.whl"
  expect_output "row 4, index 5" inside nobody "/opt/env/bin/batchscope rows.parquet --screenshot rows.png"
  expect_output "packing.label-leak" inside root "QT_QPA_PLATFORM=xcb xvfb-run /opt/env/bin/batchscope a.npz --screenshot a.png"
  cp "$root/tmp/a.png" "$repository/build/wheel.png"
}

# These are the packages that the manual lists for it.
try_pip() {
  make_fresh_root
  clone_into_root
  install_inside ca-certificates ccache g++ git python3-dev python3-venv libcli11-dev libdeflate-dev libfmt-dev \
    libpng-dev libtbb-dev libutf8proc-dev libyaml-cpp-dev libzstd-dev rapidjson-dev zlib1g-dev
  pip_install_inside git+file:///tmp/batchscope
  expect_package_works
}

# It may take the name of a release of Debian.
try_clone() {
  make_fresh_root "$@"
  clone_into_root
  expect_output "The window was saved as" inside root "cd batchscope; ./run"
  expect_parquet_is_read batchscope/build/bin/batchscope-cli
  expect_output "100% tests passed" inside root "cd batchscope; ./run test"
}

try_trixie() {
  try_clone trixie
}

for part in "${parts[@]}"; do
  started=$SECONDS
  "try_$part"
  echo "$part: passed in $((SECONDS - started)) s"
done
