# shellcheck shell=bash
# Gathers the notices of what a package carries, into the folder that `notices` names.

copy_notice_of_package() {
  if [[ -f /usr/share/doc/$1/copyright ]]; then
    cp "/usr/share/doc/$1/copyright" "${notices:?}/$1"
  fi
}

# Takes a library's file name, which may be a pattern.
copy_notice_of_library() {
  local owner
  owner=$(dpkg-query --search "*/$1" 2>/dev/null | head -n1) || true
  copy_notice_of_package "${owner%%:*}"
}

# Takes what the program prints for --version.
copy_notices_of_compiled_in() {
  local toolkit licence
  copy_notice_of_package libcli11-dev
  copy_notice_of_package rapidjson-dev
  # Debian's notices refer to these.
  cp /usr/share/common-licenses/{Apache-2.0,GPL-2,LGPL-2.1,LGPL-3} "${notices:?}" 2>/dev/null || true
  if [[ $1 == *"with CUDA"* ]]; then
    toolkit=$(dirname "$(realpath "$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)")")/..
    # NVIDIA's installer, its Debian packages and its wheels each keep the licence in another place.
    for licence in "$toolkit"/{EULA.txt,LICENSE} /usr/share/doc/cuda-{cudart,cccl}-[0-9]*/copyright \
      "$toolkit"/dist-info/nvidia_cuda_{runtime,cccl}-*/licenses/*; do
      if [[ -f $licence ]]; then cat "$licence"; fi
    done >"$notices/cuda"
    if [[ ! -s $notices/cuda ]]; then
      echo "The licence of the CUDA toolkit was not found. Add it before you pass this package on." >&2
    fi
  fi
}
