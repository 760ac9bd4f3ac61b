#pragma once

#include <cria/backend/cpu/atomicTable.hpp>
#include <cria/backend/cpu/barrierTable.hpp>
#include <cria/backend/cpu/entry.hpp>
#include <cria/backend/cpu/memoryTable.hpp>
