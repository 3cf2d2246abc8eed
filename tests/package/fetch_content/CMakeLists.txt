# An example, with gpuduel fetched from GPUDUEL_URL in place of an installed one.
cmake_minimum_required(VERSION 3.25)
project(fetching LANGUAGES CXX)

set(GPUDUEL_ONLY matmul)
include(FetchContent)
FetchContent_Declare(gpuduel GIT_REPOSITORY "${GPUDUEL_URL}" GIT_TAG "${GPUDUEL_TAG}" OVERRIDE_FIND_PACKAGE)

enable_testing()
add_subdirectory(../../../examples/own_kernel own_kernel)
