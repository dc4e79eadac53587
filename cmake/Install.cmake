# What `cmake --install` puts where. Nothing installed names the prefix, so it can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(generated ${PROJECT_BINARY_DIR}/install)
set(data ${CMAKE_INSTALL_DATADIR})
set(docs ${CMAKE_INSTALL_DATAROOTDIR}/doc/subtower)
set(config ${CMAKE_INSTALL_LIBDIR}/cmake/Subtower)
file(MAKE_DIRECTORY ${generated})

install(TARGETS subtower)
install(TARGETS subtower_shared EXPORT Subtower INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY library/include/ TYPE INCLUDE)
install(DIRECTORY models/bundled/ DESTINATION ${data}/subtower/models)
install(DIRECTORY data DESTINATION ${data}/subtower)
install(DIRECTORY docs examples DESTINATION ${docs} PATTERN __pycache__ EXCLUDE)
install(FILES README.md CITATION.cff DESTINATION ${docs} OPTIONAL)
install(FILES LICENSE DESTINATION ${docs} RENAME copyright)

# The library's own dependencies are private, so its exported target is the whole package config.
install(EXPORT Subtower NAMESPACE Subtower:: FILE SubtowerConfig.cmake DESTINATION ${config})
write_basic_package_version_file(${generated}/SubtowerConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/SubtowerConfigVersion.cmake DESTINATION ${config})

file(RELATIVE_PATH pkgconfig_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/subtower.pc.in ${generated}/subtower.pc @ONLY)
install(FILES ${generated}/subtower.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# install_help(FILE FOLDER ARGUMENT...) installs what `subtower help ARGUMENT...` prints.
add_custom_target(subtower_help ALL)
function(install_help file folder)
  add_custom_command(OUTPUT ${generated}/${file}
                     COMMAND subtower help ${ARGN} > ${generated}/${file}
                     DEPENDS subtower COMMENT "Writing ${file}" VERBATIM)
  set_property(TARGET subtower_help APPEND PROPERTY SOURCES ${generated}/${file})
  install(FILES ${generated}/${file} DESTINATION ${folder})
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  install_help(subtower.1 ${CMAKE_INSTALL_MANDIR}/man1 --man)
  install_help(subtower ${data}/bash-completion/completions --completion bash)
  install_help(_subtower ${data}/zsh/site-functions --completion zsh)
  install_help(subtower.fish ${data}/fish/vendor_completions.d --completion fish)
endif()
