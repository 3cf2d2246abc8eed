# Where this processor has the instruction, fmaf need not be a call. Set GPUDUEL_USE_FMA=OFF to build for an
# older one. The vectoriser stays off because that of GCC 12 fuses in spite of -ffp-contract=off.
include(CheckCXXSourceRuns)
if(NOT CMAKE_CROSSCOMPILING)
  check_cxx_source_runs([[int main() { return !__builtin_cpu_supports("fma"); }]] GPUDUEL_USE_FMA)
endif()

# How the C++ compiler builds a .cu file for the simulator. Like nvcc, it starts with cuda_runtime.h, lets
# kernels view memory as any type, and has no warning for comparing an int with threadIdx.x.
set(GPUDUEL_SIMULATOR_FLAGS
  -DGPUDUEL_SIMULATED -includecuda_runtime.h -ffp-contract=off -fno-strict-aliasing -fno-math-errno
  -fno-semantic-interposition -Wno-unknown-pragmas -Wno-sign-compare
  -fno-tree-vectorize $<$<BOOL:${GPUDUEL_USE_FMA}>:-mfma>
  $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized> $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>
  CACHE INTERNAL "")

# gpuduel_add_cuda_sources(TARGET [SIMULATED_ONLY] files...)
#
# Compiles .cu files into a target twice: for the simulator, and for the GPU when there is an nvcc, which the
# target sees as GPUDUEL_HAS_CUDA=0 or 1. What the files define must be in an `inline namespace GPUDUEL_TARGET`.
# A file that has none, such as a whole program, takes SIMULATED_ONLY. Call it in the folder that adds the target.
macro(gpuduel_add_cuda_sources)
  # A macro, because an outside project may not have enabled CUDA, and a function cannot.
  if(GPUDUEL_HAS_CUDA)
    gpuduel_detail_enable_cuda()
  endif()
  gpuduel_detail_add_cuda_sources(${ARGV})
endmacro()

function(gpuduel_detail_rewrite file copy)
  cmake_path(GET file FILENAME name)
  cmake_path(GET copy PARENT_PATH folder)
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(OUTPUT "${copy}" COMMAND gpuduel::detail_rewrite_cuda "${file}" "${copy}"
    DEPENDS gpuduel::detail_rewrite_cuda "${file}" COMMENT "Rewriting ${name} for the simulator" VERBATIM)
endfunction()

function(gpuduel_detail_add_cuda_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg SIMULATED_ONLY "" "")
  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY "${CMAKE_SOURCE_DIR}" OUTPUT_VARIABLE name)
    string(REPLACE "../" "up/" name "${name}")
    set(copy "${CMAKE_CURRENT_BINARY_DIR}/${target}_simulated/${name}.cpp")
    cmake_path(GET file PARENT_PATH folder)
    gpuduel_detail_rewrite("${file}" "${copy}")
    target_sources(${target} PRIVATE "${copy}")
    set_source_files_properties("${copy}" TARGET_DIRECTORY ${target} PROPERTIES
      INCLUDE_DIRECTORIES "${GPUDUEL_SIMULATOR_HEADERS}"
      COMPILE_OPTIONS "${GPUDUEL_SIMULATOR_FLAGS};-iquote${folder}"
      SKIP_PRECOMPILE_HEADERS ON)
    if(GPUDUEL_HAS_CUDA AND NOT arg_SIMULATED_ONLY)
      target_sources(${target} PRIVATE "${file}")
    endif()
  endforeach()
  target_link_libraries(${target} PRIVATE gpuduel::cuda_sim)
  if(GPUDUEL_HAS_CUDA AND NOT arg_SIMULATED_ONLY)
    target_link_libraries(${target} PRIVATE gpuduel::cuda)
    set_property(TARGET ${target} PROPERTY CUDA_STANDARD 20)
    # A target that was added before CUDA was enabled has none.
    get_property(has_architectures TARGET ${target} PROPERTY CUDA_ARCHITECTURES SET)
    if(NOT has_architectures)
      set_property(TARGET ${target} PROPERTY CUDA_ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES})
    endif()
  endif()
  target_compile_definitions(${target} PRIVATE GPUDUEL_HAS_CUDA=$<BOOL:${GPUDUEL_HAS_CUDA}>)
endfunction()
