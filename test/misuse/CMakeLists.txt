# With no case chosen the file must compile, or every case would fail for some other reason.
add_library(misuse OBJECT cases.cpp)
cria_enable(misuse)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cases.cpp)
file(STRINGS cases.cpp cases REGEX "^#(el)?if defined")
foreach(line IN LISTS cases)
  string(REGEX MATCH "defined\\((.*)\\) +// (.*)" matched "${line}")
  set(name ${CMAKE_MATCH_1})
  set(sentence "${CMAKE_MATCH_2}")
  set(kind error)
  if(name MATCHES "^Warned")
    set(kind warning)
  endif()
  set(command ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -I${PROJECT_SOURCE_DIR}/include
              -idirafter ${CRIA_BOOST_INCLUDE_DIR} -D${name} ${CMAKE_CURRENT_SOURCE_DIR}/cases.cpp)
  add_test(NAME CompileError.${name} COMMAND ${CMAKE_COMMAND} -DKIND=${kind}
    "-DCOMMAND=${command}" "-DSENTENCE=${sentence}" -P ${CMAKE_CURRENT_SOURCE_DIR}/expectError.cmake)
endforeach()
