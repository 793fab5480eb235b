// Tables that grow with the model. Their entries lie in one array, in the order of insertion, so a large graph misses
// the cache far less than with std::unordered_map. Adding an entry may move the others.
#pragma once

#include <ankerl/unordered_dense.h>

#include <string>
#include <string_view>

namespace pdopt {

// The library's own hashes need 128-bit products, which WebAssembly has to emulate.
template <typename Key>
struct PlainHash {
  using is_transparent = void;
  using is_avalanching = void;  // The table then spreads these 32 bits by itself.

  uint32_t operator()(Key key) const { return static_cast<uint32_t>(std::hash<Key>()(key)); }
};

template <typename Key, typename T>
using HashMap = ankerl::unordered_dense::map<Key, T, PlainHash<Key>>;

// These two own their keys, and are searched by views.
template <typename T>
using NameMap = ankerl::unordered_dense::map<std::string, T, PlainHash<std::string_view>, std::equal_to<>>;
using NameSet = ankerl::unordered_dense::set<std::string, PlainHash<std::string_view>, std::equal_to<>>;

}  // namespace pdopt
