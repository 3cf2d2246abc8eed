gpuduel_algorithm_files(algorithm_tests algorithms/NAME_test.cpp)
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_executable(gpuduel_tests main.cpp ${support} ${algorithm_tests})
target_include_directories(gpuduel_tests PRIVATE . "${PROJECT_SOURCE_DIR}")
target_link_libraries(gpuduel_tests PRIVATE
  gpuduel::gpuduel gpuduel::gl gpuduel::commands gpuduel::testing gpuduel_internals nlohmann_json::nlohmann_json)
# Assertions are slow to optimise and gain nothing from it.
target_compile_options(gpuduel_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Og>)
target_precompile_headers(gpuduel_tests PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<gpuduel/testing.hpp$<ANGLE-R>>")
gpuduel_discover_tests(gpuduel_tests)

if(NOT GPUDUEL_ONLY)
  file(GLOB framework_tests CONFIGURE_DEPENDS app/*.cpp core/*.cpp formats/*.cpp gl/*.cpp)
  target_sources(gpuduel_tests PRIVATE ${framework_tests})
endif()

option(GPUDUEL_CUDA_TESTS "Test the CUDA runtime and the simulator even with GPUDUEL_ONLY" OFF)
if(NOT GPUDUEL_ONLY OR GPUDUEL_CUDA_TESTS)
  add_subdirectory(cuda)
endif()
