// Scratch memory on the CPU back end.
#pragma once

#include <cstddef>
#include <vector>

namespace spur {

/// Room for `count` values in a vector that only grows.
template <class Value>
Value* hold(std::vector<Value>& scratch, std::size_t count) {
  if (scratch.size() < count) scratch.resize(count);
  return scratch.data();
}

template <class... Columns>
void restart_columns(std::size_t rows, Columns&... columns) {
  ((columns.clear(), columns.reserve(rows)), ...);
}

}  // namespace spur
