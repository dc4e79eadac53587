cmake_minimum_required(VERSION 3.16)
project(Subtower VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Production-system models of people solving puzzles")

# Inside another project, the build type and the tests are that project's business.
string(COMPARE EQUAL "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" top_level)
if(top_level)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  option(BUILD_TESTING "Build the tests (needs CUnit)" ON)
endif()
option(SUBTOWER_INSTALL "Add Subtower's files to those installed" ${top_level})
option(SUBTOWER_WERROR "Treat warnings as errors" OFF)
set(SUBTOWER_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(cmake/Targets.cmake)

# Each folder may use only those before it; see docs/architecture.md.
foreach(folder base engine tasks protocols models analysis report cli library)
  add_subdirectory(${folder})
endforeach()

if(SUBTOWER_INSTALL)
  include(cmake/Install.cmake)
endif()
if(top_level AND SUBTOWER_INSTALL)
  include(cmake/Package.cmake)
endif()
if(top_level AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()

subtower_check_requirements()
