# cJSON_ParseWithLengthOpts and cJSON_GetNumberValue came with 1.7.13.
subtower_require(CJSON libcjson>=1.7.13 libcjson-dev)
find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)
subtower_library(base FOLDERS ${CMAKE_CURRENT_SOURCE_DIR} USES m PkgConfig::CJSON Threads::Threads
                 Iconv::Iconv)
