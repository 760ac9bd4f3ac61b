#pragma once

#include <cria/backend/config.hpp>
#include <cria/core/assert.hpp>
#include <cria/core/exactSum.hpp>
#include <cria/core/half.hpp>
#include <cria/core/laneMask.hpp>
#include <cria/core/math.hpp>
#include <cria/core/operation.hpp>
#include <cria/core/pack.hpp>
#include <cria/core/tags.hpp>
#include <cria/core/version.hpp>
#include <cria/core/view.hpp>
#include <cria/onHost/alloc.hpp>
#include <cria/onHost/copy.hpp>
#include <cria/onHost/queue.hpp>
#include <cria/platform/dispatch.hpp>
#include <cria/platform/target.hpp>

#if CRIA_DETAIL_COMPILES_KERNELS
#include <cria/algo/block.hpp>
#include <cria/algo/copyIf.hpp>
#include <cria/algo/exactSum.hpp>
#include <cria/algo/reduce.hpp>
#include <cria/algo/scan.hpp>
#include <cria/algo/scatter.hpp>
#include <cria/onAcc/atomic.hpp>
#include <cria/onAcc/barrier.hpp>
#include <cria/onAcc/copy.hpp>
#include <cria/onAcc/exactSum.hpp>
#include <cria/onAcc/idxMap.hpp>
#include <cria/onAcc/index.hpp>
#include <cria/onAcc/memory.hpp>
#include <cria/onAcc/pipeline.hpp>
#include <cria/onAcc/sync.hpp>
#include <cria/onAcc/warp.hpp>
#endif
