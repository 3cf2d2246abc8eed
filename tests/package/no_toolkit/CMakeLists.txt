# A project that uses a gpuduel built with CUDA, on a machine that cannot build CUDA itself.
cmake_minimum_required(VERSION 3.25)
project(no_toolkit LANGUAGES CXX)

find_package(gpuduel 1.0 REQUIRED)
if(GPUDUEL_HAS_CUDA)
  message(FATAL_ERROR "The test was to hide the CUDA Toolkit")
endif()

file(CONFIGURE OUTPUT main.cpp CONTENT [[
#include <gpuduel/gpuduel.hpp>
int main() { return gpuduel::builtin_registry().algorithms().empty() ? 1 : 0; }
]])
add_executable(program "${CMAKE_CURRENT_BINARY_DIR}/main.cpp")
target_link_libraries(program PRIVATE gpuduel::gpuduel)
