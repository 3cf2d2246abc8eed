# These start the real program, because it finds its worker from its own place.
function(gpuduel_add_duel_test name case)
  add_test(NAME "${name}" COMMAND Python3::Interpreter -B -m unittest ${case}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_property(TEST "${name}" PROPERTY SKIP_REGULAR_EXPRESSION "OK \\(skipped")
  set_property(TEST "${name}" PROPERTY ENVIRONMENT "GPUDUEL_PROGRAM=$<TARGET_FILE:gpuduel_program>"
    "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache" "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/sim")
endfunction()

gpuduel_add_duel_test("duel: porting mistakes are explained" mistakes_test)
gpuduel_add_duel_test("duel: its forms, outputs and refusals" duel_test)
gpuduel_add_duel_test("duel: the examples agree" examples_test)
gpuduel_add_duel_test("duel: on the GPU" gpu_test)
