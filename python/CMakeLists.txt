find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3 CONFIG REQUIRED)

# In nanobind's split mode, one module serves every Python from 3.10 on.
nanobind_add_module(gpuduel_python BACKEND_MODULE nanobind_backend NB_SUPPRESS_WARNINGS NOMINSIZE PROTECT_STACK
  native/calls.cpp native/module.cpp)
target_link_libraries(gpuduel_python PRIVATE gpuduel::gpuduel gpuduel::commands gpuduel_user_code)
target_compile_options(gpuduel_python PRIVATE -O1)
# The process may hold another CUDA runtime, such as PyTorch's, so ours stays hidden.
target_link_options(gpuduel_python PRIVATE LINKER:--exclude-libs,ALL)
add_dependencies(gpuduel_python gpuduel_program)

# With the build's python/ on PYTHONPATH, the package works where it is.
set(package "${CMAKE_CURRENT_BINARY_DIR}/gpuduel")
set_target_properties(gpuduel_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}")
file(MAKE_DIRECTORY "${package}")
file(GLOB files CONFIGURE_DEPENDS gpuduel/*.py gpuduel/*.pyi gpuduel/py.typed)
foreach(file IN LISTS files ITEMS "${PROJECT_BINARY_DIR}/bin")
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK "${file}" "${package}/${name}" SYMBOLIC)
endforeach()

# In a wheel, the package's folder is the prefix. The helpers, labs and headers have their rules in app/.
if(SKBUILD)
  install(TARGETS gpuduel_python LIBRARY DESTINATION .)
  install(TARGETS gpuduel_program RUNTIME DESTINATION bin)
  gpuduel_install_notices()
  file(GLOB notice "${nanobind_ROOT}/../../nanobind-*.dist-info/licenses/LICENSE")
  install(FILES ${notice} DESTINATION share/doc/gpuduel/notices/nanobind)
endif()
