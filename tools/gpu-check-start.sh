#!/bin/sh
# In the folder that tools/gpu-check makes, starts a program of libexec/ with the libraries of lib/.
top=$(cd "${0%/*}/.." && pwd)
program=$top/libexec/$1
shift
export PYTHONHOME="$top/python"
others=${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

# The machine's own glibc is the one that its driver and its tools are known to work with.
if [ "${program##*/}" = batchscope-cli ] &&
  LD_LIBRARY_PATH=$top/lib$others "$program" --version >/dev/null 2>&1; then
  LD_LIBRARY_PATH=$top/lib$others exec "$program" "$@"
fi
# Debian's loader does not look where other distributions keep the driver.
exec "$top/lib/system/ld.so" --library-path "$top/lib:$top/lib/system$others:/usr/lib64" \
  "$program" "$@"
