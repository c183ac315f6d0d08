// Adds up the timelines of many batches.
#pragma once

#include <string_view>
#include <vector>

#include "diagnostics/timing/statistics.hpp"
#include "kernels/runtime/timeline.hpp"

namespace spur::diagnostics {

class Ledger {
 public:
  /// All spans of one kind, stage and name.
  struct Account {
    Span first;
    TimeSeries times = {};
    IntervalUnion busy = {};  // kept for stages only
    std::uint64_t items = 0;
  };

  void add(const Timeline& timeline);

  /// In order of first appearance.
  const std::vector<Account>& accounts() const { return accounts_; }

 private:
  std::vector<Account> accounts_;
};

}  // namespace spur::diagnostics
