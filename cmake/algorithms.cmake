# algorithms.txt lists the built-in algorithms by the name of their files.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/algorithms.txt")
file(STRINGS "${PROJECT_SOURCE_DIR}/algorithms.txt" gpuduel_algorithms)
if(GPUDUEL_ONLY)
  string(REPLACE - _ chosen "${GPUDUEL_ONLY}")
  foreach(name IN LISTS chosen)
    if(NOT name IN_LIST gpuduel_algorithms)
      list(JOIN gpuduel_algorithms ", " names)
      message(FATAL_ERROR "GPUDUEL_ONLY: there is no '${name}' in algorithms.txt. Choose from ${names}. "
        "The eight shape measures are built together, as 'measures'.")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES chosen)
  set(gpuduel_algorithms ${chosen})
endif()

# Sets `result` to those files of the built-in algorithms that exist. `pattern` is a path with NAME in it.
function(gpuduel_algorithm_files result pattern)
  set(files "")
  foreach(name IN LISTS gpuduel_algorithms)
    string(REPLACE NAME ${name} path ${pattern})
    file(GLOB found CONFIGURE_DEPENDS ${path})
    list(APPEND files ${found})
  endforeach()
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Adds the algorithms' files to a target, with a generated `add_algorithms` that calls each one's `add_NAME`.
function(gpuduel_add_algorithms target namespace pattern)
  gpuduel_algorithm_files(files ${pattern})
  set(declarations "")
  set(calls "")
  foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    string(APPEND declarations "void add_${name}(Registry& registry);\n")
    string(APPEND calls "  add_${name}(registry);\n")
  endforeach()
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/${target}_algorithms.cpp")
  file(CONFIGURE OUTPUT "${generated}" @ONLY CONTENT [=[
namespace gpuduel {
class Registry;
}
namespace @namespace@ {
@declarations@void add_algorithms([[maybe_unused]] Registry& registry) {
@calls@}
}
]=])
  target_sources(${target} PRIVATE ${files} "${generated}")
endfunction()
