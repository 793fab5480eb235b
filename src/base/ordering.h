#pragma once

#include <map>
#include <vector>

namespace pdopt {

// Sorts by a number, lowest first, and keeps equal items in their order. std::stable_sort would add 5 KB to the
// WebAssembly module for each type of item.
template <typename T, typename Key>
void sort_by(std::vector<T>& items, Key key) {
  std::multimap<double, size_t> order;
  for (size_t i = 0; i < items.size(); ++i) order.emplace(static_cast<double>(key(items[i])), i);
  std::vector<T> sorted;
  sorted.reserve(items.size());
  for (const auto& [number, index] : order) sorted.push_back(std::move(items[index]));
  items = std::move(sorted);
}

}  // namespace pdopt
