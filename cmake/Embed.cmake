# subtower_embed(TARGET NAME BASE dir GLOB pattern...) compiles into TARGET the files under `dir`
# whose names match, as `const EmbeddedFile NAME[]` (base/embedded.h), sorted by path.
# A changed, added or removed file is noticed by the next build.
#
# The build runs this same file as a script to write the C source.

if(CMAKE_SCRIPT_MODE_FILE)
  file(STRINGS ${LIST} paths ENCODING UTF-8)
  set(arrays "")
  set(rows "")
  set(index 0)
  string(REPEAT "." 32 sixteen_bytes)
  foreach(path ${paths})
    file(READ ${BASE}/${path} hex HEX)
    string(REGEX REPLACE "(${sixteen_bytes})" "\\1\n" hex "${hex}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${hex}")
    string(APPEND arrays "static const unsigned char file_${index}[] = {\n${bytes}0};\n")
    string(APPEND rows "{\"${path}\", (const char *)file_${index}, sizeof file_${index} - 1},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  file(WRITE ${OUTPUT} "#include \"base/embedded.h\"\n${arrays}"
       "const EmbeddedFile ${NAME}[] = {\n${rows}{0}};\n")
  return()
endif()

include_guard(GLOBAL)

function(subtower_embed target name)
  cmake_parse_arguments(ARG "" "BASE" "GLOB" ${ARGN})
  get_filename_component(base ${ARG_BASE} ABSOLUTE)
  list(TRANSFORM ARG_GLOB PREPEND ${base}/)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${base} ${ARG_GLOB})
  list(SORT paths)
  string(JOIN "\n" listing ${paths})
  list(TRANSFORM paths PREPEND ${base}/)

  set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(GENERATE OUTPUT ${stem}.txt CONTENT "${listing}\n")
  add_custom_command(OUTPUT ${stem}.c
                     COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DBASE=${base} -DLIST=${stem}.txt
                             -DOUTPUT=${stem}.c -P ${script}
                     DEPENDS ${paths} ${stem}.txt ${script}
                     COMMENT "Embedding ${name}" VERBATIM)
  target_sources(${target} PRIVATE ${stem}.c)
endfunction()
