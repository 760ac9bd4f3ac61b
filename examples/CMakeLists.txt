add_executable(countBytes countBytes.cpp)
cria_enable(countBytes)
