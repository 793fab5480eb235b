#include "kernels/moving.h"

#include <algorithm>

#include "kernels/vector.h"

namespace pdopt::kernels {
namespace {

// Stands for a value of any type of its size.
template <Index kWidth>
struct [[gnu::may_alias]] Bits {
  uint8_t bytes[kWidth];
};

template <typename Action>
void with_width(Index width, Action action) {
  if (width == 4) return action(Bits<4>{});
  if (width == 8) return action(Bits<8>{});
  width == 2 ? action(Bits<2>{}) : action(Bits<1>{});
}

template <typename T>
PDOPT_INLINE void copy_values(const T* from, Index count, T* to) {
  if constexpr (sizeof(T) >= sizeof(float)) {
    copy_run(reinterpret_cast<const float*>(from), count * Index{sizeof(T) / sizeof(float)},
             reinterpret_cast<float*>(to));
  } else {
    for (Index i = 0; i < count; ++i) to[i] = from[i];
  }
}

template <typename T>
PDOPT_LOOP void copy_rectangle(const CopyAxis outer, const CopyAxis inner, const T* from, T* to) {
  for (Index row = 0; row < outer.size; ++row) {
    const T* source = from + row * outer.from;
    T* target = to + row * outer.to;
    if (inner.from == 1 && inner.to == 1) {
      copy_values(source, inner.size, target);
    } else {
#pragma unroll 4
      for (Index left = inner.size; left > 0; --left, source += inner.from, target += inner.to) *target = *source;
    }
  }
}

// `outer` has neighbours in the source, and `inner` in the target. Both have four or more values.
PDOPT_LOOP void transpose_rectangle(const CopyAxis outer, const CopyAxis inner, const float* from, float* to) {
  for_each_vector(outer.size, [&](Index row) __attribute__((always_inline)) {
    for_each_vector(inner.size, [&](Index column) __attribute__((always_inline)) {
      Vector v[kLanes];
      for (Index i = 0; i < kLanes; ++i) v[i] = load(from + row + (column + i) * inner.from);
      const Vector pairs[] = {
          __builtin_shufflevector(v[0], v[1], 0, 4, 1, 5), __builtin_shufflevector(v[2], v[3], 0, 4, 1, 5),
          __builtin_shufflevector(v[0], v[1], 2, 6, 3, 7), __builtin_shufflevector(v[2], v[3], 2, 6, 3, 7)};
      for (Index i = 0; i < kLanes; i += 2) {
        store(to + (row + i) * outer.to + column, __builtin_shufflevector(pairs[i], pairs[i + 1], 0, 1, 4, 5));
        store(to + (row + i + 1) * outer.to + column, __builtin_shufflevector(pairs[i], pairs[i + 1], 2, 3, 6, 7));
      }
    });
  });
}

// In tiles, which use up the cache lines of both sides.
template <typename T>
void copy_plane(const CopyAxis outer, const CopyAxis inner, const T* from, T* to) {
  constexpr Index kTile = 4096;
  const bool transposes = outer.from == 1 && inner.from != 1 && inner.to == 1;
  const Index columns = std::min<Index>(inner.size, transposes ? 32 : kTile);
  if (columns == 0) return;
  const Index rows = kTile / columns;
  for (Index row = 0; row < outer.size; row += rows) {
    for (Index column = 0; column < inner.size; column += columns) {
      const CopyAxis down{std::min(rows, outer.size - row), outer.from, outer.to};
      const CopyAxis across{std::min(columns, inner.size - column), inner.from, inner.to};
      const T* source = from + row * outer.from + column * inner.from;
      T* target = to + row * outer.to + column * inner.to;
      if (transposes && sizeof(T) == sizeof(float) && std::min(down.size, across.size) >= kLanes) {
        transpose_rectangle(down, across, reinterpret_cast<const float*>(source), reinterpret_cast<float*>(target));
      } else if (across.size < kLanes && down.size > across.size) {
        copy_rectangle(across, down, source, target);
      } else {
        copy_rectangle(down, across, source, target);
      }
    }
  }
}

template <typename T>
void copy_axes(const CopyAxis first, std::span<const CopyAxis> others, const T* from, T* to) {
  if (others.empty()) return copy_plane({1, 0, 0}, first, from, to);
  if (others.size() == 1) return copy_plane(first, others[0], from, to);
  for (Index i = 0; i < first.size; ++i)
    copy_axes(others[0], others.subspan(1), from + i * first.from, to + i * first.to);
}

template <typename T>
PDOPT_LOOP void pick_block(const Picking& picking, const T* from, T* to) {
  const Index inner = picking.inner;
  if (inner == 1 && !picking.filler) {
#pragma unroll 4
    for (const int32_t position : picking.positions) *to++ = from[position];
    return;
  }
  for (const int32_t position : picking.positions) {
    if (position >= 0) {
      copy_values(from + position * inner, inner, to);
    } else {
      for (Index i = 0; i < inner; ++i) to[i] = *static_cast<const T*>(picking.filler);
    }
    to += inner;
  }
}

}  // namespace

std::span<CopyAxis> simplify_copy(std::span<CopyAxis> axes) {
  axes = axes.first(std::ranges::remove(axes, 1, &CopyAxis::size).begin() - axes.begin());
  // There are few axes, and this takes far less code than std::sort.
  for (auto next = axes.begin(); next != axes.end(); ++next)
    std::iter_swap(next, std::ranges::max_element(next, axes.end(), {}, &CopyAxis::to));
  size_t count = 0;
  for (const CopyAxis axis : axes) {
    CopyAxis* last = count > 0 ? &axes[count - 1] : nullptr;
    if (last && last->from == int64_t{axis.from} * axis.size && last->to == int64_t{axis.to} * axis.size) {
      *last = {last->size * axis.size, axis.from, axis.to};
    } else {
      axes[count++] = axis;
    }
  }
  axes = axes.first(count);
  // The axis that is read in order goes beside the one that is written in order.
  const auto read_in_order = std::ranges::find(axes, 1, &CopyAxis::from);
  if (axes.end() - read_in_order > 2) std::rotate(read_in_order, read_in_order + 1, axes.end() - 1);
  return axes;
}

void copy_strided(std::span<const CopyAxis> axes, Index width, const void* from, void* to, Tasks tasks) {
  CopyAxis first = axes.empty() ? CopyAxis{} : axes[0];
  first.size = tasks.end - tasks.begin;
  with_width(width, [&]<typename T>(T) {
    copy_axes(first, axes.subspan(axes.empty() ? 0 : 1), static_cast<const T*>(from) + tasks.begin * first.from,
              static_cast<T*>(to) + tasks.begin * first.to);
  });
}

void pick(const Picking& picking, Index width, const void* from, void* to, Tasks tasks) {
  with_width(width, [&]<typename T>(T) {
    for (Index block = tasks.begin; block < tasks.end; ++block) {
      pick_block(picking, static_cast<const T*>(from) + block * picking.from_stride,
                 static_cast<T*>(to) + block * picking.to_stride);
    }
  });
}

}  // namespace pdopt::kernels
