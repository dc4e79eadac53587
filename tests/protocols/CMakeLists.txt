subtower_suites(protocols USES subtower_protocols)

find_package(Python3 3.10 COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME protocols/labs
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/labs/check.py $<TARGET_FILE:subtower>)
else()
  message(WARNING "The test protocols/labs is left out: it needs Python 3.10 or later")
endif()
