# Run at build time: writes `function`, which returns a `type` that maps the paths of `files` to their text.
set(entries "")
foreach(file IN LISTS files)
  file(READ "${file}" text)
  cmake_path(RELATIVE_PATH file BASE_DIRECTORY "${folder}")
  string(APPEND entries "      {\"${file}\", R\"embedded(${text})embedded\"},\n")
endforeach()

string(REGEX MATCH "^((.*)::)?([^:]+)$" unused "${function}")
set(definition "const ${type}& ${CMAKE_MATCH_3}() {
  static const char* const entries[][2] = {
${entries}      {nullptr, nullptr}};
  static const ${type} files = [] {
    ${type} all;
    for (auto entry = entries; (*entry)[0] != nullptr; ++entry) all.emplace((*entry)[0], (*entry)[1]);
    return all;
  }();
  return files;
}
")
if(CMAKE_MATCH_2)
  set(definition "namespace ${CMAKE_MATCH_2} {\n${definition}}\n")
endif()
file(WRITE "${output}" "#include <${header}>\n\n${definition}")
