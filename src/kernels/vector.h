// Four floats at a time. The compiler turns this one source into relaxed SIMD, plain SIMD or scalar instructions.
// Only the kernels' own sources include it.
#pragma once

#include <cstdint>

#include "kernels/rows.h"

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

namespace pdopt::kernels {

using Vector = float __attribute__((vector_size(16)));

inline constexpr Index kLanes = 4;

// Engines compile a function well only after it has been called often, and never while it runs. So each hot loop stays
// a function of its own, with all of its helpers inside it.
#define PDOPT_LOOP [[gnu::noinline]]
#define PDOPT_INLINE [[gnu::always_inline]] inline

PDOPT_INLINE Vector load(const float* from) {
  Vector values;
  __builtin_memcpy(&values, from, sizeof(values));
  return values;
}
PDOPT_INLINE void store(float* to, Vector values) { __builtin_memcpy(to, &values, sizeof(values)); }
PDOPT_INLINE Vector splat(float value) { return Vector{value, value, value, value}; }

// For use ahead of a loop. V8 would build a literal vector anew in every turn, with several instructions.
PDOPT_INLINE Vector constant(float value) {
  const volatile float hidden = value;
  return splat(hidden);
}

// These take 1 to 4 values. The other lanes repeat the first.
PDOPT_INLINE Vector load_some(const float* from, Index count) {
  if (count >= kLanes) return load(from);
  Vector values = splat(from[0]);
  if (count > 1) values[1] = from[1];
  if (count > 2) values[2] = from[2];
  return values;
}

PDOPT_INLINE void store_some(float* to, Vector values, Index count) {
  if (count >= kLanes) return store(to, values);
  to[0] = values[0];
  if (count > 1) to[1] = values[1];
  if (count > 2) to[2] = values[2];
}

#ifdef __wasm_relaxed_simd__
inline constexpr bool kFusesMultiplyAdd = true;
PDOPT_INLINE Vector multiply_add(Vector a, Vector b, Vector c) { return wasm_f32x4_relaxed_madd(a, b, c); }
#else
inline constexpr bool kFusesMultiplyAdd = false;
PDOPT_INLINE Vector multiply_add(Vector a, Vector b, Vector c) { return a * b + c; }
#endif

// As std::max and std::min: a NaN in `a` comes through.
#ifdef __wasm_simd128__
PDOPT_INLINE Vector larger(Vector a, Vector b) { return wasm_f32x4_pmax(a, b); }
PDOPT_INLINE Vector smaller(Vector a, Vector b) { return wasm_f32x4_pmin(a, b); }
#else
PDOPT_INLINE Vector larger(Vector a, Vector b) { return a < b ? b : a; }
PDOPT_INLINE Vector smaller(Vector a, Vector b) { return b < a ? b : a; }
#endif
PDOPT_INLINE Vector clamped(Vector x, Vector low, Vector high) { return smaller(larger(x, low), high); }

PDOPT_INLINE float sum_of(Vector lanes) { return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]); }

// Calls visit(first) for vectors that cover `count` values, of which there are at least four. The last vector may
// overlap the one before it, so what `visit` writes must not be what it reads.
template <typename Visit>
PDOPT_INLINE void for_each_vector(Index count, Visit visit) {
  for (Index first = 0; first < count; first += kLanes) visit(first + kLanes > count ? count - kLanes : first);
}

// These two are for short runs, where `memcpy` and `memset` would cost a call into the engine.
PDOPT_INLINE void copy_run(const float* from, Index count, float* to) {
  if (count < kLanes) {
    if (count > 0) store_some(to, load_some(from, count), count);
    return;
  }
  Index at = 0;
  for (; at + 4 * kLanes <= count; at += 4 * kLanes) {
    const float* source = from + at;
    float* target = to + at;
    for (Index i = 0; i < 4 * kLanes; i += kLanes) store(target + i, load(source + i));
  }
  for (; at + kLanes < count; at += kLanes) store(to + at, load(from + at));
  store(to + count - kLanes, load(from + count - kLanes));
}

PDOPT_INLINE void fill_run(float value, Index count, float* to) {
  for (Index at = 0; at < count; at += kLanes) store_some(to + at, splat(value), count - at);
}

}  // namespace pdopt::kernels
