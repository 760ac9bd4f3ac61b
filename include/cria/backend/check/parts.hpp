#pragma once

#include <cria/backend/check/atomicTable.hpp>
#include <cria/backend/check/barrierTable.hpp>
#include <cria/backend/check/memoryTable.hpp>
#include <cria/backend/cpu/entry.hpp>
