include("${Catch2_DIR}/Catch.cmake")

# gpuduel_discover_tests(TARGET [spec...])
# Makes each test of a program that calls gpuduel::testing::run_tests a CTest test. Further arguments
# choose tests, as on Catch2's command line.
function(gpuduel_discover_tests target)
  # Without SKIP_IS_FAILURE, newer releases of Catch2 put a skip code of their own in place of ours.
  catch_discover_tests(${target} SKIP_IS_FAILURE TEST_SPEC ${ARGN} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1200)
endfunction()
