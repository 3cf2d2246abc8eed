# These start the real program, because the labs are found from its place and Gradescope's zip holds it.
function(gpuduel_add_lab_test name case)
  add_test(NAME "labs: ${name}" COMMAND Python3::Interpreter -B -m unittest ${case}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties("labs: ${name}" PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped"
    ENVIRONMENT "GPUDUEL_PROGRAM=$<TARGET_FILE:gpuduel_program>;${ARGN}")
endfunction()

file(GLOB descriptions CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/labs/*/lab.json")
foreach(description IN LISTS descriptions)
  cmake_path(GET description PARENT_PATH folder)
  cmake_path(GET folder FILENAME lab)
  gpuduel_add_lab_test("${lab}'s solution passes and its starter fails" stock_test.Stock GPUDUEL_LAB=${lab})
endforeach()

gpuduel_add_lab_test("varied tasks" stock_test.Varied)
gpuduel_add_lab_test("writing a lab" stock_test.Written)
gpuduel_add_lab_test("a problem of one's own" own_problem_test.OwnProblem)
gpuduel_add_lab_test("slow answers lose only their speed points" limits_test.Stock)
gpuduel_add_lab_test("limits added to a lab" limits_test.Added)
gpuduel_add_lab_test("cheats and accidents" checking_test.Cheats)
gpuduel_add_lab_test("feedback" checking_test.Feedback)
gpuduel_add_lab_test("faulty kernels" kernels_test.Faults)
gpuduel_add_lab_test("right and slow kernels" kernels_test.Right)
gpuduel_add_lab_test("kernels that nvcc refuses" kernels_test.Nvcc)
gpuduel_add_lab_test("grading" grading_test.Grading)
gpuduel_add_lab_test("downloads and shards" download_test)
gpuduel_add_lab_test("exports" grading_test.Exports)
