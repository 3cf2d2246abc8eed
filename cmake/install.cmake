# What `cmake --install` and `cpack` deliver. The program finds its files from its own place, so the folder
# can be moved, and the names inside it are fixed.
include(CMakePackageConfigHelpers)
include(cmake/export.cmake)

# The program.
set_target_properties(gpuduel_program PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/gpuduel")
install(TARGETS gpuduel_program RUNTIME_DEPENDENCY_SET program_needs RUNTIME DESTINATION bin)
install(FILES README.md CONTRIBUTING.md LICENSE CITATION.cff DESTINATION share/doc/gpuduel)
install(DIRECTORY docs examples DESTINATION share/doc/gpuduel PATTERN build EXCLUDE)

# The libraries, and the package that finds them.
set(package lib/cmake/gpuduel)
gpuduel_linked_targets(libraries gpuduel gpuduel_commands)
gpuduel_export(gpuduel-targets "${package}" ${libraries} gpuduel_rewrite_cuda)
if(TARGET gpuduel_testing)
  gpuduel_export(gpuduel-testing-targets "${package}" gpuduel_testing)
  add_dependencies(gpuduel_product gpuduel_testing)
endif()

# In a folder of their own, or they would hide the CUDA Toolkit's headers of the same names.
set(simulator_headers include/gpuduel/simulated-cuda)
install(DIRECTORY "${GPUDUEL_SIMULATOR_HEADERS}/" DESTINATION "${simulator_headers}")

# For a project that uses the package where there is no toolkit to match it.
set(cuda_runtime lib/gpuduel/libcudart_static.a)
if(GPUDUEL_HAS_CUDA)
  get_target_property(runtime CUDA::cudart_static IMPORTED_LOCATION)
  file(REAL_PATH "${runtime}" runtime)
  install(FILES "${runtime}" DESTINATION lib/gpuduel)
endif()

get_directory_property(boost_is_static DIRECTORY cuda_backend/simulator DEFINITION Boost_USE_STATIC_LIBS)
configure_package_config_file(cmake/gpuduel-config.cmake.in package/gpuduel-config.cmake
  INSTALL_DESTINATION "${package}" PATH_VARS simulator_headers cuda_runtime NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(package/gpuduel-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES
  "${PROJECT_BINARY_DIR}/package/gpuduel-config.cmake" "${PROJECT_BINARY_DIR}/package/gpuduel-config-version.cmake"
  cmake/cuda_sources.cmake cmake/discover_tests.cmake cmake/embedding.cmake cmake/enable_cuda.cmake
  cmake/write_text_table.cmake
  DESTINATION "${package}")

# The archive also carries the libraries that another machine may lack. Any that a graphics driver loads too,
# such as libstdc++ and libX11, must stay that machine's own.
install(RUNTIME_DEPENDENCY_SET program_needs
  PRE_INCLUDE_REGEXES "^lib(boost_|fmt|glfw|jpeg|png)" PRE_EXCLUDE_REGEXES "."
  LIBRARY DESTINATION lib/gpuduel COMPONENT carried_libraries EXCLUDE_FROM_ALL)

foreach(component carried_libraries bundle)
  gpuduel_install_notices(COMPONENT ${component} EXCLUDE_FROM_ALL)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME "linux-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_INSTALL_CMAKE_PROJECTS
    "${PROJECT_BINARY_DIR}" gpuduel ALL / "${PROJECT_BINARY_DIR}" gpuduel carried_libraries /)
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
