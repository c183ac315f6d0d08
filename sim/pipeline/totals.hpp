// What a run's batches add up to.
#pragma once

#include "sim/pipeline/batch.hpp"
#include "sim/results/summary.hpp"
#include "sim/results/tally.hpp"

namespace spur {

class Totals {
 public:
  explicit Totals(const Job& job);

  /// Batches must come in order.
  void add(const BatchResult& batch);

  const Tally& tally() const { return tally_; }
  std::string digest() const;
  Summary summary() const;

 private:
  const Job& job_;
  Tally tally_;
  std::uint64_t events_ = 0;
  Digest start_digest_ = 0, chemistry_digest_ = 0;
};

}  // namespace spur
