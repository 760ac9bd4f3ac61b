#pragma once

#include <cria/backend/cuda/atomicTable.hpp>
#include <cria/backend/cuda/barrierTable.hpp>
#include <cria/backend/cuda/copyTable.hpp>
#include <cria/backend/cuda/memoryTable.hpp>
#include <cria/backend/cuda/warp.hpp>
#include <cria/backend/gpu/launch.hpp>
