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

# Adds a generated `add_algorithms` to a target, which calls `add_NAME` for each of the names that follow.
function(gpuduel_add_registration target namespace)
  list(TRANSFORM ARGN REPLACE ".+" "void add_\\0(Registry& registry)@end@" OUTPUT_VARIABLE declarations)
  list(TRANSFORM ARGN REPLACE ".+" "  add_\\0(registry)@end@" OUTPUT_VARIABLE calls)
  foreach(lines declarations calls)
    list(JOIN ${lines} "" ${lines})
    string(REPLACE "@end@" ";\n" ${lines} "${${lines}}")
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
  target_sources(${target} PRIVATE "${generated}")
endfunction()

# Sets `result` to the variants in a folder, one for each file with this ending: first those of its order.txt, if
# it has one, and otherwise `textbook`, the others by name, and `tuned`.
function(gpuduel_list_variants result folder ending)
  file(GLOB variants CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.${ending}")
  list(TRANSFORM variants REPLACE "[.]${ending}$" "")
  list(SORT variants COMPARE NATURAL)
  set(order textbook ${variants})
  list(REMOVE_ITEM order tuned)
  file(GLOB order_file CONFIGURE_DEPENDS "${folder}/order.txt")
  if(order_file)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${order_file}")
    file(STRINGS "${order_file}" order)
  endif()
  list(APPEND order ${variants})
  list(REMOVE_DUPLICATES order)
  set(present "")
  foreach(variant IN LISTS order)
    if(variant IN_LIST variants)
      list(APPEND present ${variant})
    endif()
  endforeach()
  set(${result} ${present} PARENT_SCOPE)
endfunction()

# Adds the variants in `folder`/NAME/ to a target. The file VARIANT.`ending` defines `Variant NAME::VARIANT()`.
# They are compiled through generated files, which end in `compiled_as`. Each holds several algorithms, since
# most of the time goes into headers and templates that all of them use.
function(gpuduel_add_variants target namespace folder ending compiled_as)
  set(algorithms_per_file 7)
  # A wheel gives most cards PTX, of which the driver compiles a whole file before the first launch.
  if(NOT gpuduel_unity_build OR (SKBUILD AND compiled_as STREQUAL cu))
    set(algorithms_per_file 1)
  endif()

  cmake_path(GET folder FILENAME included_from)
  set(names "")
  set(groups "")
  foreach(name IN LISTS gpuduel_algorithms)
    gpuduel_list_variants(variants "${PROJECT_SOURCE_DIR}/${folder}/${name}" ${ending})
    if(NOT variants)
      continue()
    endif()
    set(includes "")
    set(calls "")
    foreach(variant IN LISTS variants)
      set(file ${name}/${variant}.${ending})
      string(APPEND includes "#include \"${included_from}/${file}\"  // NOLINT(bugprone-suspicious-include)\n")
      string(APPEND calls "  add_from_file(registry, \"${folder}/${file}\", ${name}::${variant}());\n")
    endforeach()
    list(LENGTH names count)
    math(EXPR group "${count} / ${algorithms_per_file}")
    list(APPEND groups ${group})
    list(APPEND names ${name})
    list(APPEND names_in_${group} ${name})
    string(APPEND includes_in_${group} "${includes}")
    string(APPEND functions_in_${group} "void add_${name}(Registry& registry) {\n${calls}}\n")
  endforeach()

  list(REMOVE_DUPLICATES groups)
  foreach(group IN LISTS groups)
    list(JOIN names_in_${group} - stem)
    set(generated "${CMAKE_CURRENT_BINARY_DIR}/${target}_variants/${stem}.${compiled_as}")
    file(CONFIGURE OUTPUT "${generated}" @ONLY CONTENT "${includes_in_${group}}\
#include \"core/variant_sources.hpp\"
namespace ${namespace} {
${functions_in_${group}}}
")
    target_sources(${target} PRIVATE "${generated}")
  endforeach()
  gpuduel_add_registration(${target} "${namespace}" ${names})
endfunction()
