# The install component `bundle`: the programs with the libraries that they need, for a host with no network.
set(programs gpuduel_program gpuduel_tests)
set_property(TARGET ${programs} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/../lib")
foreach(program IN LISTS programs)
  # The old kind of search path also serves the libraries' own needs.
  target_link_options(${program} PRIVATE $<HOST_LINK:LINKER:--disable-new-dtags>)
endforeach()

set(component COMPONENT bundle EXCLUDE_FROM_ALL)
install(TARGETS ${programs} RUNTIME_DEPENDENCY_SET needed RUNTIME DESTINATION bin ${component})

# The C and C++ runtimes stay the host's, because its drivers may need newer ones. So do iconv's
# tables for UTF-16 and Windows-1252, which come with the C library and must match it.
install(RUNTIME_DEPENDENCY_SET needed
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so"
  LIBRARY DESTINATION lib ${component})

# These are opened at run time. GPU hosts often have the driver, but not this vendor-neutral loader for it.
foreach(loader libEGL.so.1 libGLdispatch.so.0)
  find_library(GPUDUEL_${loader} ${loader})
  if(GPUDUEL_${loader})
    file(REAL_PATH "${GPUDUEL_${loader}}" file)
    install(FILES "${file}" DESTINATION lib RENAME ${loader} ${component})
  endif()
endforeach()

install(DIRECTORY benchmarks DESTINATION . ${component} USE_SOURCE_PERMISSIONS
  PATTERN results EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES LICENSE DESTINATION . ${component})
