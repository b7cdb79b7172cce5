# What the scripts share: installing packages and building. Source it; everything it prints goes to stderr.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
preset=${HAYAGO_PRESET:-default}
build_dir=$root/build-$preset
[[ $preset != default ]] || build_dir=$root/build

build_packages=(g++ cmake ninja-build libboost-dev libboost-program-options-dev libfmt-dev
                nlohmann-json3-dev libeigen3-dev zlib1g-dev doctest-dev)
# Clang's ThreadSanitizer copes with any address randomisation, which GCC 12's does not.
sanitizer_packages=(clang-19 libclang-rt-19-dev lld-19 llvm-19)
# shellcheck disable=SC2034  # The scripts that source this use it.
lint_packages=(clang-format-19)
sanitizer_presets='asan|tsan|fuzz'
[[ ! $preset =~ ^($sanitizer_presets)$ ]] || build_packages+=("${sanitizer_packages[@]}")

# The CUDA Toolkit's installer leaves nvcc off the path.
[[ ! -x /usr/local/cuda/bin/nvcc ]] || PATH=$PATH:/usr/local/cuda/bin

say() { echo "hayago: $*" >&2; }
die() { say "$@"; exit 1; }
have() { command -v "$1" >/dev/null; }

# install_packages PACKAGE...: installs those that are missing.
install_packages() {
  if ! have apt-get; then
    [[ -d $build_dir ]] || say "this system has no apt-get; the build needs its equivalents of: $*"
    return
  fi
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID == 0)); then
    say "installing missing packages: ${missing[*]}"
  else
    have sudo || die "packages are missing; as root, run: apt-get install ${missing[*]}"
    say "installing missing packages with sudo: ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  # One broken third-party source fails the update, but need not stop the installation.
  "${apt[@]}" update </dev/null >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >&2 ||
    die "could not install: ${missing[*]}"
}

# from_conda_forge NAME "PROGRAM..." PACKAGE...: installs the packages unless all the programs are on the path.
from_conda_forge() {
  local prefix=$build_dir/$1 program
  PATH=$PATH:$prefix/bin
  for program in $2; do
    have "$program" && continue
    have micromamba || die "this needs $program on the path, or micromamba to install it"
    say "installing ${*:3} from conda-forge in $prefix"
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "${@:3}" >&2 ||
      die "could not install ${*:3}"
  done
}

# build "TARGET...". Standard input is left unread, since it may hold GTP commands.
build() {
  mkdir -p "$build_dir"
  (
    flock 9  # A client may start two engines at once.
    cd "$root" || exit
    [[ -f $build_dir/build.ninja || -f $build_dir/Makefile ]] || cmake --preset "$preset" || exit
    if grep -q '^HAYAGO_CUDA:BOOL=ON' "$build_dir/CMakeCache.txt" &&
       ! grep -q '^CMAKE_CUDA_COMPILER:' "$build_dir/CMakeCache.txt"; then
      say "no working nvcc was found, so this build uses the CPU only. For the GPU, install the CUDA Toolkit 12 or 13" \
          "(https://developer.nvidia.com/cuda-downloads), delete $build_dir and run this again."
    fi
    # shellcheck disable=SC2086  # A list.
    cmake --build "$build_dir" --target $1 --parallel "$(nproc)"
  ) 9>"$build_dir/.lock" </dev/null >&2 || die "the build failed"
}
