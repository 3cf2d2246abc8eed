# These start the real program, because it finds the simulator's headers and its runner from its own place.
function(gpuduel_add_sim_test name case)
  add_test(NAME "${name}" COMMAND Python3::Interpreter -B -m unittest ${case}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties("${name}" PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped"
    ENVIRONMENT "GPUDUEL_PROGRAM=$<TARGET_FILE:gpuduel_program>;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
endfunction()

gpuduel_add_sim_test("sim: programs run, and their faults are reported" sim_test.Programs)
gpuduel_add_sim_test("sim: what does not compile is explained" sim_test.Refusals)
gpuduel_add_sim_test("sim: Thrust runs on the host" sim_test.Thrust)
gpuduel_add_sim_test("profile: counts and faults" profile_test.Profile)

add_executable(gpuduel_built_in_faults built_in_faults.cpp)
target_link_libraries(gpuduel_built_in_faults PRIVATE gpuduel::gpuduel gpuduel::commands gpuduel::testing gpuduel_user_code)
gpuduel_export_to_kernels(gpuduel_built_in_faults)
add_test(NAME "no built-in CUDA variant has a fault" COMMAND gpuduel_built_in_faults)
# The longest test starts first, so that no core waits for it at the end.
set_tests_properties("no built-in CUDA variant has a fault" PROPERTIES COST 200
  ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
