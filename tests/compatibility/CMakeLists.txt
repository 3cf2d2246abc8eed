# Each release-X.Y folder is what record.py took from that release, and a list of its public C++ names.
# Never edit one. Its examples are built by ../package.

file(GLOB releases RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" release-*)
foreach(release IN LISTS releases)
  set(name "compatibility: the commands and stored files of ${release}")
  add_test(NAME "${name}" COMMAND Python3::Interpreter -B -m unittest promises_test
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set(environment "GPUDUEL_PROGRAM=$<TARGET_FILE:gpuduel_program>" "GPUDUEL_HAS_CUDA=$<BOOL:${GPUDUEL_HAS_CUDA}>"
    "GPUDUEL_RELEASE=${CMAKE_CURRENT_SOURCE_DIR}/${release}")
  set_tests_properties("${name}" PROPERTIES ENVIRONMENT "${environment}")
endforeach()

file(GLOB public_names release-*/public_names.cpp)
add_library(gpuduel_public_names OBJECT ${public_names})
target_link_libraries(gpuduel_public_names PRIVATE
  gpuduel::gpuduel gpuduel::gl gpuduel::cuda_sim gpuduel::commands gpuduel::testing)
