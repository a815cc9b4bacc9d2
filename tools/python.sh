# shellcheck shell=bash
# Sets up the Python environment that builds, tests and lints the package.

# Takes a folder, then lists of requirements. It does nothing if the folder has them already.
install_python_environment() {
  local folder=$1 list
  if cat "${@:2}" | cmp --silent - "$folder/installed"; then
    return
  fi
  echo "Installing Python packages into $folder" >&2
  python3 -m venv --clear "$folder"
  for list in "${@:2}"; do
    "$folder/bin/python" -m pip install --quiet --disable-pip-version-check --requirement "$list" >&2
  done
  cat "${@:2}" >"$folder/installed"
}
