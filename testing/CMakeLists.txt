find_package(Catch2 REQUIRED GLOBAL)
include("${PROJECT_SOURCE_DIR}/cmake/discover_tests.cmake")

add_library(gpuduel_testing STATIC conformance.cpp environment.cpp runner.cpp)
add_library(gpuduel::testing ALIAS gpuduel_testing)
target_include_directories(gpuduel_testing PUBLIC include)
target_compile_definitions(gpuduel_testing PUBLIC GPUDUEL_CATCH_VERSION=${Catch2_VERSION_MAJOR})
target_link_libraries(gpuduel_testing PUBLIC gpuduel::common Catch2::Catch2 PRIVATE gpuduel_internals)
set_source_files_properties(runner.cpp PROPERTIES COMPILE_OPTIONS -O1)  # Catch2 2 is compiled here.
