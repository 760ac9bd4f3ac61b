#pragma once

#define CRIA_DETAIL_JOIN(a, b) CRIA_DETAIL_JOIN_EXPANDED(a, b)
#define CRIA_DETAIL_JOIN_EXPANDED(a, b) a##b
#define CRIA_DETAIL_UNWRAP(...) __VA_ARGS__

// The token 1 if `name` expands to 1, and 0 for anything else, an undefined name too.
#define CRIA_DETAIL_IS_ONE(name) CRIA_DETAIL_SECOND(CRIA_DETAIL_JOIN(CRIA_DETAIL_SHIFT_, name) 1, 0, ~)
#define CRIA_DETAIL_SHIFT_1 ~,
#define CRIA_DETAIL_SECOND(...) CRIA_DETAIL_SECOND_EXPANDED(__VA_ARGS__)
#define CRIA_DETAIL_SECOND_EXPANDED(first, second, ...) second

#define CRIA_DETAIL_OR(a, b) CRIA_DETAIL_JOIN(CRIA_DETAIL_OR_, a)(b)
#define CRIA_DETAIL_OR_0(b) b
#define CRIA_DETAIL_OR_1(b) 1
