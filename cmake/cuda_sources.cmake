# How the C++ compiler builds a .cu file for the simulator. Like nvcc, it starts with cuda_runtime.h, lets
# kernels view memory as any type, and has no warning for comparing an int with threadIdx.x.
set(GPUDUEL_SIMULATOR_FLAGS
  -DGPUDUEL_SIMULATED -includecuda_runtime.h -ffp-contract=off -fno-strict-aliasing -fno-math-errno
  -fno-semantic-interposition -Wno-unknown-pragmas -Wno-sign-compare
  $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized> $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>
  CACHE INTERNAL "")

# gpuduel_add_cuda_sources(TARGET [SIMULATED_ONLY] files...)
#
# Compiles .cu files into a target twice: for the simulator, and for the GPU when there is an nvcc, which the
# target sees as GPUDUEL_HAS_CUDA=0 or 1. What the files define must be in an `inline namespace GPUDUEL_TARGET`.
# A file that has none, such as a whole program, takes SIMULATED_ONLY.
function(gpuduel_add_cuda_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg SIMULATED_ONLY "" "")
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY "${CMAKE_SOURCE_DIR}" OUTPUT_VARIABLE name)
    string(REPLACE "../" "up/" name "${name}")
    set(copy "${CMAKE_CURRENT_BINARY_DIR}/${target}_simulated/${name}.cpp")
    file(CONFIGURE OUTPUT "${copy}" CONTENT "#include \"${file}\"\n")
    target_sources(${target} PRIVATE "${copy}")
    set_source_files_properties("${copy}" TARGET_DIRECTORY ${target} PROPERTIES
      INCLUDE_DIRECTORIES "${root}/cuda_backend/simulator/include"
      COMPILE_OPTIONS "${GPUDUEL_SIMULATOR_FLAGS}"
      SKIP_PRECOMPILE_HEADERS ON)
    if(GPUDUEL_HAS_CUDA AND NOT arg_SIMULATED_ONLY)
      target_sources(${target} PRIVATE "${file}")
    endif()
  endforeach()
  target_link_libraries(${target} PRIVATE gpuduel::cuda_sim)
  if(GPUDUEL_HAS_CUDA AND NOT arg_SIMULATED_ONLY)
    target_link_libraries(${target} PRIVATE gpuduel::cuda)
  endif()
  target_compile_definitions(${target} PRIVATE GPUDUEL_HAS_CUDA=$<BOOL:${GPUDUEL_HAS_CUDA}>)
endfunction()
