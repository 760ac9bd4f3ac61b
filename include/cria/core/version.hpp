#pragma once

// CMake reads the project's version from these lines.
#define CRIA_VERSION_MAJOR 0
#define CRIA_VERSION_MINOR 1
#define CRIA_VERSION_PATCH 0

#define CRIA_VERSION (CRIA_VERSION_MAJOR * 10000 + CRIA_VERSION_MINOR * 100 + CRIA_VERSION_PATCH)
