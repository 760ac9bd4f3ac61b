#pragma once

#include <cria/backend/gpu/launch.hpp>
#include <cria/backend/hip/atomicTable.hpp>
#include <cria/backend/hip/barrierTable.hpp>
#include <cria/backend/hip/memoryTable.hpp>
#include <cria/backend/hip/warp.hpp>
