gpuduel_algorithm_files(algorithm_tests algorithms/NAME_test.cpp)
gpuduel_algorithm_files(tests_in_3d algorithms/NAME_3d_test.cpp)
gpuduel_algorithm_files(check_tests algorithms/NAME_checks_test.cpp)
gpuduel_algorithm_files(search_tests algorithms/NAME_search_test.cpp)
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_executable(gpuduel_tests main.cpp ${support} ${algorithm_tests} ${tests_in_3d} ${check_tests} ${search_tests})
target_include_directories(gpuduel_tests PRIVATE . "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/app")
target_link_libraries(gpuduel_tests PRIVATE
  gpuduel::gpuduel gpuduel::gl gpuduel::commands gpuduel::testing gpuduel_internals nlohmann_json::nlohmann_json)
# Assertions are slow to optimise and gain nothing from it.
target_compile_options(gpuduel_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Og>)
target_precompile_headers(gpuduel_tests PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<gpuduel/testing.hpp$<ANGLE-R>>")
gpuduel_discover_tests(gpuduel_tests)

# An algorithm's tests may bring kernels of their own, in NAME_test.cu, which NAME_kernels_test.cpp tries.
gpuduel_algorithm_files(test_kernels algorithms/NAME_test.cu)
gpuduel_algorithm_files(kernel_tests algorithms/NAME_kernels_test.cpp)
if(test_kernels)
  add_library(gpuduel_test_kernels OBJECT)
  gpuduel_add_cuda_sources(gpuduel_test_kernels ${test_kernels})
  target_include_directories(gpuduel_test_kernels PRIVATE "${PROJECT_SOURCE_DIR}/cuda_backend")
  target_link_libraries(gpuduel_test_kernels PRIVATE gpuduel_internals)
  target_sources(gpuduel_tests PRIVATE ${kernel_tests})
  set_source_files_properties(${kernel_tests} PROPERTIES INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/gl_backend")
  target_link_libraries(gpuduel_tests PRIVATE gpuduel_test_kernels)
  target_compile_definitions(gpuduel_tests PRIVATE GPUDUEL_HAS_CUDA=$<BOOL:${GPUDUEL_HAS_CUDA}>)
endif()

# The conformance suite alone, which is quicker to build.
add_executable(gpuduel_conformance EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(gpuduel_conformance PRIVATE gpuduel::gpuduel gpuduel::testing)

set(GPUDUEL_ONLY_TESTS "" CACHE STRING "With GPUDUEL_ONLY, the other tests to build, such as core/*.cpp")
set(patterns ${GPUDUEL_ONLY_TESTS})
if(NOT GPUDUEL_ONLY)
  set(patterns app/*.cpp core/*.cpp formats/*.cpp gl/*.cpp)
endif()
if(patterns)
  file(GLOB framework_tests CONFIGURE_DEPENDS ${patterns})
  target_sources(gpuduel_tests PRIVATE ${framework_tests})
endif()
target_link_libraries(gpuduel_tests PRIVATE gpuduel_glad gpuduel_fuzzed_readers gpuduel_user_shaders)

add_test(NAME "a report fits a phone, fetches nothing and shows names as text"
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/app/page_test.sh" $<TARGET_FILE:gpuduel_program>)
set_tests_properties("a report fits a phone, fetches nothing and shows names as text" PROPERTIES SKIP_RETURN_CODE 77)
add_test(NAME "the README's table and figure are those of the saved results"
  COMMAND "${PROJECT_SOURCE_DIR}/benchmarks/update_readme.sh" --check $<TARGET_FILE:gpuduel_program>)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME "the manual's links lead somewhere" COMMAND Python3::Interpreter -B -m unittest links_test
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/manual")

if(NOT GPUDUEL_ONLY)
  add_test(NAME "a skip inside an assertion is no failure" COMMAND gpuduel_tests [skips])
  set_tests_properties("a skip inside an assertion is no failure" PROPERTIES
    PASS_REGULAR_EXPRESSION "0 passed, 0 failed, 1 skipped")
  add_test(NAME "the program starts and falls back when drivers are missing"
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/app/start_test.sh" $<TARGET_FILE:gpuduel_program>)
  set_tests_properties("the program starts and falls back when drivers are missing" PROPERTIES SKIP_RETURN_CODE 77)
  add_test(NAME "the lessons' commands run, and their tables show the saved figures"
    COMMAND "${PROJECT_SOURCE_DIR}/benchmarks/lessons.py" check $<TARGET_FILE:gpuduel_program>)
  add_test(NAME "the commands for awkward inputs and goals are accepted"
    COMMAND "${PROJECT_SOURCE_DIR}/benchmarks/awkward_inputs.py" check $<TARGET_FILE:gpuduel_program>)
  add_test(NAME "the performance page shows the saved runs, and its scripts refuse bad files"
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/app/performance_page_test.sh")
  add_subdirectory(duel)
  add_subdirectory(lab)
  add_subdirectory(sim)
  add_subdirectory(compatibility)
endif()

if(TARGET gpuduel_viewer AND heat IN_LIST gpuduel_algorithms AND voronoi IN_LIST gpuduel_algorithms
   AND kmeans IN_LIST gpuduel_algorithms AND nbody IN_LIST gpuduel_algorithms)
  add_subdirectory(viewer)
endif()
add_subdirectory(fuzz)

option(GPUDUEL_CUDA_TESTS "Test the CUDA runtime and the simulator even with GPUDUEL_ONLY" OFF)
if(NOT GPUDUEL_ONLY OR GPUDUEL_CUDA_TESTS)
  add_subdirectory(cuda)
endif()
