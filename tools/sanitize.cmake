# Keeps the tests quick under Clang's sanitizers: the code that they spend their time in is optimised.
foreach(target hayago_engine hayago_solver)
  target_compile_options(${target} PRIVATE -O1)
endforeach()

# UBSan's checks inside the system's headers would take up to a quarter of the compile time.
file(CONFIGURE OUTPUT system_headers.txt CONTENT "[undefined]\nsrc:/usr/*\n")
target_compile_options(hayago_common INTERFACE -fsanitize-ignorelist=${PROJECT_BINARY_DIR}/system_headers.txt)

get_directory_property(kernel_targets DIRECTORY kernels BUILDSYSTEM_TARGETS)
foreach(target IN LISTS kernel_targets)
  # Playouts are many times slower unless their rows can stay in registers, which these checks would prevent.
  target_compile_options(${target} PRIVATE -O2 -fno-sanitize=null,alignment,pointer-overflow,object-size,vptr
    -fno-sanitize-address-use-after-scope -fsanitize-address-use-after-return=never -Qunused-arguments)
endforeach()

# These compute on one thread's own data, and read only what never changes.
set_property(SOURCE kernels/cpu/attention.cpp kernels/cpu/convolution.cpp
  kernels/cpu/routines.cpp kernels/cpu/routines_avx2.cpp
  DIRECTORY kernels APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=thread)
# These build what the former read, whenever a process starts.
if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  set_property(SOURCE kernels/network/network.cpp kernels/playout/heavy/pattern_classes.cpp
    kernels/playout/heavy/tables.cpp kernels/playout/weights/weights.cpp
    DIRECTORY kernels APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=thread)
endif()
