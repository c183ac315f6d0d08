// The one jump that takes a sub-excitation electron to where it is hydrated.
#pragma once

#include "kernels/math/distributions.hpp"
#include "kernels/math/random.hpp"
#include "kernels/prechemistry/model.hpp"

namespace spur::prechemistry {

/// `electron` tells apart several electrons of one event.
SPUR_HOST_DEVICE inline Offset thermalisation_jump_nm(const ModelView& model, float energy_eV,
                                                      Draws draws, std::uint32_t electron = 0) {
  RandomWords words = draws(Purpose::thermalisation, electron);
  if (energy_eV <= model.at_rest_eV) {
    return model.at_rest_jump_nm * isotropic_direction(words[0], words[1]);
  }
  const float length_nm =
      model.table.interpolate(jump_length_row, energy_eV * table_columns_per_eV);
  if (model.jump_shape == JumpShape::gaussian) return length_nm * normal_vector(words);

  for (std::uint32_t attempt = 1;; ++attempt) {
    // A gamma variate of shape 2 is the sum of two exponentials.
    const float lengths = -0.5F * portable::log(uniform(words[2]) * uniform(words[3]));
    if (lengths <= model.longest_gamma_jump) {
      return (lengths * length_nm) * isotropic_direction(words[0], words[1]);
    }
    words = draws(Purpose::thermalisation, attempt * max_channel_products + electron);
  }
}

}  // namespace spur::prechemistry
