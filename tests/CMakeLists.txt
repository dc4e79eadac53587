subtower_require(CUNIT cunit libcunit1-dev)

subtower_library(test_support FOLDERS support USES subtower_base PkgConfig::CUNIT)
target_compile_definitions(subtower_test_support PUBLIC
                           SOURCE_ROOT="${PROJECT_SOURCE_DIR}" BUILD_ROOT="${PROJECT_BINARY_DIR}")

# The engine with its assertions. In a build that has them off, the suites that name this target
# get a second, checked copy of the engine's objects, which the linker takes before the library's.
add_library(subtower_checked_engine INTERFACE)
target_link_libraries(subtower_checked_engine INTERFACE subtower_commands)
if(CMAKE_BUILD_TYPE MATCHES "Rel")
  get_target_property(sources subtower_engine SOURCES)
  list(FILTER sources EXCLUDE REGEX "/engine/syntax/")
  add_library(subtower_checked_objects OBJECT ${sources})
  subtower_configure(subtower_checked_objects)
  target_compile_options(subtower_checked_objects PRIVATE -UNDEBUG -O1)
  set_target_properties(subtower_checked_objects PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_sources(subtower_checked_engine INTERFACE $<TARGET_OBJECTS:subtower_checked_objects>)
endif()

# subtower_suites(NAME USES target...) builds the program test_NAME from this folder's C files,
# and makes each file test_X.c, a CUnit suite, the CTest test NAME/X.
function(subtower_suites name)
  cmake_parse_arguments(ARG "" "" "USES" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
  add_executable(test_${name} ${sources})
  subtower_configure(test_${name})
  target_link_libraries(test_${name} PRIVATE subtower_test_support ${ARG_USES})
  add_dependencies(test_${name} subtower)
  foreach(source ${sources})
    if(source MATCHES "^test_(.*)\\.c$")
      add_test(NAME ${name}/${CMAKE_MATCH_1} COMMAND test_${name} ${CMAKE_MATCH_1})
    endif()
  endforeach()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(folder ${folders})
  get_filename_component(folder ${folder} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
