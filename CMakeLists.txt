cmake_minimum_required(VERSION 3.25)
project(gpuduel VERSION 1.1.0 LANGUAGES C CXX
  DESCRIPTION "The same algorithms as fragment shaders and as CUDA kernels: equal, timed and explained")

option(GPUDUEL_CUDA "Build the CUDA backend when nvcc is found" ON)
option(GPUDUEL_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GPUDUEL_INSTALL "Add the rules for cmake --install and cpack" ${PROJECT_IS_TOP_LEVEL})
option(GPUDUEL_PYTHON "Build the Python module, which needs nanobind" OFF)
option(GPUDUEL_WERROR "Treat warnings as errors" OFF)
option(GPUDUEL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(GPUDUEL_FUZZ "Build gpuduel_fuzz, which needs Clang and its libFuzzer" OFF)
set(GPUDUEL_ONLY "" CACHE STRING "Build only these algorithms, for a short edit-and-test loop")

include(cmake/toolchain.cmake)
include(cmake/algorithms.cmake)
include(cmake/embedding.cmake)
include(cmake/cuda_sources.cmake)
include(cmake/notices.cmake)
include(cmake/unity.cmake)

# Inside another project, only what that project links is built.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT GPUDUEL_TESTS AND NOT GPUDUEL_INSTALL)
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

set(product_folders common gl_backend cuda_backend library app)
foreach(folder IN LISTS product_folders)
  add_subdirectory(${folder})
endforeach()

if(gpuduel_unity_build)
  list(TRANSFORM product_folders PREPEND "${PROJECT_SOURCE_DIR}/")
  gpuduel_compile_by_folder(${product_folders})
endif()

# An outside project gets the conformance suite even without gpuduel's own tests.
find_package(Catch2 QUIET GLOBAL)
if(GPUDUEL_TESTS OR Catch2_FOUND)
  add_subdirectory(testing)
endif()

# The program, and whatever else is installed with it.
add_custom_target(gpuduel_product)
add_dependencies(gpuduel_product gpuduel_program)

if(GPUDUEL_PYTHON)
  add_subdirectory(python)
endif()

if(GPUDUEL_INSTALL)
  include(cmake/install.cmake)
endif()

if(GPUDUEL_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
  if(GPUDUEL_INSTALL AND NOT GPUDUEL_SANITIZE)
    add_subdirectory(tests/package)
  endif()
  include(cmake/bundle.cmake)
endif()
