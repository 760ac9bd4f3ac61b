#pragma once

#include <cria/platform/amdQueries.hpp>
#include <cria/platform/compiler.hpp>
#include <cria/platform/nvidiaQueries.hpp>

namespace cria {
namespace detail {

enum class Vendor { none, nvidia, amd };

/// An empty tag. `Number` is 90 for sm_90, and 0x90a for gfx90a.
template <Vendor Maker, unsigned Number>
struct Target {
    static constexpr Vendor vendor = Maker;
    static constexpr unsigned number = Number;

    /// Lanes in a warp. 0 for the host, which chooses at run time.
    static constexpr unsigned warpSize = Maker == Vendor::none ? 0 : Maker == Vendor::amd && Number < 0x1000 ? 64 : 32;

    /// Whether this target is `other`, or a later one of the same line.
    template <Vendor OtherMaker, unsigned OtherNumber>
    static CRIA_FN_HOST_ACC constexpr bool provides(Target<OtherMaker, OtherNumber> /*other*/) {
        bool const leftCdna = Maker == Vendor::amd && CRIA_DETAIL_IS_CDNA(OtherNumber) && !CRIA_DETAIL_IS_CDNA(Number);
        return Maker == OtherMaker && Number + 1 > OtherNumber && !leftCdna;
    }

    template <Vendor OtherMaker, unsigned OtherNumber>
    friend CRIA_FN_HOST_ACC constexpr bool operator==(Target /*self*/, Target<OtherMaker, OtherNumber> /*other*/) {
        return Maker == OtherMaker && Number == OtherNumber;
    }
};

template <class... Targets>
struct TargetList {};

} // namespace detail

namespace target {

using Host = detail::Target<detail::Vendor::none, 0>;
template <unsigned Number>
using Sm = detail::Target<detail::Vendor::nvidia, Number>;
template <unsigned Number>
using Gfx = detail::Target<detail::Vendor::amd, Number>;

inline constexpr Host host{};

inline constexpr Sm<50> sm50{};
inline constexpr Sm<52> sm52{};
inline constexpr Sm<53> sm53{};
inline constexpr Sm<60> sm60{};
inline constexpr Sm<61> sm61{};
inline constexpr Sm<62> sm62{};
inline constexpr Sm<70> sm70{};
inline constexpr Sm<72> sm72{};
inline constexpr Sm<75> sm75{};
inline constexpr Sm<80> sm80{};
inline constexpr Sm<86> sm86{};
inline constexpr Sm<87> sm87{};
inline constexpr Sm<88> sm88{};
inline constexpr Sm<89> sm89{};
inline constexpr Sm<90> sm90{};
inline constexpr Sm<100> sm100{};
inline constexpr Sm<101> sm101{};
inline constexpr Sm<103> sm103{};
inline constexpr Sm<110> sm110{};
inline constexpr Sm<120> sm120{};
inline constexpr Sm<121> sm121{};

inline constexpr Gfx<0x906> gfx906{};
inline constexpr Gfx<0x908> gfx908{};
inline constexpr Gfx<0x909> gfx909{};
inline constexpr Gfx<0x90a> gfx90a{};
inline constexpr Gfx<0x90c> gfx90c{};
inline constexpr Gfx<0x940> gfx940{};
inline constexpr Gfx<0x941> gfx941{};
inline constexpr Gfx<0x942> gfx942{};
inline constexpr Gfx<0x950> gfx950{};
inline constexpr Gfx<0x1010> gfx1010{};
inline constexpr Gfx<0x1011> gfx1011{};
inline constexpr Gfx<0x1012> gfx1012{};
inline constexpr Gfx<0x1013> gfx1013{};
inline constexpr Gfx<0x1030> gfx1030{};
inline constexpr Gfx<0x1031> gfx1031{};
inline constexpr Gfx<0x1032> gfx1032{};
inline constexpr Gfx<0x1033> gfx1033{};
inline constexpr Gfx<0x1034> gfx1034{};
inline constexpr Gfx<0x1035> gfx1035{};
inline constexpr Gfx<0x1036> gfx1036{};
inline constexpr Gfx<0x1100> gfx1100{};
inline constexpr Gfx<0x1101> gfx1101{};
inline constexpr Gfx<0x1102> gfx1102{};
inline constexpr Gfx<0x1103> gfx1103{};
inline constexpr Gfx<0x1150> gfx1150{};
inline constexpr Gfx<0x1151> gfx1151{};
inline constexpr Gfx<0x1152> gfx1152{};
inline constexpr Gfx<0x1153> gfx1153{};
inline constexpr Gfx<0x1200> gfx1200{};
inline constexpr Gfx<0x1201> gfx1201{};

// A family is its first member.
inline constexpr Gfx<0x908> cdna1{};
inline constexpr Gfx<0x90a> cdna2{};
inline constexpr Gfx<0x940> cdna3{};
inline constexpr Gfx<0x950> cdna4{};
inline constexpr Gfx<0x1010> rdna1{};
inline constexpr Gfx<0x1030> rdna2{};
inline constexpr Gfx<0x1100> rdna3{};
inline constexpr Gfx<0x1200> rdna4{};

} // namespace target

namespace detail {

#if CRIA_IS_NVIDIA
using CurrentTarget = target::Sm<CRIA_DETAIL_SM / 10>;
#elif CRIA_IS_AMD
using CurrentTarget = target::Gfx<CRIA_DETAIL_GFX>;
#else
using CurrentTarget = target::Host;
#endif

// clang-format off
using NvidiaTargets = TargetList<
    target::Sm<50>, target::Sm<52>, target::Sm<53>, target::Sm<60>, target::Sm<61>, target::Sm<62>,
    target::Sm<70>, target::Sm<72>, target::Sm<75>, target::Sm<80>, target::Sm<86>, target::Sm<87>,
    target::Sm<88>, target::Sm<89>, target::Sm<90>, target::Sm<100>, target::Sm<101>, target::Sm<103>,
    target::Sm<110>, target::Sm<120>, target::Sm<121>>;
using AmdTargets = TargetList<
    target::Gfx<0x906>, target::Gfx<0x908>, target::Gfx<0x909>, target::Gfx<0x90a>, target::Gfx<0x90c>,
    target::Gfx<0x940>, target::Gfx<0x941>, target::Gfx<0x942>, target::Gfx<0x950>, target::Gfx<0x1010>,
    target::Gfx<0x1011>, target::Gfx<0x1012>, target::Gfx<0x1013>, target::Gfx<0x1030>, target::Gfx<0x1031>,
    target::Gfx<0x1032>, target::Gfx<0x1033>, target::Gfx<0x1034>, target::Gfx<0x1035>, target::Gfx<0x1036>,
    target::Gfx<0x1100>, target::Gfx<0x1101>, target::Gfx<0x1102>, target::Gfx<0x1103>, target::Gfx<0x1150>,
    target::Gfx<0x1151>, target::Gfx<0x1152>, target::Gfx<0x1153>, target::Gfx<0x1200>, target::Gfx<0x1201>>;
// clang-format on

} // namespace detail

namespace target {

// Not inline: the host and the GPU pass give it different types.
[[maybe_unused]] constexpr detail::CurrentTarget current{};

} // namespace target
} // namespace cria
