#include "sim/results/tally.hpp"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

namespace spur {
namespace {

void add_product(Sum& sum, std::uint64_t a, std::uint64_t b) {
  if (__builtin_add_overflow(sum, Sum{a} * b, &sum)) {
    throw std::overflow_error("a tally passed 128 bits. Split the run into several smaller ones.");
  }
}

}  // namespace

Tally::Tally(std::size_t cell_count, std::uint32_t histories_per_sample)
    : cells_(cell_count), histories_per_sample_(histories_per_sample), open_counts_(cell_count) {}

void Tally::add_history(std::initializer_list<std::span<const std::uint32_t>> counts,
                        std::uint64_t deposited_ueV) {
  auto open = open_counts_.begin();
  for (const auto piece : counts)
    open = std::transform(piece.begin(), piece.end(), open, open, std::plus{});
  if (++open_histories_ < histories_per_sample_) return;

  open_histories_ = 0;
  ++samples_;
  energy_ += deposited_ueV;
  add_product(energy_squared_, deposited_ueV, deposited_ueV);
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    if (open_counts_[i] == 0) continue;
    const std::uint64_t n = std::exchange(open_counts_[i], 0);
    cells_[i].n += n;
    add_product(cells_[i].n_squared, n, n);
    add_product(cells_[i].n_times_energy, n, deposited_ueV);
  }
}

double Tally::deposited_eV() const {
  return static_cast<double>(energy_ * histories_per_sample_) / 1e6;
}

double Tally::yield(std::size_t cell) const {
  return 100 * static_cast<double>(cells_[cell].n) / deposited_eV();
}

double Tally::standard_error(std::size_t cell) const {
  if (samples_ < 2) return std::numeric_limits<double>::quiet_NaN();
  // The sum of (n - R E)^2, with R = sum(n) / sum(E), times sum(E)^2. Its terms nearly cancel, so
  // it is formed exactly.
  using Wide = boost::multiprecision::int512_t;
  const Cell& sums = cells_[cell];
  const Wide n = sums.n;
  const Wide energy = energy_;
  const Wide scaled_residuals = energy * energy * sums.n_squared -
                                2 * n * energy * sums.n_times_energy + n * n * energy_squared_;
  const auto count = static_cast<double>(samples_);
  const double count_error =
      std::sqrt(count / (count - 1) * scaled_residuals.convert_to<double>()) /
      static_cast<double>(energy_);
  return 100 * count_error / deposited_eV();
}

}  // namespace spur
