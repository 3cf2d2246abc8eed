find_package(PNG REQUIRED)
target_sources(gpuduel_tests PRIVATE view_test.cpp)
target_link_libraries(gpuduel_tests PRIVATE PNG::PNG)

foreach(scene Heat Voronoi KMeans)
  set(name "the viewer's window obeys the mouse and the keys: ${scene}")
  add_test(NAME "${name}" COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/window_test.py" ${scene})
  set_tests_properties("${name}" PROPERTIES
    ENVIRONMENT GPUDUEL=$<TARGET_FILE:gpuduel_program> SKIP_RETURN_CODE 77 TIMEOUT 1200)
endforeach()
