subtower_require(CJSON libcjson libcjson-dev)
find_package(Threads REQUIRED)
subtower_library(tasks FOLDERS . USES subtower_base PkgConfig::CJSON Threads::Threads m)
