# Decides whether this machine can build CUDA, and for which cards. Nothing here stops the build: where CUDA
# cannot be built, the caller gets the reason and goes on without it.

# Sets `architectures` to those of the cards that are here, or `reason` if all of them are too old.
function(gpuduel_detail_choose_architectures nvcc release)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE listing RESULT_VARIABLE failed ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+[.][0-9]" cards "${listing}")
  if(failed OR NOT cards)
    set(architectures 75-virtual 90-real)  # Hopper, and PTX that any card from sm_75 on compiles at start.
    return(PROPAGATE architectures)
  endif()

  execute_process(COMMAND ${nvcc} --list-gpu-arch OUTPUT_VARIABLE listing)
  string(REGEX MATCHALL "[0-9]+" targets "${listing}")
  list(FILTER targets EXCLUDE REGEX "^[1-6].$")  # The kernels need __nanosleep, which came with sm_70.
  list(SORT targets COMPARE NATURAL)

  set(architectures "")
  foreach(card IN LISTS cards)
    string(REPLACE "." "" card ${card})
    set(choice "")
    foreach(target IN LISTS targets)
      if(target EQUAL card)
        set(choice ${target})
      elseif(target LESS card AND target MATCHES "0$")
        set(choice ${target}-virtual)  # A card that nvcc does not know compiles an earlier generation's PTX.
      endif()
    endforeach()
    list(APPEND architectures ${choice})
  endforeach()
  list(REMOVE_DUPLICATES architectures)

  if(NOT architectures)
    list(GET cards 0 card)
    list(POP_FRONT targets least)
    string(REGEX REPLACE "(.)$" ".\\1" least "${least}")
    set(reason "the card's compute capability is ${card}, and with CUDA ${release} gpuduel needs ${least} or more")
  endif()
  return(PROPAGATE architectures reason)
endfunction()

# Sets `reason` if nvcc cannot build a small program, as when it refuses the host compiler.
function(gpuduel_detail_try_nvcc nvcc architectures)
  if(DEFINED CMAKE_CUDA_FLAGS)
    separate_arguments(options NATIVE_COMMAND "${CMAKE_CUDA_FLAGS}")
  else()
    separate_arguments(options NATIVE_COMMAND "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS_INIT}")
  endif()
  if(NOT "$ENV{CUDAHOSTCXX}" STREQUAL "")
    list(APPEND options -ccbin "$ENV{CUDAHOSTCXX}")
  elseif(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND options -ccbin "${CMAKE_CUDA_HOST_COMPILER}")
  endif()
  foreach(architecture IN LISTS architectures)
    if(architecture MATCHES "^[0-9]+[a-z]?")
      list(APPEND options -gencode=arch=compute_${CMAKE_MATCH_0},code=compute_${CMAKE_MATCH_0})
    elseif(architecture)
      list(APPEND options -arch=${architecture})  # Such as `native`.
    endif()
  endforeach()

  set(program "${CMAKE_BINARY_DIR}/CMakeFiles/gpuduel_try_nvcc")
  file(WRITE "${program}.cu" [[
#if __cplusplus < 202002L
#error the host compiler has no C++20
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#error gpuduel needs CUDA architectures of 70 or more
#endif
__global__ void kernel() {}
int main() { kernel<<<1, 1>>>(); }
]])
  execute_process(COMMAND ${nvcc} -std=c++20 ${options} "${program}.cu" -o "${program}"
    RESULT_VARIABLE failed OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(failed)
    file(WRITE "${program}.log" "${output}")
    set(reason "nvcc fails on a small program (see ${program}.log)")
    if(output MATCHES "(error|fatal) *: *(#error)?[ -]*([^\n!]+)")
      string(APPEND reason ": ${CMAKE_MATCH_3}")
    endif()
  endif()
  return(PROPAGATE reason)
endfunction()

# Sets `result` to why CUDA cannot be built here, in one line, or to nothing if it can.
function(gpuduel_detail_check_cuda result)
  if(CMAKE_CUDA_COMPILER)
    set(nvcc ${CMAKE_CUDA_COMPILER})
  elseif(NOT "$ENV{CUDACXX}" STREQUAL "")
    separate_arguments(nvcc NATIVE_COMMAND "$ENV{CUDACXX}")
  elseif(CUDAToolkit_NVCC_EXECUTABLE)
    set(nvcc "${CUDAToolkit_NVCC_EXECUTABLE}")
  else()
    find_program(GPUDUEL_NVCC nvcc HINTS ENV CUDA_PATH PATH_SUFFIXES bin PATHS /usr/local/cuda)
    set(nvcc "${GPUDUEL_NVCC}")
  endif()
  if(NOT nvcc)
    set(${result} "no nvcc was found, and gpuduel needs the CUDA Toolkit 12.4 or later" PARENT_SCOPE)
    return()
  endif()

  set(reason "")
  set(architectures ${CMAKE_CUDA_ARCHITECTURES})
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(architectures $ENV{CUDAARCHS})
  endif()
  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE version ERROR_QUIET)
  string(REGEX MATCH "release ([0-9]+[.][0-9]+)" version "${version}")
  set(release "${CMAKE_MATCH_1}")

  if(NOT version)
    set(reason "${nvcc} does not run, or is no nvcc")
  elseif(release VERSION_LESS 12.4)  # Earlier ones mistranslate designated initialisers.
    set(reason "${nvcc} is from CUDA ${release}, and gpuduel needs 12.4 or later")
  elseif(GPUDUEL_DETAIL_NVCC OR (CMAKE_CUDA_COMPILER_LOADED AND TARGET gpuduel::cuda))
    # It has worked in this build folder, or a user of the installed package has set up CUDA for their own targets.
  else()
    if("${architectures}" STREQUAL "")
      gpuduel_detail_choose_architectures("${nvcc}" ${release})
    endif()
    if(NOT reason)
      gpuduel_detail_try_nvcc("${nvcc}" "${architectures}")
    endif()
    if(NOT reason)
      set(GPUDUEL_DETAIL_NVCC "${nvcc}" CACHE INTERNAL "")
      set(GPUDUEL_DETAIL_ARCHITECTURES "${architectures}" CACHE INTERNAL "")
    endif()
  endif()
  set(${result} "${reason}" PARENT_SCOPE)
endfunction()

# Enables CUDA with C++20 in the calling folder, once the check above has passed. It keeps whatever the project has
# already chosen.
macro(gpuduel_detail_enable_cuda)
  # CMake before 3.25.2 does not know nvcc's C++20 flag.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  if(NOT CMAKE_CUDA_COMPILER_LOADED)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES OR CMAKE_CUDA_ARCHITECTURES STREQUAL "")
      set(CMAKE_CUDA_ARCHITECTURES "${GPUDUEL_DETAIL_ARCHITECTURES}" CACHE STRING "The GPUs to compile for" FORCE)
    endif()
    if(NOT CMAKE_CUDA_COMPILER AND "$ENV{CUDACXX}" STREQUAL "")
      set(CMAKE_CUDA_COMPILER "${GPUDUEL_DETAIL_NVCC}")
    endif()
    enable_language(CUDA)
  endif()
endmacro()
