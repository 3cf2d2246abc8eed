# The C++ files of a folder are compiled as one, so that their headers are read once and not for each file.
# -DCMAKE_UNITY_BUILD=OFF compiles them apart, which is quicker after a small edit.

# Groups the sources of every target in these folders and below. Generated files and kernels stay apart.
function(gpuduel_compile_by_folder)
  foreach(folder IN LISTS ARGN)
    get_directory_property(below DIRECTORY "${folder}" SUBDIRECTORIES)
    gpuduel_compile_by_folder(${below})
    get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
      get_property(sources TARGET ${target} PROPERTY SOURCES)
      list(FILTER sources INCLUDE REGEX "[.]cpp$")
      foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}")
        cmake_path(IS_PREFIX PROJECT_BINARY_DIR "${source}" is_generated)
        if(NOT is_generated)
          cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE group)
          cmake_path(GET group PARENT_PATH group)
          string(MAKE_C_IDENTIFIER "${group}" group)
          set_source_files_properties("${source}" TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
        endif()
      endforeach()
    endforeach()
  endforeach()
endfunction()
