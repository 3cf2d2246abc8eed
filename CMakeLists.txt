cmake_minimum_required(VERSION 3.25)
project(gpuduel VERSION 1.0.0 LANGUAGES C CXX
  DESCRIPTION "The same algorithms as fragment shaders and as CUDA kernels: equal, timed and explained")

option(GPUDUEL_CUDA "Build the CUDA backend when nvcc is found" ON)
option(GPUDUEL_TESTS "Build the tests and the examples" ${PROJECT_IS_TOP_LEVEL})
option(GPUDUEL_WERROR "Treat warnings as errors" OFF)
option(GPUDUEL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
set(GPUDUEL_ONLY "" CACHE STRING "Build only these algorithms, for a short edit-and-test loop")

include(cmake/toolchain.cmake)
include(cmake/algorithms.cmake)
include(cmake/embedding.cmake)
include(cmake/cuda_sources.cmake)

add_subdirectory(common)
add_subdirectory(gl_backend)
add_subdirectory(cuda_backend)
add_subdirectory(library)
add_subdirectory(app)

# An outside project gets the conformance suite even without gpuduel's own tests.
find_package(Catch2 QUIET GLOBAL)
if(GPUDUEL_TESTS OR Catch2_FOUND)
  add_subdirectory(testing EXCLUDE_FROM_ALL)
endif()

if(GPUDUEL_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(NOT GPUDUEL_ONLY)
    add_subdirectory(examples/new_algorithm)
  endif()
  include(cmake/bundle.cmake)
endif()
