// Random words turned into the basic distributions.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/math/philox.hpp"
#include "kernels/math/portable.hpp"
#include "kernels/math/vector.hpp"

namespace spur {

/// Uniform in (0, 1], resolving 2^-32 near zero. An event of probability p is `uniform <= p`.
SPUR_HOST_DEVICE inline float uniform(std::uint32_t word) {
  return std::fma(static_cast<float>(word), 0x1p-32F, 0x1p-33F);
}

/// Exponential with mean 1.
SPUR_HOST_DEVICE inline float exponential(std::uint32_t word) {
  return 0 - portable::log(uniform(word));  // never -0
}

/// Three independent normal numbers of variance 1 (Box-Muller).
SPUR_HOST_DEVICE inline Offset normal_vector(const RandomWords& words) {
  const float planar = std::sqrt(2 * exponential(words[0]));
  const float axial = std::sqrt(2 * exponential(words[1]));
  const auto azimuth = portable::sincos_turns(uniform(words[2]));
  return {planar * azimuth.cosine, planar * azimuth.sine,
          axial * portable::sincos_turns(uniform(words[3])).cosine};
}

/// A unit vector, uniform over the sphere.
SPUR_HOST_DEVICE inline Offset isotropic_direction(std::uint32_t polar_word,
                                                   std::uint32_t azimuth_word) {
  const float u = uniform(polar_word);
  const float sine = 2 * std::sqrt(u * (1 - u));
  const auto azimuth = portable::sincos_turns(uniform(azimuth_word));
  return {sine * azimuth.cosine, sine * azimuth.sine, 1 - 2 * u};
}

}  // namespace spur
