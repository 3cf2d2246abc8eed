# gpuduel as other people get it: the archive, unpacked elsewhere, and the examples built against that.
set(prefix "${CMAKE_CURRENT_BINARY_DIR}/moved elsewhere")
set(name "package: the archive's program runs from any folder")
add_test(NAME "${name}" COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/archive_test.sh"
  "${CMAKE_CPACK_COMMAND}" "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}" "${prefix}")
# A cost starts a long test early, when CTest has no times of its own yet.
set_tests_properties("${name}" PROPERTIES FIXTURES_SETUP package COST 100)

set(flags -Og -Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
if(GPUDUEL_WERROR)
  list(APPEND flags -Werror)
endif()
list(JOIN flags " " flags)

# The outside projects find this build's compilers as a user's would: from the environment.
set(environment "CXX=set:${CMAKE_CXX_COMPILER}" CMAKE_BUILD_PARALLEL_LEVEL=set:1)
if(GPUDUEL_HAS_CUDA)
  cmake_path(GET CMAKE_CUDA_COMPILER PARENT_PATH folder)
  list(APPEND environment "PATH=path_list_append:${folder}")
endif()

function(add_example_test folder example)
  set(name "package: ${folder} builds and passes")
  add_test(NAME "${name}" COMMAND ${CMAKE_CTEST_COMMAND}
    --build-and-test "${PROJECT_SOURCE_DIR}/${folder}" "${CMAKE_CURRENT_BINARY_DIR}/${example}"
    --build-generator "${CMAKE_GENERATOR}"
    --build-options "-Dgpuduel_ROOT=${prefix}" "-DCMAKE_CXX_FLAGS=${flags}" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    --test-command ${CMAKE_CTEST_COMMAND} --output-on-failure --no-tests=error)
  set_tests_properties("${name}" PROPERTIES
    FIXTURES_REQUIRED package FIXTURES_SETUP ${example} COST 100 ENVIRONMENT_MODIFICATION "${environment}")
endfunction()

set(released tests/compatibility/release-1.0/examples)
add_example_test(examples/new_algorithm new_algorithm)
add_example_test(${released}/new_algorithm released_new_algorithm)
set(name "package: an outside algorithm's report shows its results and its code")
add_test(NAME "${name}" COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/report_test.sh" new_algorithm/life)
set_tests_properties("${name}" PROPERTIES FIXTURES_REQUIRED new_algorithm)

if(matmul IN_LIST gpuduel_algorithms)
  add_example_test(examples/own_kernel own_kernel)
  add_example_test(${released}/own_kernel released_own_kernel)
endif()

if(GPUDUEL_HAS_CUDA)
  set(name "package: a project with no CUDA Toolkit builds and runs")
  add_test(NAME "${name}" COMMAND ${CMAKE_CTEST_COMMAND}
    --build-and-test "${CMAKE_CURRENT_SOURCE_DIR}/no_toolkit" no_toolkit --build-generator "${CMAKE_GENERATOR}"
    --build-options "-Dgpuduel_ROOT=${prefix}" -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON --test-command program)
  set_tests_properties("${name}" PROPERTIES FIXTURES_REQUIRED package ENVIRONMENT_MODIFICATION "${environment}")
endif()

set(name "package: a toolkit or a card that does not suit leaves CUDA out, with the reason")
add_test(NAME "${name}"
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/cuda_choice_test.sh" "${CMAKE_COMMAND}" "${PROJECT_SOURCE_DIR}")
set_tests_properties("${name}" PROPERTIES ENVIRONMENT_MODIFICATION "${environment}")

# Building it too would be a second whole build, which `.ci/elsewhere fetch` does.
set(name "package: a project that uses FetchContent configures")
add_test(NAME "${name}"
  COMMAND ${CMAKE_COMMAND} -S "${CMAKE_CURRENT_SOURCE_DIR}/fetch_content" -B fetching --fresh
    -G "${CMAKE_GENERATOR}" -DGPUDUEL_URL=unused "-DFETCHCONTENT_SOURCE_DIR_GPUDUEL=${PROJECT_SOURCE_DIR}")
set_tests_properties("${name}" PROPERTIES ENVIRONMENT_MODIFICATION "${environment}")

set(name "package: GPUDUEL_ONLY takes a command's spelling, and refuses an unknown name")
add_test(NAME "${name}"
  COMMAND ${CMAKE_COMMAND} -S "${PROJECT_SOURCE_DIR}" -B misspelt --fresh -G "${CMAKE_GENERATOR}"
    -DGPUDUEL_CUDA=OFF "-DGPUDUEL_ONLY=even-split;nope")
set_tests_properties("${name}" PROPERTIES
  ENVIRONMENT_MODIFICATION "${environment}" PASS_REGULAR_EXPRESSION "there is no 'nope'")

add_test(NAME "package: the bundle's program and scripts start"
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/bundle_test.sh" "${CMAKE_COMMAND}" "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}"
    ${gpuduel_algorithms})
