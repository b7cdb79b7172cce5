#!/usr/bin/env bash
# Usage: toolkit_test.sh CMAKE. The build's choice of nvcc, host compiler and GPU generations, among fakes.
set -euo pipefail
cmake=$1
source_folder=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# program FILE SCRIPT
program() { mkdir -p "$(dirname "$1")" && printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1"; }

# nvcc FILE RELEASE [HOST]: a compiler that works only with HOST, if one is given.
nvcc() {
  program "$1" "case \$1 in
    --version) echo 'Cuda compilation tools, release $2, V$2.1' ;;
    --list-gpu-arch) printf 'compute_%s\n' 61 75 80 86 89 90 ;;
    *${3:-}) ;;
    *) echo 'error: unsupported GNU version!'; exit 1 ;;
  esac"
}

# cards CUDA_RELEASE CAPABILITY...
cards() { program bin/nvidia-smi "if [ \$# = 0 ]; then echo 'CUDA Version: $1'; else printf '%s\n' ${*:2}; fi"; }

cat >choose.cmake <<EOF
cmake_minimum_required(VERSION 3.22)
set(HAYAGO_TOOLKIT_FOLDERS $scratch/cuda* CACHE STRING "")
include($source_folder/kernels/cuda/choose_toolkit.cmake)
hayago_choose_toolkit(nvcc host faults)
if(nvcc)
  hayago_choose_architectures(architectures \${nvcc})
endif()
message("\${nvcc}|\${host}|\${architectures}|\${faults}")
EOF

# expect PATTERN [VARIABLE=VALUE...]
expect() {
  local chosen
  chosen=$(env -i PATH="$scratch/bin" "${@:2}" "$cmake" -DHAYAGO_PORTABLE="${portable:-OFF}" -P choose.cmake 2>&1)
  chosen=${chosen//"$scratch/"/}
  # shellcheck disable=SC2053  # It is a pattern.
  [[ $chosen == $1 ]] || { echo "FAILED: expected '$1', not '$chosen'"; exit 1; }
}

expect '|||'
nvcc bin/nvcc 11.5
expect '|||*bin/nvcc is release 11.5*'
nvcc cuda-12.4/bin/nvcc 12.4 g++-12
expect '|||*cuda-12.4/bin/nvcc works with no host compiler here: error: unsupported GNU version!'
program bin/g++-14 '' && program bin/g++-12 ''
expect 'cuda-12.4/bin/nvcc|bin/g++-12|75-real;80-real;86-real;89-real;90|'
nvcc cuda-12.10/bin/nvcc 12.10 && nvcc cuda-13.0/bin/nvcc 13.0
expect 'cuda-13.0/bin/nvcc||75-real;80-real;86-real;89-real;90|'
expect 'cuda-12.10/bin/nvcc||80;90-real|' CUDACXX="$scratch/cuda-12.10/bin/nvcc" CUDAARCHS='80;90-real'
cards 12.6 8.6 8.6 6.1
expect 'cuda-12.10/bin/nvcc||86|'
cards 13.0 12.0
expect 'cuda-13.0/bin/nvcc||90-virtual|'
portable=ON expect '*|75-real;80-real;86-real;89-real;90|'
