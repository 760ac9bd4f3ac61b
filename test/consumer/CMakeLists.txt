# A user's project. It takes cria from CRIA_SOURCE_DIR if that is set, and otherwise from an installation.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

if(CRIA_SOURCE_DIR)
  add_subdirectory(${CRIA_SOURCE_DIR} cria)
else()
  find_package(cria 0.1 REQUIRED)
endif()

add_executable(app main.cpp)
cria_enable(app)
target_sources(app PRIVATE ../../benchmarks/compile/withCria.cpp)
