# Sourced by the other scripts: installs the conda environment and builds in it.
# Standard output is left to the caller; everything here reports on standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
prefix=$root/.conda
build=$root/build/release

install_micromamba() {
  local platform
  case "$(uname -s)-$(uname -m)" in
    Linux-x86_64) platform=linux-64 ;;
    Linux-aarch64) platform=linux-aarch64 ;;
    *) echo "priorfit: install micromamba, mamba or conda, then run this again" >&2; return 1 ;;
  esac
  mkdir -p "$root/.micromamba"
  curl -fsSL "https://micro.mamba.pm/api/micromamba/$platform/latest" |
    tar -xj -C "$root/.micromamba" bin/micromamba
}

find_installer() {
  local own=$root/.micromamba/bin/micromamba
  type -P micromamba || type -P mamba || type -P conda ||
    { { [[ -x $own ]] || install_micromamba; } && echo "$own"; }
}

# Installs .conda/ afresh unless it was made from the current environment.yml.
install_environment() {
  cmp -s "$root/environment.yml" "$prefix/environment.yml" && return
  local installer
  installer=$(find_installer)
  echo "priorfit: installing dependencies into $prefix" >&2
  rm -rf "$prefix" "$root"/build/*/
  "$installer" env create --yes --quiet --prefix "$prefix" --file "$root/environment.yml" >&2
  cp "$root/environment.yml" "$prefix/environment.yml"
}

# Builds the given targets. The compiler's output shows only when the build fails.
build_targets() {
  if [[ ! -f $build/build.ninja ]]; then
    echo "priorfit: building (a few minutes, once)" >&2
    cmake -S "$root" --preset release
  fi
  cmake --build "$build" --target "$@"
}

# Installs the environment, then builds the targets that are given, if any.
prepare() {
  export PATH=$prefix/bin:$PATH
  mkdir -p "$root/build"
  (
    # Two commands started together must not install or build over each other.
    flock 9
    install_environment
    (($# > 0)) || exit 0
    local log=$root/build/build.log
    build_targets "$@" >"$log" || { cat "$log" >&2; exit 1; }
  ) 9>"$root/build/lock"
}
