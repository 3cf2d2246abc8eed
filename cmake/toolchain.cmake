# Compilers, and the flags that all of the project's own targets share.
include("${CMAKE_CURRENT_LIST_DIR}/enable_cuda.cmake")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)  # Installed programs still find libraries in a conda environment.
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(NOT GPUDUEL_CUDA)
  set(gpuduel_why_no_cuda "GPUDUEL_CUDA is off")
elseif(GPUDUEL_SANITIZE)
  set(gpuduel_why_no_cuda "GPUDUEL_SANITIZE is on")
else()
  gpuduel_detail_check_cuda(gpuduel_why_no_cuda)
endif()

if(NOT gpuduel_why_no_cuda)
  gpuduel_detail_enable_cuda()
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  find_package(CUDAToolkit REQUIRED)
  # Flush subnormals and fuse only where fmaf says so, as the contracts do.
  set(gpuduel_cuda_arithmetic -ftz=true -fmad=false)
  set(GPUDUEL_HAS_CUDA ON CACHE INTERNAL "")
else()
  message(STATUS "gpuduel: building without the CUDA backend: ${gpuduel_why_no_cuda}")
  set(GPUDUEL_HAS_CUDA OFF CACHE INTERNAL "")
endif()

# A designated initialiser that leaves members out is how this code takes defaults.
set(warnings -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${GPUDUEL_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  list(APPEND warnings -Wno-restrict)  # It fires inside std::string's operator+.
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND GPUDUEL_SANITIZE)
  list(APPEND warnings -Wno-maybe-uninitialized)  # The sanitizers make it fire inside std::regex.
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${warnings};-Wpedantic>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>"
                    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${GPUDUEL_WERROR}>>:-Werror=all-warnings>")

if(GPUDUEL_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
