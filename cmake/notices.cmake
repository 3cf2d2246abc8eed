# Installs the notices of the libraries whose code is in the programs, where a Debian or Ubuntu package has
# supplied them. The arguments go to install(FILES).
function(gpuduel_install_notices)
  foreach(library libboost-context-dev libcli11-dev libfmt-dev libglfw3-dev libglm-dev libimgui-dev libminizip-dev
      libjpeg62-turbo-dev libjpeg-turbo8-dev libpng-dev libstb-dev libtomlplusplus-dev
      nlohmann-json3-dev python3-glad)
    if(EXISTS "/usr/share/doc/${library}/copyright")
      file(REAL_PATH "/usr/share/doc/${library}/copyright" notice)
      install(FILES "${notice}" DESTINATION share/doc/gpuduel/notices RENAME ${library}.txt ${ARGN})
    endif()
  endforeach()
endfunction()
