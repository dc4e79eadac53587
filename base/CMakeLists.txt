subtower_library(base FOLDERS ${CMAKE_CURRENT_SOURCE_DIR} USES m)
