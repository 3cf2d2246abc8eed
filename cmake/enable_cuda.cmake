# The cards that are here. With none, Hopper, and PTX that any card from sm_75 on compiles at start.
function(gpuduel_detail_choose_architectures)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE cards RESULT_VARIABLE no_cards ERROR_QUIET)
  string(REPLACE "." "" cards "${cards}")
  string(REGEX MATCHALL "[0-9]+" architectures "${cards}")
  list(REMOVE_DUPLICATES architectures)
  if(no_cards OR NOT architectures)
    set(architectures 75-virtual 90-real)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "The GPUs to compile for")
endfunction()

# Enables CUDA with C++20 in the calling folder. It keeps whatever the project has already chosen.
macro(gpuduel_detail_enable_cuda)
  # CMake before 3.25.2 does not know nvcc's C++20 flag.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  if(NOT CMAKE_CUDA_COMPILER_LOADED)
    if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      gpuduel_detail_choose_architectures()
    endif()
    if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX} AND CUDAToolkit_NVCC_EXECUTABLE)
      set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
    endif()
    enable_language(CUDA)
  endif()
endmacro()
