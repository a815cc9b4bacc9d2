# shellcheck shell=bash
# Sets up the Python environment of the benchmarks' peers.

# Takes the checkout, and the folder to make it in.
install_peers() {
  local lists=$1/tests/bench/peers folder=$2
  local pip=("$folder/bin/python" -m pip install --root-user-action=ignore --quiet --disable-pip-version-check)
  if [[ -e $folder/installed && -z $(find "$lists" -name '*.txt' -newer "$folder/installed") ]]; then
    return
  fi

  echo "Installing PyTorch and the other peers into $folder" >&2
  rm -rf "$folder"
  if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$folder" -c conda-forge python=3.12 pip pytorch-cpu
  else
    python3 -m venv "$folder"
    # PyPI's build brings gigabytes of CUDA libraries along, so it is the second choice.
    "${pip[@]}" --retries 0 --index-url https://download.pytorch.org/whl/cpu torch ||
      "${pip[@]}" torch
  fi
  "${pip[@]}" --requirement "$lists/requirements.txt"
  "${pip[@]}" --no-deps --requirement "$lists/requirements-without-dependencies.txt"
  touch "$folder/installed"
}
